/* A frame with its storage, and the figures that its spans add up to. */
#ifndef LAP_TIMELINE_FRAME_H
#define LAP_TIMELINE_FRAME_H

#include "plan/run.h"
#include "timeline/holdings.h"
#include "timeline/workload.h"

#include <gpulap/summary.h>
#include <string.h>

enum {
    LAP_MAX_FRAME_SPANS = 1 << 20,
    LAP_MAX_DEPTH = 64,
    /* From a recording made by a later release, whose reason this one cannot name. */
    LAP_REASON_UNKNOWN = GPULAP_REASON_OVERWRITTEN + 1,
    LAP_REASON_COUNT
};

/* Likewise a later release's detail. It lies far past the public ones, whose list ends as before.
 */
#define LAP_DETAIL_UNKNOWN ((gpulap_detail)INT16_MAX)

typedef LAP_ARRAY(gpulap_span) lap_spans;
typedef LAP_ARRAY(gpulap_counter) lap_counters;

/* What ended a frame. */
typedef enum lap_boundary {
    LAP_BY_CALL, /* The program's, to gpulap_end_frame. */
    LAP_BY_PRESENT,
    LAP_BY_WAIT,
    LAP_BY_READBACK,
    LAP_BY_SUBMIT,
    LAP_BY_TICK, /* A page's animation frame. */
    LAP_BY_SIZE,
    LAP_BY_UNKNOWN, /* A later release's rule, read from its recording. */
    LAP_BY_EXIT,
    LAP_BOUNDARY_COUNT
} lap_boundary;

const char *lap_boundary_name(lap_boundary boundary);
const char *lap_boundary_text(lap_boundary boundary);
/* LAP_BOUNDARY_COUNT if there is none of this name. */
lap_boundary lap_boundary_named(const char *name);

/* Until a watched program shows where its frames end, each submit is delivered as a piece. */
typedef enum lap_piece {
    LAP_WHOLE,
    LAP_PIECE,
    LAP_LAST_PIECE /* It and the pieces before it are one frame. Without it, each is a frame. */
} lap_piece;

typedef struct lap_frame {
    gpulap_frame view; /* First, so that the public accessors can find the rest. */
    lap_spans spans;
    lap_counters counters;
    lap_graph_runs runs;
    lap_workloads workloads; /* A span's `workload` is an index here plus 1, or else 0. */
    lap_holdings holdings;
    lap_accounts accounts; /* Those that changed in this frame, and now and then the rest. */
    lap_boundary ended_by;
    lap_piece piece;
    /* What a piece would have been, were it the whole frame. */
    bool unwanted; /* Outside the window. */
    bool unsampled;
    int64_t
        untimed_ns; /* What its brackets hold beyond their timed passes, if it is no reference. */
    uint32_t inner_readbacks; /* Those of gpulap's that lie between the encoders of a submit. */
    int64_t rest_ns;          /* The part of view.cpu_ns in which a page had nothing to draw. */
} lap_frame;

/* NULL if nothing is known of what it ran. Of spans that nest, a pass has all of its dispatches' or
 * draws' work, and no work is in two passes. A group has no workload. */
static inline lap_workload *lap_workload_of(const lap_frame *frame, const gpulap_span *span) {
    return span->workload ? &frame->workloads.items[span->workload - 1] : NULL;
}

/* Gives the span a copy, in the list of its frame or encoder. False, with the span left without
 * one, if `work` is NULL or there is no memory. */
bool lap_give_workload(gpulap_span *span, lap_workloads *list, const lap_workload *work,
                       const gpulap_allocator *allocator);

/* From frame to frame, less any rest; or GPULAP_NO_TIME. */
static inline int64_t lap_awake_ns(const lap_frame *frame) {
    int64_t ns = frame->view.cpu_ns;
    return ns > 0 && frame->rest_ns > 0 ? LAP_MAX(0, ns - frame->rest_ns) : ns;
}

typedef struct lap_interval {
    int64_t begin, end;
} lap_interval;
typedef LAP_ARRAY(lap_interval) lap_intervals;

static inline gpulap_time lap_exactly(int64_t ns) {
    return (gpulap_time){ns, ns, ns};
}

static inline gpulap_time lap_between(int64_t low_ns, int64_t high_ns) {
    return (gpulap_time){low_ns + (high_ns - low_ns) / 2, low_ns, high_ns};
}

#define LAP_NO_TIME lap_exactly(GPULAP_NO_TIME)
/* For a begin time that a recording lacks, or that was not read from it. */
#define LAP_NO_BEGIN INT64_MIN
#define LAP_NO_OFFSET ((gpulap_clock_offset){0, GPULAP_NO_TIME})
/* The members of a gpulap_info for which zero would be a claim. Needs math.h. */
#define LAP_UNKNOWN_DEVICE                                                                         \
    .device = "", .driver = "", .backend = "", .tick_ns = NAN, .resolution_ns = GPULAP_NO_TIME,    \
    .fence_floor = LAP_NO_TIME, .overhead_low = NAN, .overhead_high = NAN

/* Whether the span has a place on the GPU's clock, which one too short to measure still does. */
static inline bool lap_is_placed(const gpulap_span *span) {
    return span->gpu.high_ns != GPULAP_NO_TIME;
}

