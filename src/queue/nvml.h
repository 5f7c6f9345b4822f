/* The little of NVML's interface that gpulap uses. Each of its functions returns 0 on success. */
#ifndef LAP_QUEUE_NVML_H
#define LAP_QUEUE_NVML_H

#define LAP_NVML_UNAVAILABLE (~0ULL)

enum {
    LAP_NVML_NOT_FOUND = 6, /* There is no sample that new. */
    LAP_NVML_LOAD_SAMPLES = 1
};

/* Among the reasons for a lowered clock. */
enum {
    LAP_NVML_POWER_CAP = 0x4,
    LAP_NVML_HARDWARE_SLOWDOWN = 0x8,
    LAP_NVML_SOFTWARE_THERMAL = 0x20,
    LAP_NVML_HARDWARE_THERMAL = 0x40,
    LAP_NVML_POWER_BRAKE = 0x80
};

typedef struct lap_nvml_pci {
    char short_bus_id[16];
    unsigned domain, bus, device, device_id, subsystem_id;
    char bus_id[32];
} lap_nvml_pci;

typedef struct lap_nvml_load {
    unsigned gpu, memory;
} lap_nvml_load;

typedef struct lap_nvml_memory {
    unsigned long long total, free, used;
} lap_nvml_memory;

/* Keeps what the driver has set aside out of `used`, as nvidia-smi does. */
typedef struct lap_nvml_memory_v2 {
    unsigned version;
    unsigned long long total, reserved, free, used;
} lap_nvml_memory_v2;

#define LAP_NVML_MEMORY_V2 (sizeof(lap_nvml_memory_v2) | 2U << 24)

typedef struct lap_nvml_process {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
} lap_nvml_process;

/* Times are microseconds of the wall clock. */
typedef struct lap_nvml_sample {
    unsigned long long time;
    union {
        unsigned percent;
        double widest;
    } value;
} lap_nvml_sample;

typedef struct lap_nvml_share {
    unsigned pid;
    unsigned long long time;
    unsigned percent, memory, encoder, decoder;
} lap_nvml_share;

#endif
