/* Summarises a stream of frames, live or recorded. Not thread-safe. */
#ifndef LAP_INSPECTOR_INSPECTOR_H
#define LAP_INSPECTOR_INSPECTOR_H

#include "inspector/findings.h"
#include "inspector/graphs.h"
#include "inspector/hitches.h"
#include "inspector/kernels.h"
#include "inspector/memory_use.h"
#include "inspector/remarks.h"
#include "inspector/rows.h"
#include "inspector/shown_names.h"
#include "inspector/stamp_cost.h"
#include "inspector/tallies.h"
#include "inspector/work.h"

#define LAP_LONG_SUBMIT_NS (300 * GPULAP_MILLISECOND)

enum {
    LAP_MAX_ROWS = 1 << 16,
    LAP_EARLY_FRAMES = 8 /* The most warm-up that shares can leave out. */
};

/* Times, and a tally of what became of every call. */
typedef struct lap_timings {
    lap_series series;
    uint64_t reasons[LAP_REASON_COUNT];
    lap_tallies tallies;               /* For frames, a call is one that has a time or a hole. */
    double early_ns[LAP_EARLY_FRAMES]; /* The framed time in each of the first timed frames. */
} lap_timings;

/* Links are row indices. Row 0 is the root, so 0 also means none. */
typedef struct lap_row {
    const char *name;
    gpulap_kind kind;
    gpulap_source source;
    gpulap_activity activity;
    uint32_t parent, first_child, last_child, next_sibling;
    uint32_t same_bucket;
    uint32_t followed_by; /* The row that came next last time, and most likely will again. */
    lap_row_identity identity;
    lap_series cpu;
    lap_timings gpu;
    lap_row_work *work; /* Or NULL. */
} lap_row;

void lap_free_row(lap_row *row, const gpulap_allocator *allocator);

/* Gives one row the other's calls, as if they came after its own, and frees the other. */
void lap_merge_rows(lap_row *into, lap_row *from, lap_sampling *sampling);

typedef struct lap_graph_summary {
    gpulap_graph_summary view; /* First, and with a reference to its plan. */
    const gpulap_node_summary *nodes;
    const gpulap_counter_summary *counters;
} lap_graph_summary;

typedef struct lap_summary {
    gpulap_summary view; /* First, so that the public accessors can find the rest. */
    gpulap_info info;
    LAP_ARRAY(gpulap_scope_summary) scopes;
    LAP_ARRAY(uint32_t) scope_rows; /* The inspector's row for each of those. */
    LAP_ARRAY(gpulap_counter_summary) counters;
    lap_shown_names shown_names; /* Those of scopes and hitches may point into it. */
    lap_scope_works works;
    lap_kernels kernels;
    lap_memory_summary memory;
    lap_start_up start_up;
    lap_findings findings;
    gpulap_hitch hitches[LAP_KEPT_HITCHES];
    LAP_ARRAY(lap_graph_summary) graphs;
    LAP_ARRAY(gpulap_node_summary) nodes;
    LAP_ARRAY(gpulap_counter_summary) graph_counters;
    /* For gpulap_live, whose calls count from the start. Otherwise a rolling summary has only the
     * window's rows and calls. Its owner sets this. */
    bool counts_from_start;
    size_t window;           /* Frames that it covers; 0 for all. */
    bool mostly_holes;       /* Most frames held work that could not be timed. */
    bool too_few_timed;      /* One or two frames were, out of many. */
    lap_boundary rule;       /* What ended most frames. */
    uint64_t warm_up_frames; /* Timed frames before frame time settled; 0 if it began settled. */
    int64_t settled_p50_ns;  /* Frame time without them, or GPULAP_NO_TIME. */
} lap_summary;

typedef struct lap_inspector {
    lap_sampling sampling;
    lap_timings frames;
    lap_series sum, busy, span, cpu, builds, undisturbed;
    lap_series awake;      /* As cpu, less a page's rests. Hitches go by it. */
    bool times_dispatches; /* If so, a frame of mere spans is there for comparison. */
    LAP_ARRAY(lap_row) rows;
    lap_counter_rows counters;
    uint64_t sampled_frames;
    lap_stamping_record stamping;
    lap_series untimed_work; /* Of the frames that hold some. */
    lap_series spare;
    lap_graphs graphs;
    LAP_ARRAY(uint32_t) span_rows; /* Of the latest frame. */
    lap_row_finder finder;
    uint64_t spans_without_row, unsampled_frames, undisturbed_frames;
    uint64_t hidden_frames; /* Those of a page that have no interval. */
    size_t most_passes;     /* In one frame. */
    uint64_t ended_by[LAP_BOUNDARY_COUNT];
    lap_series sampled_cpu, waits, stalls, uploads; /* Of the frames that were sampled. */
    struct {
        uint64_t frames, longest_frame, latest_frame;
        uint64_t sampled_by_latest; /* The count of sampled frames when the latest came. */
        int64_t longest_ns;
    } long_submits;
    gpulap_clock_offset clock;
    lap_hitches hitches;
    lap_memory_use memory;
    lap_remarks remarks;
    uint64_t next_frame;
    bool truncated; /* For its owner to set. */
    lap_summary live;
    lap_summary *summary; /* The one being made. */
} lap_inspector;

/* Every gpulap_summary is the view of one of these. */
static inline const lap_summary *lap_whole_summary(const gpulap_summary *summary) {
    return (const lap_summary *)summary;
}

/* What the headline gives: the mean under a coarse clock, or else the median. */
static inline gpulap_time lap_usual_frame_time(const gpulap_summary *summary) {
    return summary->gpu_mean.time.ns > 0 ? summary->gpu_mean.time : summary->gpu.p50;
}

/* Window 0 keeps every sample. NULL when out of memory. The allocator is borrowed. */
lap_inspector *lap_inspector_create(size_t window, const gpulap_allocator *allocator);
void lap_inspector_destroy(lap_inspector *inspector);

/* The frame's names must be interned, and outlive the inspector. */
void lap_inspector_add(lap_inspector *inspector, const lap_frame *frame);

/* Valid until the next call. NULL when out of memory. */
const gpulap_summary *lap_inspector_summary(lap_inspector *inspector, const gpulap_info *info);

/* The same into another, which starts zeroed. */
const gpulap_summary *lap_summarise_into(lap_inspector *inspector, const gpulap_info *info,
                                         lap_summary *summary);
void lap_summary_free(lap_summary *summary, const gpulap_allocator *allocator);

/* The graphs' part of that. */
bool lap_summarise_graphs(lap_inspector *inspector);
void lap_forget_graph_summaries(lap_summary *summary);

#endif
