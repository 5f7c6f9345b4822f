/* Two GPUs, listed against the order of their addresses, which come before any real one's. The one
 * at address 0 answers everything, and has the users that MOCK_NVML_USERS lists. */
#include "queue/nvml.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    NOT_SUPPORTED = 3
};

static unsigned addresses[] = {1, 0};

/* Whether the file that MOCK_NVML_FROM names is yet to be made. Until it is, the GPU is unused. */
static int is_early(void) {
    const char *path = getenv("MOCK_NVML_FROM");
    return path && access(path, F_OK) != 0;
}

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
    snprintf(name, size, "Mock %u", *address);
    return 0;
}

int nvmlDeviceGetUtilizationRates(const unsigned *address, lap_nvml_load *load) {
    const char *percent = getenv("MOCK_NVML_LOAD");
    load->gpu = is_early() ? 0 : percent ? (unsigned)strtoul(percent, NULL, 10) : 37;
    return *address ? NOT_SUPPORTED : 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const unsigned *address,
                                              unsigned long long *reasons) {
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
