/* Who used one GPU while a command ran, and when, as far as its driver tells. Times are lap_now's.
 *
 * The kernel's drivers count each process's work. NVIDIA's only draws lots: five times a second it
 * gives the whole load to the process that ran last, however little that one did. In a container it
 * leaves out the processes outside, or else gives the host's pids for all. */
#ifndef LAP_QUEUE_USAGE_H
#define LAP_QUEUE_USAGE_H

#include "queue/sensors.h"

/* One process's stay on the GPU. */
typedef struct lap_stay {
    pid_t pid;
    char name[32]; /* Empty if the process cannot be seen. */
    bool own;      /* The command started it. */
    bool resident; /* It was there at the first look. */
    bool gone;
    int64_t first_ns, last_ns;
    int64_t use;  /* The most that lap_use_of gave. */
    int64_t work; /* Its counter at the last look. */
} lap_stay;

enum {
    LAP_HOLDER_UNKNOWN = -1,
    LAP_HOLDER_HIDDEN = -2 /* There was load, and none of the listed processes had it. */
};

/* One of the driver's readings. It covers the time since the one before. */
typedef struct lap_usage_sample {
    int64_t at_ns;
    int32_t holder; /* Index of the stay that it names, or one of the above. */
    int16_t load;   /* Of the whole GPU, in percent; or -1. */
    /* Where work is counted: other programs' load, of which `holder` had the most. Else -1. */
    int16_t foreign_load;
} lap_usage_sample;

typedef struct lap_gpu_usage {
    LAP_ARRAY(lap_stay) stays;
    LAP_ARRAY(lap_usage_sample) samples;
    int64_t began_ns;  /* Samples up to then show the GPU without the command. */
    int64_t looked_ns; /* 0 before the first look. */
    int64_t lag_ns;    /* How much earlier than the sample before it a load may reach. */
    int64_t clock;     /* As in lap_gpu_reading, at the last look. */
    bool local_pids;   /* Known to be this namespace's. Otherwise they may be. */
    bool lists_all;    /* No user of the GPU can be missing from the stays. */
    bool someone_left; /* Since the last sample. */
    bool has_gap;      /* A look was lost for want of memory. */
} lap_gpu_usage;

/* What one look at the driver found. */
typedef struct lap_look {
    int64_t at_ns;
    lap_gpu_reading reading; /* Its users, and the load if there are no `loads`. */
    bool has_loads, has_shares;
    lap_driver_samples loads, shares;
} lap_look;

/* Asks the driver for what is new since the usage's last look. That takes milliseconds. Unless
 * `closely`, it only lists the users. */
void lap_take_look(const lap_system *system, const lap_gpu *gpu, const lap_gpu_usage *usage,
                   bool closely, lap_look *look);

/* `mark` is a NAME=value that the command's processes have in their environment. */
void lap_add_look(lap_gpu_usage *usage, const lap_look *look, const char *mark);

void lap_usage_free(lap_gpu_usage *usage);

#endif
