#include "queue/choice.h"

#include <string.h>
#include <unistd.h>

/* Only NVML names a GPU as WebGPU does. OpenGL adds something like "/PCIe/SSE2". */
static bool has_name(const lap_gpu *gpu, const char *name) {
    size_t length = strlen(gpu->name);
    return gpu->nvml_device && strncmp(gpu->name, name, length) == 0 && strchr("/", name[length]);
}

static bool fits(const lap_gpus *gpus, size_t number, const lap_sought_device *device) {
    for (size_t index = 0; index < gpus->count; index++)
        if (has_name(&gpus->items[index], device->name))
            return has_name(&gpus->items[number], device->name);
    /* Looking for an adapter opens every GPU, so to have one open is not enough. */
    return !device->software && (gpus->count == 1 || device->use[number] > 0);
}

uint64_t lap_possible_gpus(const lap_gpus *gpus, const lap_sought_device *device) {
    uint64_t possible = 0;
    for (size_t number = 0; number < gpus->count; number++) {
        size_t more_used = 0;
        for (size_t other = 0; other < gpus->count; other++)
            more_used += device->use[other] > device->use[number] && fits(gpus, other, device);
        if (fits(gpus, number, device) &&
            more_used <= (device->use[number] > 0 ? device->namesakes : 0))
            possible |= UINT64_C(1) << number;
    }
    return possible;
}

const lap_gpu *lap_only_gpu(const lap_gpus *gpus, const lap_sought_device *device) {
    uint64_t possible = lap_possible_gpus(gpus, device);
    for (size_t number = 0; number < gpus->count; number++)
        if (possible == UINT64_C(1) << number)
            return &gpus->items[number];
    return NULL;
}

void lap_note_use(const lap_system *system, const lap_gpus *gpus, pid_t process, pid_t spared,
                  lap_sought_device *device) {
    lap_gpu_reading reading;
    for (size_t number = 0; gpus->count > 1 && number < gpus->count; number++) {
        lap_read_gpu_users(system, &gpus->items[number], &reading);
        for (size_t index = 0; index < reading.user_count; index++) {
            const lap_gpu_user *user = &reading.users[index];
            if (user->pid != spared &&
                (user->pid == process || lap_descends_from(user->pid, process)))
                device->use[number] = LAP_MAX(device->use[number], lap_use_of(user));
        }
    }
}

void lap_open_own_gpu(const lap_system *system, const char *name, bool software, lap_gpu *gpu) {
    lap_gpus gpus;
    lap_sought_device device = {.name = name, .software = software};
    lap_open_gpus(system, &gpus);
    lap_note_use(system, &gpus, getpid(), 0, &device);
    const lap_gpu *only = lap_only_gpu(&gpus, &device);
    *gpu = only ? *only : (lap_gpu){0};
}
