/* Which of the machine's GPUs a WebGPU device is. WebGPU gives only a name, which twin cards share,
 * so the driver is asked where the device's process is at work. */
#ifndef LAP_QUEUE_CHOICE_H
#define LAP_QUEUE_CHOICE_H

#include "queue/sensors.h"

typedef struct lap_sought_device {
    const char *name;
    bool software;
    size_t namesakes;          /* The process's other devices of that name. */
    int64_t use[LAP_MAX_GPUS]; /* By its process, of each GPU: see lap_use_of. */
} lap_sought_device;

/* Has bit N set if it may be GPU N. Several are set where nothing tells them apart. */
uint64_t lap_possible_gpus(const lap_gpus *gpus, const lap_sought_device *device);

/* NULL unless exactly one is possible. */
const lap_gpu *lap_only_gpu(const lap_gpus *gpus, const lap_sought_device *device);

/* Raises `use` to what that process and its descendants now have, but for the spared one. */
void lap_note_use(const lap_system *system, const lap_gpus *gpus, pid_t process, pid_t spared,
                  lap_sought_device *device);

/* Opens the GPU of a device that this process has and has used; or else zeroes *gpu.
 * lap_nvml_close ends its readings. */
void lap_open_own_gpu(const lap_system *system, const char *name, bool software, lap_gpu *gpu);

#endif
