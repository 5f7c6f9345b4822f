#include "queue/nvml.h"

#include "queue/sensors.h"

#include <dlfcn.h>
#include <stdio.h>

typedef void (*any_function)(void);

static void *library;

static any_function find(const char *name) {
    union {
        void *address;
        any_function function;
    } symbol = {dlsym(library, name)};
    return symbol.function;
}

/* Whether the function exists, and succeeds. Older drivers lack some. */
#define CALL(name, parameters, arguments)                                                          \
    (find(name) && ((int(*) parameters)find(name))arguments == 0) /* NOLINT(*-macro-parentheses)   \
                                                                   */

void lap_nvml_list(lap_gpus *gpus) {
    library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (library && !CALL("nvmlInit_v2", (void), ()))
        library = NULL;
    unsigned count = 0;
    if (!library || !CALL("nvmlDeviceGetCount_v2", (unsigned *), (&count)))
        return;
    for (unsigned index = 0; index < count; index++) {
        void *device = NULL;
        lap_nvml_pci pci = {0};
        char address[32];
        if (!CALL("nvmlDeviceGetHandleByIndex_v2", (unsigned, void **), (index, &device)))
            continue;
        if (CALL("nvmlDeviceGetPciInfo_v3", (void *, lap_nvml_pci *), (device, &pci)))
            snprintf(address, sizeof address, "%04x:%02x:%02x.0", pci.domain, pci.bus, pci.device);
        else
            snprintf(address, sizeof address, "nvidia%02u", index);
        lap_gpu *gpu = lap_note_gpu(gpus, address);
        if (!gpu)
            continue;
        gpu->nvml_device = device;
        if (!CALL("nvmlDeviceGetName", (void *, char *, unsigned),
                  (device, gpu->name, sizeof gpu->name)))
            snprintf(gpu->name, sizeof gpu->name, "NVIDIA");
    }
}

static bool read_users(void *device, const char *function, lap_reading *reading) {
    lap_nvml_process processes[LAP_MAX_GPU_USERS] = {0};
    unsigned count = LAP_MAX_GPU_USERS;
    if (!CALL(function, (void *, unsigned *, lap_nvml_process *), (device, &count, processes)))
        return false;
    for (unsigned index = 0; index < count; index++) {
        lap_gpu_user *user = lap_note_gpu_user(reading, (pid_t)processes[index].pid);
        if (user && processes[index].bytes != LAP_NVML_UNAVAILABLE)
            user->bytes = (int64_t)processes[index].bytes;
    }
    return true;
}

void lap_nvml_read(const lap_gpu *gpu, lap_reading *reading) {
    void *device = gpu->nvml_device;
    lap_nvml_load load = {0};
    if (CALL("nvmlDeviceGetUtilizationRates", (void *, lap_nvml_load *), (device, &load)))
        reading->busy_percent = load.gpu;
    lap_nvml_memory_v2 newer = {.version = LAP_NVML_MEMORY_V2};
    lap_nvml_memory older = {0};
    if (CALL("nvmlDeviceGetMemoryInfo_v2", (void *, lap_nvml_memory_v2 *), (device, &newer))) {
        reading->used_bytes = (int64_t)newer.used;
        reading->total_bytes = (int64_t)newer.total;
    } else if (CALL("nvmlDeviceGetMemoryInfo", (void *, lap_nvml_memory *), (device, &older))) {
        reading->used_bytes = (int64_t)older.used;
        reading->total_bytes = (int64_t)older.total;
    }
    reading->users_known = read_users(device, "nvmlDeviceGetComputeRunningProcesses_v3", reading) &&
                           read_users(device, "nvmlDeviceGetGraphicsRunningProcesses_v3", reading);
}

lap_restraints lap_read_restraints(const lap_gpu *gpu) {
    unsigned long long reasons = 0;
    if (!gpu->nvml_device || !CALL("nvmlDeviceGetCurrentClocksThrottleReasons",
                                   (void *, unsigned long long *), (gpu->nvml_device, &reasons)))
        return (lap_restraints){0};
    return (lap_restraints){.known = true,
                            .throttled =
                                reasons & (LAP_NVML_HARDWARE_SLOWDOWN | LAP_NVML_SOFTWARE_THERMAL |
                                           LAP_NVML_HARDWARE_THERMAL | LAP_NVML_POWER_BRAKE),
                            .power_capped = reasons & LAP_NVML_POWER_CAP};
}

void lap_nvml_close(void) {
    if (library && CALL("nvmlShutdown", (void), ()))
        dlclose(library);
    library = NULL;
}
