/* Rolling statistics of command graphs and of a profiler's frames, with snapshots of them.
 *
 * A profiler has an inspector, which watches each graph that is encoded with it. One made alone has
 * no GPU times. Any thread may call these functions, and none blocks on the GPU. */
#ifndef GPULAP_INSPECTOR_H
#define GPULAP_INSPECTOR_H

#include "plan.h"
#include "profiler.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_inspector gpulap_inspector;

/* Zero selects each default. */
typedef struct gpulap_inspector_options {
    uint32_t max_samples; /* The newest that each series keeps. Default 120, at most 65,536. */
    gpulap_allocator allocator;
} gpulap_inspector_options;

/* Use gpulap_inspector_create. */
GPULAP_API gpulap_inspector *gpulap_inspector_create_sized(const gpulap_inspector_options *options,
                                                           size_t size, gpulap_error *error);

/* For gpulap_inspector_destroy to free, or NULL. Options and error may be NULL. */
static inline gpulap_inspector *gpulap_inspector_create(const gpulap_inspector_options *options,
                                                        gpulap_error *error) {
    return gpulap_inspector_create_sized(options, sizeof *options, error);
}

/* No other call may be in progress. NULL, and a profiler's own, are ignored. */
GPULAP_API void gpulap_inspector_destroy(gpulap_inspector *inspector);

/* Borrowed. The profiler's `window` is its max_samples. */
GPULAP_API gpulap_inspector *gpulap_profiler_inspector(gpulap_profiler *profiler);

/* One registration of a graph. A plain value. Once its id is observed anew or detached, or its
 * inspector is destroyed, it records nothing. All zeros is none. */
typedef struct gpulap_observer {
    gpulap_inspector *inspector;
    uint64_t number;
} gpulap_observer;

/* Starts the figures of the plan's id afresh, in its old place in the list if it had one. None if
 * out of memory, or past 4,096 graphs. The inspector keeps the plan, never the graph, and frees it
 * through the graph's allocator. */
GPULAP_API gpulap_observer gpulap_observe(gpulap_inspector *inspector, const gpulap_plan *plan);

/* Removes this registration, if it still stands; or all. */
GPULAP_API void gpulap_detach(gpulap_observer observer);
GPULAP_API void gpulap_inspector_clear(gpulap_inspector *inspector);

/* Adds a sample to each named counter of the graph, or to none: every value must be finite and not
 * negative. A profiler's recording gets each frame's greatest, as "graph/name". With a NULL error,
 * a refusal goes to the findings and the profiler's log. */
GPULAP_API gpulap_status gpulap_record_counters(gpulap_observer observer,
                                                const gpulap_counter *counters, size_t count,
                                                gpulap_error *error);

/* As gpulap_live's summary, but the caller's: it never changes, and outlasts the inspector, though
 * not its allocator. NULL when out of memory. */
GPULAP_API const gpulap_summary *gpulap_take_snapshot(gpulap_inspector *inspector);
GPULAP_API void gpulap_free_snapshot(const gpulap_summary *summary);

/* Over the kept samples, by nearest rank. With a count of 0, each time is GPULAP_NO_TIME. */
typedef struct gpulap_rolling {
    uint64_t count;
    int64_t latest_ns, p50_ns, p95_ns;
} gpulap_rolling;

/* The library may append fields to the structs from here on. */
typedef struct gpulap_node_summary {
    const gpulap_plan_node *node;
    uint64_t skipped;     /* Those encodings add no sample. */
    gpulap_reason reason; /* Why it had no GPU time when last it should have, or GPULAP_MEASURED. */
    gpulap_rolling cpu, gpu;
} gpulap_node_summary;

typedef struct gpulap_graph_summary {
    const gpulap_plan *plan;
    /* These four are not limited to the kept samples. */
    uint64_t encodings, compiles, failures, stale_reads;
    gpulap_reason failure;                 /* Why the latest failure's stamps were of no use. */
    gpulap_rolling cpu;                    /* Of encoding. */
    gpulap_rolling sum;                    /* The nodes' GPU times, without gaps. */
    gpulap_rolling span;                   /* First begin to last end, where nodes were timed; */
    gpulap_rolling undisturbed_span;       /* and where they were not, and shared passes freely. */
    uint32_t timed_passes, untimed_passes; /* Compute passes when nodes were last timed, and what
                                              there would have been otherwise. */
    size_t node_count, counter_count;
} gpulap_graph_summary;

/* Graphs come as registered, nodes as scheduled, and counters as first seen. Each lasts as long as
 * the summary. NULL past the end. */
GPULAP_API const gpulap_graph_summary *gpulap_summary_graph(const gpulap_summary *summary,
                                                            size_t index);
GPULAP_API const gpulap_node_summary *gpulap_graph_summary_node(const gpulap_graph_summary *graph,
                                                                size_t index);
GPULAP_API const gpulap_counter_summary *
gpulap_graph_summary_counter(const gpulap_graph_summary *graph, size_t index);

/* Which encoding, as gpulap_encoding gives it. */
typedef struct gpulap_encoding_id {
    gpulap_observer observer;
    uint64_t number;
} gpulap_encoding_id;

/* Begin times hold only beside a duration. The two clocks are separate. */
typedef struct gpulap_timing {
    gpulap_reason reason; /* GPULAP_MEASURED exactly when gpu_ns is a time. */
    bool skipped;
    int64_t gpu_begin_ns, gpu_ns, cpu_begin_ns, cpu_ns;
} gpulap_timing;

typedef struct gpulap_timings {
    bool pending;        /* Its frame is not yet delivered, and nothing else here holds. */
    gpulap_timing whole; /* First begin to last end. */
    int64_t sum_ns; /* Of the nodes; GPULAP_NO_TIME if one that had stamps to take has no time, or
 if a reference frame left some unstamped. */
    gpulap_clock_offset clock;
    size_t node_count;
} gpulap_timings;

/* A copy for gpulap_free_timings. Asking again adds no sample. NULL unless the encoding is one of
 * this observer's newest 16, or when out of memory. */
GPULAP_API const gpulap_timings *gpulap_read_timings(gpulap_observer observer,
                                                     gpulap_encoding_id encoding);
/* By the plan's index. NULL past the end. */
GPULAP_API const gpulap_timing *gpulap_timings_node(const gpulap_timings *timings, size_t index);
GPULAP_API void gpulap_free_timings(const gpulap_timings *timings);

#ifdef __cplusplus
}
#endif
#endif