/* Whether the span's time is part of the frame's, and not a second view of another span's. */
static inline bool lap_counts_toward(const gpulap_frame *frame, const gpulap_span *span) {
    if (frame->detail == GPULAP_DETAIL_FENCE)
        return span->kind == GPULAP_KIND_SUBMIT;
    return span->kind == GPULAP_KIND_COMPUTE || span->kind == GPULAP_KIND_RENDER ||
           span->kind == GPULAP_KIND_COPY || span->kind == GPULAP_KIND_ENCODER;
}

/* Whether it is a pair of stamps around a whole submit. That gives frame time, and has no row. */
static inline bool lap_is_bracket(const gpulap_frame *frame, const gpulap_span *span) {
    return span->kind == GPULAP_KIND_SUBMIT && frame->detail != GPULAP_DETAIL_FENCE;
}

/* A group with stamped and unstamped passes in it is incomplete, though nothing failed. */
static inline bool lap_is_partly_stamped(const gpulap_frame *frame, const gpulap_span *span) {
    return span->reason == GPULAP_REASON_INCOMPLETE && span->kind == GPULAP_KIND_GROUP &&
           frame->reason == GPULAP_MEASURED;
}

static inline bool lap_is_too_short(gpulap_reason reason) {
    return reason == GPULAP_REASON_BELOW_RESOLUTION || reason == GPULAP_REASON_BELOW_FENCE_FLOOR;
}

static inline void lap_leave_untimed(gpulap_span *span, gpulap_reason reason) {
    span->reason = reason;
    span->source = GPULAP_SOURCE_NONE;
    span->gpu = LAP_NO_TIME;
}

/* Leaves untimed those that were waiting for a time. */
void lap_give_up(gpulap_span *spans, size_t count, gpulap_reason reason);

/* Gives a span its time from stamps. Stamps that are equal show only that it was short. */
static inline void lap_place(gpulap_span *span, int64_t begin_ns, int64_t ns) {
    span->gpu_begin_ns = begin_ns;
    span->gpu = (gpulap_time){ns > 0 ? ns : GPULAP_NO_TIME, ns, ns};
    span->reason = ns > 0 ? GPULAP_MEASURED : GPULAP_REASON_BELOW_RESOLUTION;
}

/* Whether its work is missing from any total that should hold it. */
bool lap_leaves_hole(const gpulap_span *span, bool zeros_are_empty);

/* Whether it is a reference frame, or has spans that were left unstamped as in one. */
bool lap_holds_references(const lap_frame *frame);

/* Fills in the groups and the frame's GPU figures. A reason that the frame already has stays.
 * Zero stamps are taken for an empty pass only if zeros_are_empty; else work may be missing. */
void lap_frame_total(lap_frame *frame, bool zeros_are_empty, lap_intervals *scratch,
                     const gpulap_allocator *allocator);

static inline bool lap_is_remark(gpulap_activity activity) {
    return activity >= GPULAP_ACTIVITY_REJECTION;
}

/* Interns the text that came with a span from another program. A remark's is no label. */
static inline const char *lap_name_span(lap_names *names, const gpulap_span *span, const char *text,
                                        uint64_t frame) {
    return lap_is_remark(span->activity)
               ? lap_intern(names, text, SIZE_MAX)
               : lap_intern_label(names, (lap_label){text, SIZE_MAX}, frame);
}

/* Whether it tells of a refused call. Its text then starts with the function's name. */
static inline bool lap_is_refusal(gpulap_activity activity, const char *text) {
    return activity == GPULAP_ACTIVITY_REJECTION &&
           strncmp(text, "gpulap_", strlen("gpulap_")) == 0;
}

/* Whether such a CPU scope is kept even in an unsampled frame. */
static inline bool lap_is_always_kept(gpulap_activity activity) {
    return activity == GPULAP_ACTIVITY_PIPELINE || activity == GPULAP_ACTIVITY_SHADER ||
           lap_is_remark(activity);
}

/* Takes away its GPU figures. */
void lap_leave_frame_untimed(gpulap_frame *view, gpulap_reason reason);

/* Whether it is a frame that the dispatches detail left with spans alone, for comparison. Give it
 * every frame, and a flag that starts false. */
static inline bool lap_is_undisturbed(const gpulap_frame *frame, bool *times_dispatches) {
    *times_dispatches |= frame->detail == GPULAP_DETAIL_DISPATCHES;
    return *times_dispatches && frame->detail == GPULAP_DETAIL_SPANS;
}

/* Leaves only what is kept of an unsampled frame. */
void lap_strip_frame(lap_frame *frame);

/* The counter of a watched program's mapped buffers. */
#define LAP_MAPPED_BYTES "bytes mapped for writing"

typedef struct lap_activities {
    int64_t ns[GPULAP_ACTIVITY_STALE_READ + 1];
    uint64_t pipelines;
    double uploaded_bytes, mapped_bytes;
} lap_activities;
lap_activities lap_activities_of(const lap_frame *frame);

/* Takes away each time, on either clock, from a frame that has its totals. */
void lap_mark_frozen(lap_frame *frame);

/* What a watched program did after its last pass is no frame. Nor is a piece of an imported trace.
 */
bool lap_is_tail(const lap_frame *frame);

/* The name of a frame's nth submit, if it has no label. */
typedef struct lap_submit_name {
    char text[24];
} lap_submit_name;
lap_submit_name lap_name_submit(uint32_t submit);
bool lap_is_submit_name(const char *name);

/* Frames a second at this frame time, or NaN. */
double lap_max_fps(gpulap_time frame_time);

void lap_frame_free(lap_frame *frame, const gpulap_allocator *allocator);

#endif
