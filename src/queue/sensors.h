/* What a GPU is doing, as its driver tells. A figure that is not known is negative. */
#ifndef LAP_QUEUE_SENSORS_H
#define LAP_QUEUE_SENSORS_H

#include "queue/folder.h"
#include "queue/processes.h"

enum {
    LAP_MAX_GPU_USERS = 256,
    LAP_MAX_DRIVER_SAMPLES = 256,
    /* A driver's figure for the load may be this old. */
    LAP_LOAD_LAG_NS = 1200 * GPULAP_MILLISECOND
};

typedef struct lap_gpu {
    char address[32]; /* On the PCI bus, as 0000:03:00.0; else the name of its render node. */
    char name[96];
    char node[32];     /* Its render node, if it is read through sysfs. */
    void *nvml_device; /* Or NULL. */
} lap_gpu;

typedef struct lap_gpus {
    lap_gpu items[LAP_MAX_GPUS];
    size_t count;
} lap_gpus;

typedef struct lap_gpu_user {
    pid_t pid;
    int64_t bytes;
    int64_t work; /* All that it has run so far, in the steps of its reading's clock. */
} lap_gpu_user;

/* Grows with how much a process has to do with a GPU. 0 if it is known to have run nothing. */
static inline int64_t lap_use_of(const lap_gpu_user *user) {
    return user->work >= 0 ? user->work : LAP_MAX(user->bytes, 1);
}

typedef struct lap_gpu_reading {
    char name[96]; /* Empty if there is no such GPU. */
    int64_t busy_percent, used_bytes, total_bytes;
    int64_t clock; /* Where work counts cycles, all that have passed; else work counts ns. */
    bool users_known;
    bool lists_all;  /* Neither a container nor a lack of rights can have hidden a user. */
    bool local_pids; /* In a container, NVML's may be the host's. */
    size_t user_count;
    lap_gpu_user users[LAP_MAX_GPU_USERS];
} lap_gpu_reading;

typedef struct lap_system {
    const char *root; /* Above sys and proc. */
    /* Lets time pass between two looks at a counter, and returns how much. */
    int64_t (*pause)(void);
} lap_system;

extern const lap_system lap_this_system;

/* GPUs are numbered from 0 in the order of their addresses. lap_open_gpu zeroes *gpu if there is no
 * such GPU. lap_nvml_close ends the readings. */
void lap_open_gpus(const lap_system *system, lap_gpus *gpus);
void lap_open_gpu(const lap_system *system, unsigned number, lap_gpu *gpu);
void lap_read_open_gpu(const lap_system *system, const lap_gpu *gpu, lap_gpu_reading *reading);

/* Leaves out what would take a pause to measure. */
void lap_read_gpu_users(const lap_system *system, const lap_gpu *gpu, lap_gpu_reading *reading);

/* The load in percent. A driver's figure lags by up to a second, so this blocks for as long while
 * it is `busy` or more. */
int64_t lap_settled_load(const lap_system *system, const lap_gpu *gpu, int64_t busy);

/* Whether the driver shows no load once that lag is over. Blocks for it, if there is a figure. */
bool lap_stays_idle(const lap_system *system, const lap_gpu *gpu);

/* What holds its clocks down just now. Only NVML tells. */
typedef struct lap_restraints {
    bool known;
    bool throttled;    /* By heat, or by a signal from the power supply. */
    bool power_capped; /* By its own limit. */
} lap_restraints;

lap_restraints lap_read_restraints(const lap_gpu *gpu);

/* For the readers. The first returns the process's entry, or NULL if there is no room. The second
 * returns NULL if there is none, or if that GPU is listed already. */
lap_gpu_user *lap_note_gpu_user(lap_gpu_reading *reading, pid_t pid);
lap_gpu *lap_note_gpu(lap_gpus *gpus, const char *address);

/* Puts a whole list in the order of its numbers. */
void lap_number_gpus(lap_gpus *gpus);

/* NVIDIA's library, loaded if it is there. Its devices last until it is closed. */
void lap_nvml_list(lap_gpus *gpus);
void lap_nvml_read(const lap_gpu *gpu, lap_gpu_reading *reading);
void lap_nvml_close(void);

typedef struct lap_driver_sample {
    int64_t at_ns; /* By lap_now. */
    unsigned percent;
    pid_t pid;
} lap_driver_sample;

typedef struct lap_driver_samples {
    size_t count;
    lap_driver_sample items[LAP_MAX_DRIVER_SAMPLES];
} lap_driver_samples;

/* What it has sampled since then: the GPU's load, oldest first; and each process's share. False if
 * this driver or GPU keeps no such samples. */
bool lap_nvml_loads(const lap_gpu *gpu, int64_t since_ns, lap_driver_samples *samples);
bool lap_nvml_shares(const lap_gpu *gpu, int64_t since_ns, lap_driver_samples *samples);

/* The kernel's own drivers, through sysfs and fdinfo. A system without a pause measures no load. */
void lap_drm_list(const lap_system *system, lap_gpus *gpus);
void lap_drm_read(const lap_system *system, const lap_gpu *gpu, lap_gpu_reading *reading);

#endif
