/* The lists that each driver's reader adds to. */
#include "queue/sensors.h"

#include <stdio.h>
#include <stdlib.h>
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
    *gpu = (lap_gpu){0};
    snprintf(gpu->address, sizeof gpu->address, "%.*s", (int)sizeof gpu->address - 1, address);
    return gpu;
}

static int by_address(const void *a, const void *b) {
    return strcmp(((const lap_gpu *)a)->address, ((const lap_gpu *)b)->address);
}

void lap_number_gpus(lap_gpus *gpus) {
    qsort(gpus->items, gpus->count, sizeof *gpus->items, by_address);
}
