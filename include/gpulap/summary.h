/* Statistics over many frames, for a live display. The library owns these structs and may append
 * fields to them, so reach scopes and counters through the functions here. No call here blocks. */
#ifndef GPULAP_SUMMARY_H
#define GPULAP_SUMMARY_H

#include "frame.h"

#define GPULAP_HISTOGRAM_BINS 8
#define GPULAP_NO_COUNT (-1)

#ifdef __cplusplus
extern "C" {
#endif

/* Whether another process used the GPU during the run. Only gpulap record and gpulap_time_kernel
 * check this. */
typedef enum gpulap_sharing {
    GPULAP_SHARING_UNCHECKED,
    GPULAP_SHARING_ALONE,
    GPULAP_SHARING_SHARED
} gpulap_sharing;

/* A static name, as recordings and reports spell it. NULL for a value past the last. */
GPULAP_API const char *gpulap_sharing_name(gpulap_sharing sharing);

/* The kind of program that was timed. Findings give only advice that this kind of program can
 * follow. */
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
    bool late_resolve; /* Timestamps are resolved only after their work is done. */
    bool device_lost;
    gpulap_detail requested, detail;
    gpulap_reason fallback;  /* Why detail is not the one requested, or GPULAP_MEASURED. */
    double tick_ns;          /* Length of a tick; NaN when unknown. */
    int64_t resolution_ns;   /* The step that the GPU clock moves in, or GPULAP_NO_TIME. */
    gpulap_time fence_floor; /* An empty submit's round trip, which fence times include. */
    uint64_t frames_skipped; /* Left out because results or the recording fell too far behind. */
    uint64_t spans_skipped;  /* Left out: past a limit, or out of memory. */
    uint64_t names_merged;   /* Scopes given one shared name: too many distinct ones. */
    uint64_t encoders_abandoned; /* Neither submitted nor discarded through gpulap. */
    uint64_t clock_jumps;        /* Times that the GPU clock reset or leapt. */
    uint64_t frames_unsampled;   /* Left out by the every and overhead options. */
    uint32_t every;              /* One frame in this many is now timed; 0 until that is chosen. */
    double overhead_budget;      /* As in the options. */
    double overhead_low, overhead_high; /* With a budget, an estimate of the cost so far; or NaN. */
    bool pass_stamps, encoder_stamps, in_pass_stamps; /* What the device can do. */
    int64_t
        cpu_resolution_ns; /* The CPU clock's step where that is coarse, as in a page; else 0. */
    /* Read from a wgpu-profiler trace, so the device, detail and frames are unknown. */
    bool imported;
    double stated_tick_ns; /* The driver's tick length, if it proved wrong; else 0. */
    /* The driver gives all of an encoder's passes the same start, so they are timed as laps. */
    bool begins_together;
    gpulap_sharing sharing;
    double shared_fraction; /* The fraction of driver readings that showed another process. */
    const char *rivals;     /* Those processes, as "name (pid)"; NULL unless the driver tells. */
    /* Errors are counted only in an unmodified program. If this is false, the next two counts are
     * unknown. */
    bool errors_watched;
    uint64_t validation_errors, memory_errors; /* The program's own, handled by it or not. */
    const char *first_error; /* The first error's message, cut to 255 bytes; or NULL. */
    bool window_ended;    /* Timing stopped for --frames or --duration, and the program ran on. */
    bool devices_missing; /* gpulap record failed to record some other device of the run. */
    bool calibrated;      /* The frames' clock offsets come from the driver. */
    bool cheap_stamps;    /* The Vulkan layer's timestamps, which the CPU resets and reads. */
    /* Uploads could not be watched, as under the Vulkan layer, so their bytes and times are
     * unknown. */
    bool uploads_unseen;
    gpulap_host host;
    /* The next two are what gpulap doctor measured on a device of this name, or 0 if the command
     * did not find them. */
    double copy_bandwidth; /* Bytes read and written per second, for data too large to cache. */
    uint64_t cache_bytes;  /* Data smaller than this may stay in the caches. */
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

/* A mean for work that is short compared with the clock's step. It is given when the median is
 * under ten steps and there are at least ten calls. The percentiles are then ranges, or are absent
 * if the work may be shorter than one step. When there is no mean, count is 0 and each time is
 * GPULAP_NO_TIME. */
typedef struct gpulap_mean {
    uint64_t count; /* The calls in the mean, including those that read zero. */
    /* The mean and its 95% confidence interval. If every call read zero, only the interval is
     * known. */
    gpulap_time time;
} gpulap_mean;

/* The work of one call of a scope. Each count is the median over the calls that the scope's
 * statistics cover. A count that is not known, such as that of indirect work, is
 * GPULAP_NO_COUNT. */
typedef struct gpulap_scope_work {
    int64_t dispatches, workgroups, invocations;
    int64_t draws, vertices, instances, triangles; /* Vertices of all instances. */
    int64_t indirect_calls; /* Dispatches and draws whose sizes are in a buffer. */
    int64_t pixels;         /* A render pass's area, times its layers. */
    /* Bytes bound, counted once per dispatch or once per render pass. */
    int64_t buffer_bytes, texture_bytes;
    uint32_t workgroup_size[3]; /* Zeros, unless all its kernels have the same known size. */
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
        share; /* The scope's fraction of the frame time, over the window's timed frames; or NaN. */
    gpulap_stats gpu, cpu;
    gpulap_activity activity;
    gpulap_mean gpu_mean, cpu_mean;
    uint64_t references; /* How many of the unmeasured calls were in reference frames. */
    /* Calls in the window's frames. If it is 0, gpu and cpu describe older calls. */
    uint64_t recent_calls;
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
    /* Statistics of the matching fields of gpulap_frame. The first four are empty if most frames
     * could not be timed, because the remaining frames may not be typical. */
    gpulap_stats gpu, sum, busy, span, cpu;
    double max_fps; /* One second over gpu.p50.high_ns, or NaN. */
    size_t scope_count, counter_count;
    size_t finding_count, hitch_count; /* See gpulap/findings.h. */
    gpulap_clock_offset clock;         /* The latest. */
    size_t graph_count;                /* See gpulap/inspector.h. */
    gpulap_mean gpu_mean; /* If it has a time, max_fps is one second over its high_ns instead. */
    /* At the dispatches detail, the frame time of the frames that had only pass timestamps. Those
     * frames count as timed, but are in no other GPU figure. */
    gpulap_stats undisturbed;
    /* The overhead that timestamps add to a frame, if it could be over 3%; otherwise all three
     * fields are GPULAP_NO_TIME. If ns is a time, reference frames measured the overhead, and it
     * has been subtracted from groups, gpu, gpu_mean, span and max_fps. If only the bounds are
     * times, they are an estimate, and those figures still include the overhead. */
    gpulap_time distortion;
    gpulap_stats reference; /* Frame time in the reference frames. */
    /* Frame time in the fully timed frames, if the distortion was measured. */
    gpulap_stats stamped;
} gpulap_summary;

/* Scopes are in tree order. Sibling scopes, and counters, are in the order in which they were first
 * seen. Each lasts as long as the summary. These return NULL past the end. */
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
