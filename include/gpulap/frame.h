/* What the profiler measured in one frame. The library owns these structs and may append fields to
 * them, so reach spans and counters through the functions here. Any thread may call these
 * functions, and none blocks. */
#ifndef GPULAP_FRAME_H
#define GPULAP_FRAME_H

#include "base.h"

/* Stands for a time that was not measured. */
#define GPULAP_NO_TIME INT64_C(-1)

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gpulap_detail {
    GPULAP_DETAIL_SPANS, /* Timestamps at both ends of each pass. */
    GPULAP_DETAIL_LAPS,  /* One timestamp per pass: the time since the previous pass ended. */
    GPULAP_DETAIL_FRAME, /* Timestamps around each encoder, or laps if the device cannot. */
    GPULAP_DETAIL_FENCE, /* No timestamps: from each submit until it is seen done. */
    /* As spans, and also times each dispatch and draw (gpulap/dispatches.h). That slows the work
     * down, so one frame in four has only spans, for comparison. */
    GPULAP_DETAIL_DISPATCHES
} gpulap_detail;

typedef enum gpulap_kind {
    GPULAP_KIND_COMPUTE,
    GPULAP_KIND_RENDER,
    GPULAP_KIND_COPY,
    GPULAP_KIND_GROUP,
    GPULAP_KIND_DISPATCHES, /* Inside a compute pass. */
    GPULAP_KIND_DRAWS,      /* Inside a render pass. */
    GPULAP_KIND_CPU,
    GPULAP_KIND_ENCODER, /* Made by the frame detail. */
    GPULAP_KIND_SUBMIT,  /* Made by the fence detail. */
    GPULAP_KIND_UNKNOWN  /* From another tool's trace. */
} gpulap_kind;

/* What a CPU scope does, where that helps to explain a slow frame. */
typedef enum gpulap_activity {
    GPULAP_ACTIVITY_OTHER,
    GPULAP_ACTIVITY_PIPELINE, /* Builds a pipeline. */
    GPULAP_ACTIVITY_SHADER,   /* Compiles a shader. */
    GPULAP_ACTIVITY_UPLOAD,
    GPULAP_ACTIVITY_WAIT,  /* Waits for the display, or for an earlier frame. */
    GPULAP_ACTIVITY_STALL, /* Waits for all submitted work, which leaves the GPU idle. */
    /* Only a graph makes these two. The scope's name says what went wrong. */
    GPULAP_ACTIVITY_REJECTION,
    GPULAP_ACTIVITY_STALE_READ
} gpulap_activity;

/* How a GPU time was measured. */
typedef enum gpulap_source {
    GPULAP_SOURCE_NONE,
    GPULAP_SOURCE_PASS_STAMPS,
    GPULAP_SOURCE_ENCODER_STAMPS,
    GPULAP_SOURCE_IN_PASS_STAMPS, /* These disturb the work that they time. */
    GPULAP_SOURCE_LAP,            /* Includes the gap before the pass. */
    GPULAP_SOURCE_CHILDREN,       /* From a group's first begin to its last end. */
    GPULAP_SOURCE_FENCE,          /* An estimate from the CPU clock. */
    GPULAP_SOURCE_IMPORTED,       /* Another tool's timestamps, in or around a pass. */
    GPULAP_SOURCE_SPLIT_PASS      /* A pass was split for the dispatch, which disturbs the work. */
} gpulap_source;

/* Why there is no GPU time. gpulap_reason_text explains each. */
typedef enum gpulap_reason {
    GPULAP_MEASURED,
    GPULAP_REASON_CPU_ONLY,
    GPULAP_REASON_DETAIL,
    GPULAP_REASON_NO_TIMESTAMPS,
    GPULAP_REASON_NO_TICK_PERIOD,
    GPULAP_REASON_NO_ENCODER_STAMPS,
    GPULAP_REASON_NO_IN_PASS_STAMPS,
    GPULAP_REASON_OWN_STAMPS,
    GPULAP_REASON_NO_SLOTS,
    GPULAP_REASON_DROPPED,
    GPULAP_REASON_ZERO_STAMPS,
    GPULAP_REASON_MISSING_STAMP,
    GPULAP_REASON_BACKWARDS,
    GPULAP_REASON_STALE,
    GPULAP_REASON_IMPLAUSIBLE,
    GPULAP_REASON_BELOW_RESOLUTION,
    GPULAP_REASON_BELOW_FENCE_FLOOR,
    GPULAP_REASON_OVERLAPPED,
    GPULAP_REASON_UNCLOSED,
    GPULAP_REASON_INCOMPLETE,
    GPULAP_REASON_NO_WORK,
    GPULAP_REASON_READBACK_FAILED,
    GPULAP_REASON_DEVICE_LOST,
    GPULAP_REASON_UNFINISHED,
    GPULAP_REASON_NOT_SAMPLED,
    GPULAP_REASON_OVER_BUDGET,
    GPULAP_REASON_NO_FRAMES,
    GPULAP_REASON_NO_LAPS,
    /* The queue (gpulap/job.h) froze the program. The frame has no CPU times either. */
    GPULAP_REASON_FROZEN,
    GPULAP_REASON_UNSPLIT,
    GPULAP_REASON_REFERENCE, /* Left untimed in a reference frame. */
    GPULAP_REASON_UNTIMED_WORK,
    /* No barrier separates it from other work, so one span times them together. */
    GPULAP_REASON_CONCURRENT,
    GPULAP_REASON_OVERWRITTEN
} gpulap_reason;

