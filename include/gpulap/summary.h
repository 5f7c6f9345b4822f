/* Statistics over many frames, for a live display. The library owns these structs and may append
 * fields to them, so reach scopes and counters through the functions here. None of those blocks. */
#ifndef GPULAP_SUMMARY_H
#define GPULAP_SUMMARY_H

#include "frame.h"

#define GPULAP_HISTOGRAM_BINS 8
#define GPULAP_NO_COUNT (-1)

#ifdef __cplusplus
extern "C" {
#endif

/* Whether another program used the GPU meanwhile. gpulap record and gpulap_time_kernel look. */
typedef enum gpulap_sharing {
    GPULAP_SHARING_UNCHECKED,
    GPULAP_SHARING_ALONE,
    GPULAP_SHARING_SHARED
} gpulap_sharing;

/* A static name, as recordings and reports spell it. NULL for a value past the last. */
GPULAP_API const char *gpulap_sharing_name(gpulap_sharing sharing);

/* The kind of program that was timed. Findings advise only what that kind can do. */
typedef enum gpulap_host {
    GPULAP_HOST_UNKNOWN,    /* The recording does not say. */
    GPULAP_HOST_LIBRARY,    /* It calls this library. */
    GPULAP_HOST_UNMODIFIED, /* The native gpulap record watched it from outside. */
    GPULAP_HOST_JAVASCRIPT  /* A page or a script, timed by the npm package. */
} gpulap_host;

/* A static name, as recordings and reports spell it. NULL for a value past the last. */
GPULAP_API const char *gpulap_host_name(gpulap_host host);

/* What was timed, how, and what was lost on the way. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): released members cannot move. */
typedef struct gpulap_info {
    const char *device, *driver, *backend; /* UTF-8; empty when unknown. */
    bool software;                         /* If so, its times say nothing about a GPU. */
    bool late_resolve;                     /* Stamps are fetched only after their work is done. */
    bool device_lost;
    gpulap_detail requested, detail;
    gpulap_reason fallback;      /* Why detail is not the one requested, or GPULAP_MEASURED. */
    double tick_ns;              /* Length of a tick; NaN when unknown. */
    int64_t resolution_ns;       /* The step that the GPU clock moves in, or GPULAP_NO_TIME. */
    gpulap_time fence_floor;     /* An empty submit's round trip, which fence times include. */
    uint64_t frames_skipped;     /* Left out whole: results or the recording fell too far behind. */
    uint64_t spans_skipped;      /* Left out: past a limit, or out of memory. */
    uint64_t names_merged;       /* Scopes given one shared name: too many distinct ones. */
    uint64_t encoders_abandoned; /* Neither submitted nor discarded through gpulap. */
    uint64_t clock_jumps;        /* Times that the GPU clock reset or leapt. */
    uint64_t frames_unsampled;   /* Left out by the every and overhead options. */
    uint32_t every;              /* One frame in this many is now timed; 0 until that is chosen. */
    double overhead_budget;      /* As in the options. */
    double overhead_low, overhead_high; /* With a budget, an estimate of the cost so far; or NaN. */
    bool pass_stamps, encoder_stamps, in_pass_stamps; /* What the device can do. */
    int64_t
        cpu_resolution_ns; /* The CPU clock's step where that is coarse, as in a page; else 0. */
    bool
        imported; /* From wgpu-profiler's trace, which tells nothing of device, detail or frames. */
    double stated_tick_ns; /* The driver's, if the CPU's clock disproved it; else 0. */
    bool begins_together;  /* The driver gives an encoder's passes one begin, so they are laps. */
    gpulap_sharing sharing;
    double shared_fraction; /* Of the driver's readings, those that showed a rival. */
    const char *rivals;     /* Those processes, as "name (pid)"; NULL unless the driver tells. */
    bool errors_watched; /* Only an unmodified program's are. If false, the next two are unknown. */
    uint64_t validation_errors, memory_errors; /* The program's own, handled by it or not. */
    const char *first_error; /* The message of the first, cut to a name's length; or NULL. */
    bool window_ended; /* gpulap stopped timing, for --frames or --duration. The program did not. */
    bool devices_missing; /* gpulap record failed to record some other device of the run. */
    bool calibrated;      /* The driver relates its clock to the CPU's, as frames' offsets show. */
    bool cheap_stamps;    /* The Vulkan layer's, which the CPU resets and reads. */
    bool uploads_unseen;  /* As by the Vulkan layer. Their bytes and times are then unknown. */
    gpulap_host host;
    /* What gpulap doctor measured on a device of this name, if a command has found that; else 0. */
    double copy_bandwidth; /* Bytes a second, read and written together, beyond the caches. */
    uint64_t cache_bytes;  /* Less data than this may stay in them. */
} gpulap_info;

/* Percentiles use nearest rank. With no percentiles, count is 0 and each time GPULAP_NO_TIME. */
typedef struct gpulap_stats {
    uint64_t count;
    gpulap_time p50, p95;
    int64_t min_ns, max_ns; /* min_ns is GPULAP_NO_TIME when it was too short to measure. */
    int64_t latest_ns, total_ns;
    uint64_t histogram[GPULAP_HISTOGRAM_BINS]; /* Equal steps from the least value to p95, and all
                                                  above p95 in the last bin. */
} gpulap_stats;

/* Given beside statistics whose median is under ten steps of their clock. Those percentiles are
 * then ranges, or absent if the work may be shorter than one step. Otherwise, and under ten calls,
 * count is 0 and each time GPULAP_NO_TIME. */
typedef struct gpulap_mean {
    uint64_t count;   /* The calls behind it, with those that read zero. */
    gpulap_time time; /* With its 95% interval. Only the interval, if every call read zero. */
} gpulap_mean;

/* What a call of a scope ran: the median of each count, over the calls that its statistics cover. A
 * count that is not known, as of indirect work, is GPULAP_NO_COUNT. */
typedef struct gpulap_scope_work {
    int64_t dispatches, workgroups, invocations;
    int64_t draws, vertices, instances, triangles; /* Vertices are times their instances. */
    int64_t indirect_calls;              /* Dispatches and draws whose sizes are in a buffer. */
    int64_t pixels;                      /* A render pass's area, times its layers. */
    int64_t buffer_bytes, texture_bytes; /* Bound: for each dispatch, or for a whole render pass. */
    uint32_t workgroup_size[3];          /* Zeros, unless all its kernels are known to have one. */
    bool varies; /* Over a tenth of the calls differ from the median in some count. */
} gpulap_scope_work;

/* All calls of one name and kind under one parent. */
typedef struct gpulap_scope_summary {
    const char *name;
    gpulap_kind kind;
    int32_t parent; /* Index of the enclosing scope, always lower; or -1. */
    uint32_t depth;
    gpulap_source source;
    gpulap_reason reason; /* The commonest cause of unmeasured calls, or GPULAP_MEASURED. */
    uint64_t calls;       /* Since the start, as are unmeasured and references. */
    uint64_t unmeasured;
    double
        share; /* Of frame time, as a fraction, over the window's frames that have one; or NaN. */
    gpulap_stats gpu, cpu;
    gpulap_activity activity;
    gpulap_mean gpu_mean, cpu_mean;
    uint64_t references;   /* Of the unmeasured calls, those that reference frames left so. */
    uint64_t recent_calls; /* In the window's frames. With none, gpu and cpu are of older calls. */
    const gpulap_scope_work *work; /* Lasts as long as the summary. NULL if nothing is known. */
} gpulap_scope_summary;

typedef struct gpulap_counter_summary {
    const char *name;
    uint64_t count; /* Frames in which it was counted. */
    double latest, p50, p95, total;
} gpulap_counter_summary;

typedef struct gpulap_summary {
    const gpulap_info *info;
    uint64_t frames_seen;    /* Since the start. Frames still on the GPU are not yet seen. */
    uint64_t frames_timed;   /* Those with a frame time. */
    uint64_t frames_dropped; /* Those without one because results fell behind. */
    gpulap_reason reason;    /* The commonest cause of untimed frames, or GPULAP_MEASURED. */
    /* Of the like-named figures in gpulap_frame. The first four are empty if most frames' work
     * could not be timed, since the rest need not be typical. */
    gpulap_stats gpu, sum, busy, span, cpu;
    double max_fps; /* One second over gpu.p50.high_ns, or NaN. */
    size_t scope_count, counter_count;
    size_t finding_count, hitch_count; /* See gpulap/findings.h. */
    gpulap_clock_offset clock;         /* The latest. */
    size_t graph_count;                /* See gpulap/inspector.h. */
    gpulap_mean gpu_mean; /* If it has a time, max_fps is one second over its high_ns instead. */
    /* At the dispatches detail: the time of the frames that were left without dispatch stamps. They
     * count as timed, and are in no other GPU figure. */
    gpulap_stats undisturbed;
    /* What stamps add to a frame's time, where that could be over 3%; else all GPULAP_NO_TIME. If
     * ns is a time, reference frames measured it, and it is taken out of groups, gpu, gpu_mean,
     * span and max_fps. If only the bounds are, they are an estimate, and those figures include it.
     */
    gpulap_time distortion;
    gpulap_stats reference; /* Frame time in the reference frames. */
    gpulap_stats stamped;   /* And in the frames among them, if the distortion is measured. */
} gpulap_summary;

/* Scopes come in tree order, siblings and counters as first seen. Each lasts as long as the
 * summary. NULL past the end. */
GPULAP_API const gpulap_scope_summary *gpulap_summary_scope(const gpulap_summary *summary,
                                                            size_t index);
GPULAP_API const gpulap_counter_summary *gpulap_summary_counter(const gpulap_summary *summary,
                                                                size_t index);

/* The first scope with this name, or NULL. */
GPULAP_API const gpulap_scope_summary *gpulap_summary_find(const gpulap_summary *summary,
                                                           const char *name);

#ifdef __cplusplus
}
#endif
#endif
