/* What a GPU is doing, as its driver tells. A figure that is not known is negative. */
#ifndef LAP_QUEUE_SENSORS_H
#define LAP_QUEUE_SENSORS_H

#include "queue/folder.h"
#include "queue/processes.h"

enum {
    LAP_MAX_GPU_USERS = 256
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
} lap_gpu_user;

typedef struct lap_reading {
    char name[96]; /* Empty if there is no such GPU. */
    int64_t busy_percent, used_bytes, total_bytes;
    bool users_known;
    size_t user_count;
    lap_gpu_user users[LAP_MAX_GPU_USERS];
} lap_reading;

typedef struct lap_system {
    const char *root; /* Above sys and proc. */
    /* Lets time pass between two looks at a counter, and returns how much. */
    int64_t (*pause)(void);
} lap_system;

extern const lap_system lap_this_system;

/* GPUs are numbered from 0 in the order of their addresses. */
void lap_read_gpu(const lap_system *system, unsigned number, lap_reading *reading);

/* The same in steps, for many readings; lap_nvml_close ends them. The first returns how many GPUs
 * there are, and zeroes *gpu if that one is not among them. */
size_t lap_open_gpu(const lap_system *system, unsigned number, lap_gpu *gpu);
void lap_read_open_gpu(const lap_system *system, const lap_gpu *gpu, lap_reading *reading);

/* The load in percent. A driver's figure lags by up to a second, so this blocks for as long while
 * it is `busy` or more. */
int64_t lap_settled_load(const lap_system *system, const lap_gpu *gpu, int64_t busy);

/* Whether the driver shows no load once that lag is over. Blocks for it, if there is a figure. */
bool lap_stays_idle(const lap_system *system, const lap_gpu *gpu);

/* Whether this one of `count` GPUs can be taken for the WebGPU device of this name. */
bool lap_is_that_gpu(const lap_gpu *gpu, size_t count, const char *device);

/* What holds its clocks down just now. Only NVML tells. */
typedef struct lap_restraints {
    bool known;
    bool throttled;    /* By heat, or by a signal from the power supply. */
    bool power_capped; /* By its own limit. */
} lap_restraints;

lap_restraints lap_read_restraints(const lap_gpu *gpu);

/* For the readers. The first returns the process's entry, or NULL if there is no room. The second
 * returns NULL if there is none, or if that GPU is listed already. */
lap_gpu_user *lap_note_gpu_user(lap_reading *reading, pid_t pid);
lap_gpu *lap_note_gpu(lap_gpus *gpus, const char *address);

/* NVIDIA's library, loaded if it is there. Its devices last until it is closed. */
void lap_nvml_list(lap_gpus *gpus);
void lap_nvml_read(const lap_gpu *gpu, lap_reading *reading);
void lap_nvml_close(void);

/* The kernel's own drivers, through sysfs and fdinfo. */
void lap_drm_list(const lap_system *system, lap_gpus *gpus);
void lap_drm_read(const lap_system *system, const lap_gpu *gpu, lap_reading *reading);

#endif
