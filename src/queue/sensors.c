#include "queue/sensors.h"

#include "base/platform.h"

#include <stdlib.h>
#include <string.h>

static int64_t pause_briefly(void) {
    int64_t began_ns = lap_now();
    lap_sleep(100 * GPULAP_MILLISECOND);
    return lap_now() - began_ns;
}

const lap_system lap_this_system = {"", pause_briefly};

void lap_open_gpus(const lap_system *system, lap_gpus *gpus) {
    *gpus = (lap_gpus){0};
    lap_nvml_list(gpus);
    lap_drm_list(system, gpus);
    lap_number_gpus(gpus);
}

void lap_open_gpu(const lap_system *system, unsigned number, lap_gpu *gpu) {
    lap_gpus gpus;
    lap_open_gpus(system, &gpus);
    *gpu = number < gpus.count ? gpus.items[number] : (lap_gpu){0};
}

void lap_read_open_gpu(const lap_system *system, const lap_gpu *gpu, lap_gpu_reading *reading) {
    *reading =
        (lap_gpu_reading){.busy_percent = -1, .used_bytes = -1, .total_bytes = -1, .clock = -1};
    memcpy(reading->name, gpu->name, sizeof reading->name);
    if (gpu->nvml_device)
        lap_nvml_read(gpu, reading);
    else if (*gpu->node)
        lap_drm_read(system, gpu, reading);
}

void lap_read_gpu_users(const lap_system *system, const lap_gpu *gpu, lap_gpu_reading *reading) {
    lap_read_open_gpu(&(lap_system){.root = system->root}, gpu, reading);
}

int64_t lap_settled_load(const lap_system *system, const lap_gpu *gpu, int64_t busy) {
    lap_gpu_reading reading;
    for (int64_t began_ns = lap_now();; system->pause()) {
        lap_read_open_gpu(system, gpu, &reading);
        if (reading.busy_percent < busy || lap_now() - began_ns > LAP_LOAD_LAG_NS)
            return reading.busy_percent;
    }
}

bool lap_stays_idle(const lap_system *system, const lap_gpu *gpu) {
    if (lap_settled_load(system, gpu, INT64_MAX) < 0)
        return false;
    lap_sleep(LAP_LOAD_LAG_NS);
    return lap_settled_load(system, gpu, INT64_MAX) == 0;
}
