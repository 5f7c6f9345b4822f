/* Two GPUs, listed against the order of their addresses, which come before any real one's. The one
 * at address 0 answers everything, and has the users that MOCK_NVML_USERS lists.
 *
 * With MOCK_NVML_SCENE, both answer from that file instead. It has three numbers for each user: the
 * GPU's address, the pid and the load. Each look at address 1 adds a byte to scene.samples. */
#include "queue/nvml.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    NOT_SUPPORTED = 3,
    MAX_USERS = 8
};

static unsigned addresses[] = {1, 0};

/* Whether the file that MOCK_NVML_FROM names is yet to be made. Until it is, the GPU is unused. */
static int is_early(void) {
    const char *path = getenv("MOCK_NVML_FROM");
    return path && access(path, F_OK) != 0;
}

typedef struct scene {
    unsigned count, pids[MAX_USERS];
    unsigned busiest, load;
} scene;

static scene scene_of(unsigned address) {
    scene found = {0};
    char line[256];
    FILE *file = fopen(getenv("MOCK_NVML_SCENE"), "re");
    if (!file)
        return found;
    for (char *at = fgets(line, sizeof line, file); at && *at > '\n' && found.count < MAX_USERS;) {
        unsigned numbers[3];
        for (size_t index = 0; index < 3; index++)
            numbers[index] = (unsigned)strtoul(at, &at, 10);
        if (numbers[0] != address)
            continue;
        found.pids[found.count++] = numbers[1];
        found.busiest = numbers[2] > found.load ? numbers[1] : found.busiest;
        found.load = numbers[2] > found.load ? numbers[2] : found.load;
    }
    fclose(file);
    return found;
}

static void count_sample(void) {
    FILE *file = fopen("scene.samples", "ae");
    if (file) {
        fputc('.', file);
        fclose(file);
    }
}

#ifndef WITHOUT_SAMPLES
static unsigned long long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (unsigned long long)now.tv_sec * 1000000 + (unsigned long long)now.tv_nsec / 1000;
}

int nvmlDeviceGetSamples(const unsigned *address, int kind, unsigned long long since, int *type,
                         unsigned *count, lap_nvml_sample *samples) {
    if (!getenv("MOCK_NVML_SCENE") || kind != LAP_NVML_LOAD_SAMPLES)
        return NOT_SUPPORTED;
    *type = 1;
    *count = 1;
    *samples = (lap_nvml_sample){microseconds(), {scene_of(*address).load}};
    return samples->time > since ? 0 : LAP_NVML_NOT_FOUND;
}

/* As the real one does, it first gives a sample from before the time that was asked for. */
int nvmlDeviceGetProcessUtilization(const unsigned *address, lap_nvml_share *shares,
                                    unsigned *count, unsigned long long since) {
    if (!getenv("MOCK_NVML_SCENE"))
        return NOT_SUPPORTED;
    scene now = scene_of(*address);
    shares[0] = (lap_nvml_share){.pid = 1, .time = since - 3000000, .percent = 99};
    shares[1] = (lap_nvml_share){.pid = now.busiest, .time = microseconds(), .percent = now.load};
    *count = now.busiest ? 2 : 1;
    return 0;
}
#endif

int nvmlInit_v2(void) {
    return getenv("MOCK_NVML_BROKEN") ? NOT_SUPPORTED : 0;
}

int nvmlShutdown(void) {
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count) {
    *count = 2;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device) {
    *device = &addresses[index];
    return 0;
}

int nvmlDeviceGetPciInfo_v3(const unsigned *address, lap_nvml_pci *pci) {
    *pci = (lap_nvml_pci){.device = *address};
    return 0;
}

int nvmlDeviceGetName(const unsigned *address, char *name, unsigned size) {
    const char *given = getenv("MOCK_NVML_NAME");
    if (given)
        snprintf(name, size, "%s", given);
    else
        snprintf(name, size, "Mock %u", *address);
    return 0;
}

int nvmlDeviceGetUtilizationRates(const unsigned *address, lap_nvml_load *load) {
    if (getenv("MOCK_NVML_SCENE")) {
        load->gpu = scene_of(*address).load;
        if (*address)
            count_sample();
        return 0;
    }
    const char *percent = getenv("MOCK_NVML_LOAD");
    load->gpu = is_early() ? 0 : percent ? (unsigned)strtoul(percent, NULL, 10) : 37;
    return *address ? NOT_SUPPORTED : 0;
}

/* The older driver has it under its first name. */
#ifdef WITHOUT_SAMPLES
#define nvmlDeviceGetCurrentClocksEventReasons nvmlDeviceGetCurrentClocksThrottleReasons
#endif

int nvmlDeviceGetCurrentClocksEventReasons(const unsigned *address, unsigned long long *reasons) {
    const char *mask = getenv("MOCK_NVML_CLOCK_REASONS");
    *reasons = mask ? strtoull(mask, NULL, 0) : 0;
    return *address ? NOT_SUPPORTED : 0;
}

int nvmlDeviceGetMemoryInfo_v2(const unsigned *address, lap_nvml_memory_v2 *memory) {
    memory->total = 8ULL << 30;
    memory->used = 1ULL << 30;
    return *address || memory->version != 0x02000028 ? NOT_SUPPORTED : 0;
}

int nvmlDeviceGetMemoryInfo(const unsigned *address, lap_nvml_memory *memory) {
    *memory = (lap_nvml_memory){.total = 4ULL << 30, .used = 2ULL << 30};
    return *address ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetComputeRunningProcesses_v3(const unsigned *address, unsigned *count,
                                            lap_nvml_process *processes) {
    if (getenv("MOCK_NVML_SCENE")) {
        scene now = scene_of(*address);
        for (*count = 0; *count < now.count; ++*count)
            processes[*count] = (lap_nvml_process){.pid = now.pids[*count], .bytes = 64ULL << 20};
        return 0;
    }
    char *text = is_early() ? NULL : getenv("MOCK_NVML_USERS");
    for (*count = 0; text && *text; ++*count)
        processes[*count] =
            (lap_nvml_process){.pid = (unsigned)strtoul(text, &text, 10), .bytes = 64ULL << 20};
    return *address ? NOT_SUPPORTED : 0;
}

/* The same processes draw too, and must not be listed twice. */
int nvmlDeviceGetGraphicsRunningProcesses_v3(const unsigned *address, unsigned *count,
                                             lap_nvml_process *processes) {
    int result = nvmlDeviceGetComputeRunningProcesses_v3(address, count, processes);
    for (unsigned index = 0; index < *count; index++)
        processes[index].bytes = LAP_NVML_UNAVAILABLE;
    return result;
}