/* A duration. If it comes from timestamps, all three fields are equal. If it comes from a fence, ns
 * is an estimate halfway between the bounds. When ns is GPULAP_NO_TIME, the bounds may still be
 * known; otherwise they are GPULAP_NO_TIME too. */
typedef struct gpulap_time {
    int64_t ns, low_ns, high_ns;
} gpulap_time;

/* Add offset_ns to a time on the GPU's clock to get that time on the CPU's clock. The result is
 * accurate to uncertainty_ns plus one step of the GPU's clock. If there is no estimate,
 * uncertainty_ns is GPULAP_NO_TIME. */
typedef struct gpulap_clock_offset {
    int64_t offset_ns, uncertainty_ns;
} gpulap_clock_offset;

typedef struct gpulap_span {
    const char *name; /* UTF-8. Lasts as long as the profiler. */
    gpulap_kind kind;
    int32_t parent;  /* Index of the enclosing span in this frame, always lower; or -1. */
    uint32_t thread; /* The thread that began it, or that ended a CPU scope. From 1. */
    uint32_t submit; /* Which of the frame's submits carried it, from 1; 0 for a CPU scope. */
    gpulap_source source;
    gpulap_reason reason; /* GPULAP_MEASURED exactly when gpu.ns is a time. */
    gpulap_time gpu;
    int64_t gpu_begin_ns;          /* On the GPU's clock; valid when gpu.high_ns is a time. */
    int64_t cpu_begin_ns;          /* Since the profiler was made. Not on the GPU's clock. */
    int64_t cpu_ns;                /* Time to encode or run it, or GPULAP_NO_TIME. */
    uint64_t begin_tick, end_tick; /* As the device gave them, valid or not; else 0. */
    gpulap_activity activity;
    uint32_t node;     /* For a graph's node, its index in the plan plus 1; else 0. */
    uint32_t queue;    /* Which of the device's queues ran it, from 0. WebGPU has one. */
    uint32_t workload; /* For gpulap's own use. */
} gpulap_span;

typedef struct gpulap_counter {
    const char *name; /* UTF-8. Lasts as long as the profiler. */
    double value;     /* The total for the frame. */
} gpulap_counter;

typedef struct gpulap_frame {
    uint64_t number; /* From 0, in order. Dropped and unsampled frames leave gaps. */
    gpulap_detail detail;
    gpulap_reason reason; /* Unless GPULAP_MEASURED, the GPU figures below are GPULAP_NO_TIME. */
    gpulap_time gpu;      /* Frame time: how long the frame's submits occupied the GPU. Gaps inside
                             a submit count; idle time between submits does not. */
    int64_t sum_ns;       /* Passes added up, so overlap counts twice. None from a fence. */
    int64_t busy_ns;      /* Time with at least one pass running. None from a fence. */
    int64_t span_ns;      /* From first begin to last end. None from a fence. */
    double max_fps;       /* One second over gpu.high_ns, or NaN. From a fence: at least this. */
    int64_t cpu_begin_ns; /* When the previous frame ended. */
    int64_t cpu_ns;       /* From then until this one ended; GPULAP_NO_TIME if frozen. */
    size_t span_count, counter_count;
    int64_t longest_submit_ns; /* From a fence, this is a lower bound. May be GPULAP_NO_TIME. */
    gpulap_clock_offset clock;
    /* A reference frame has timestamps only where each submit's work begins and ends, so its frame
     * time is free of their overhead. Most of its passes have no time, and it has no sum or busy
     * time. */
    bool reference;
} gpulap_frame;

/* These last as long as the frame. NULL past the end. */
GPULAP_API const gpulap_span *gpulap_frame_span(const gpulap_frame *frame, size_t index);
GPULAP_API const gpulap_counter *gpulap_frame_counter(const gpulap_frame *frame, size_t index);

/* Static names, as recordings and reports spell them. NULL for a value past the last. */
GPULAP_API const char *gpulap_detail_name(gpulap_detail detail);
GPULAP_API const char *gpulap_kind_name(gpulap_kind kind);
GPULAP_API const char *gpulap_activity_name(gpulap_activity activity);
GPULAP_API const char *gpulap_source_name(gpulap_source source);
GPULAP_API const char *gpulap_reason_name(gpulap_reason reason);

/* A static phrase to show in place of a time. NULL for a value past the last. */
GPULAP_API const char *gpulap_reason_text(gpulap_reason reason);

/* The detail with this name. Returns false, leaving *detail alone, if there is none. */
GPULAP_API bool gpulap_detail_from_name(const char *name, gpulap_detail *detail);

#ifdef __cplusplus
}
#endif
#endif
