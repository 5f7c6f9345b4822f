#include "queue/nvml.h"

#include "base/platform.h"
#include "queue/sensors.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

typedef void (*any_function)(void);

static void *library;

static any_function find(const char *name) {
    union {
        void *address;
        any_function function;
    } symbol = {dlsym(library, name)};
    return symbol.function;
}

/* What the function returns, or -1 if it is missing, as some are from older drivers. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define RESULT(name, types, arguments) (find(name) ? ((int(*) types)find(name))arguments : -1)
#define CALL(name, types, arguments) (RESULT(name, types, arguments) == 0)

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

/* Version 2 of each list has the same entries. */
static bool read_users(void *device, const char *kind, lap_gpu_reading *reading) {
    char function[64];
    snprintf(function, sizeof function, "nvmlDeviceGet%sRunningProcesses_v3", kind);
    if (!find(function))
        snprintf(function, sizeof function, "nvmlDeviceGet%sRunningProcesses_v2", kind);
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

/* Linux gives its first pid namespace this number. */
static bool is_outside_containers(void) {
    struct stat space;
    return stat("/proc/self/ns/pid", &space) == 0 && space.st_ino == 0xEFFFFFFC;
}

void lap_nvml_read(const lap_gpu *gpu, lap_gpu_reading *reading) {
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
    reading->users_known =
        read_users(device, "Compute", reading) && read_users(device, "Graphics", reading);
    reading->lists_all = reading->users_known && is_outside_containers();
}

/* What to add to lap_now for the wall clock. */
static int64_t wall_offset_ns(void) {
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    return wall.tv_sec * GPULAP_SECOND + wall.tv_nsec - lap_now();
}

/* The driver also hands out samples that are older than it was asked for, under a new pid. */
static void keep_if_new(lap_driver_samples *samples, unsigned long long time, unsigned percent,
                        unsigned pid, int64_t since_ns) {
    int64_t at_ns = time < INT64_MAX / 1000 ? (int64_t)time * 1000 - wall_offset_ns() : 0;
    if (at_ns > since_ns && at_ns < lap_now() + GPULAP_SECOND && percent <= 100)
        samples->items[samples->count++] = (lap_driver_sample){at_ns, percent, (pid_t)pid};
}

static unsigned long long as_driver_time(int64_t ns) {
    return (unsigned long long)((ns + wall_offset_ns()) / 1000);
}

bool lap_nvml_loads(const lap_gpu *gpu, int64_t since_ns, lap_driver_samples *samples) {
    lap_nvml_sample found[LAP_MAX_DRIVER_SAMPLES] = {0};
    unsigned count = LAP_COUNT(found);
    int type = 0;
    int result = RESULT(
        "nvmlDeviceGetSamples",
        (void *, int, unsigned long long, int *, unsigned *, lap_nvml_sample *),
        (gpu->nvml_device, LAP_NVML_LOAD_SAMPLES, as_driver_time(since_ns), &type, &count, found));
    samples->count = 0;
    for (size_t index = 0; result == 0 && index < LAP_MIN(count, LAP_COUNT(found)); index++)
        keep_if_new(samples, found[index].time, found[index].value.percent, 0,
                    samples->count ? samples->items[samples->count - 1].at_ns : since_ns);
    return result == 0 || result == LAP_NVML_NOT_FOUND;
}

bool lap_nvml_shares(const lap_gpu *gpu, int64_t since_ns, lap_driver_samples *samples) {
    lap_nvml_share found[LAP_MAX_DRIVER_SAMPLES] = {0};
    unsigned count = LAP_COUNT(found);
    int result = RESULT("nvmlDeviceGetProcessUtilization",
                        (void *, lap_nvml_share *, unsigned *, unsigned long long),
                        (gpu->nvml_device, found, &count, as_driver_time(since_ns)));
    samples->count = 0;
    for (size_t index = 0; result == 0 && index < LAP_MIN(count, LAP_COUNT(found)); index++)
        keep_if_new(samples, found[index].time, found[index].percent, found[index].pid, since_ns);
    return result == 0 || result == LAP_NVML_NOT_FOUND;
}

lap_restraints lap_read_restraints(const lap_gpu *gpu) {
    unsigned long long reasons = 0;
    if (!gpu->nvml_device)
        return (lap_restraints){0};
    const char *function = "nvmlDeviceGetCurrentClocksEventReasons";
    if (!find(function))
        function = "nvmlDeviceGetCurrentClocksThrottleReasons";
    if (!CALL(function, (void *, unsigned long long *), (gpu->nvml_device, &reasons)))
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
