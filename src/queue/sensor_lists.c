/* The lists that each driver's reader adds to. */
#include "queue/sensors.h"

#include <stdio.h>
#include <string.h>

lap_gpu_user *lap_note_gpu_user(lap_gpu_reading *reading, pid_t pid) {
    for (size_t index = 0; index < reading->user_count; index++)
        if (reading->users[index].pid == pid)
            return &reading->users[index];
    if (reading->user_count == LAP_MAX_GPU_USERS)
        return NULL;
    reading->users[reading->user_count] = (lap_gpu_user){pid, -1, -1};
    return &reading->users[reading->user_count++];
}

lap_gpu *lap_note_gpu(lap_gpus *gpus, const char *address) {
    for (size_t index = 0; index < gpus->count; index++)
        if (strcmp(gpus->items[index].address, address) == 0)
            return NULL;
    if (gpus->count == LAP_MAX_GPUS)
        return NULL;
    lap_gpu *gpu = &gpus->items[gpus->count++];
    snprintf(gpu->address, sizeof gpu->address, "%.*s", (int)sizeof gpu->address - 1, address);
    return gpu;
}
