/* Rolling statistics of command graphs and of a profiler's frames, and snapshots of those
 * statistics.
 *
 * Each profiler has an inspector, which watches every graph that is encoded with that profiler. An
 * inspector that you create by itself has no GPU times. Any thread may call these functions, and
 * none blocks on the GPU. */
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
    /* How many of the newest samples each statistic keeps. Default 120, at most 65,536. */
    uint32_t max_samples;
    gpulap_allocator allocator;
} gpulap_inspector_options;

/* Use gpulap_inspector_create. */
GPULAP_API gpulap_inspector *gpulap_inspector_create_sized(const gpulap_inspector_options *options,
                                                           size_t size, gpulap_error *error);

/* Returns an inspector, which gpulap_inspector_destroy frees, or NULL. The options and error may be
 * NULL. */
static inline gpulap_inspector *gpulap_inspector_create(const gpulap_inspector_options *options,
                                                        gpulap_error *error) {
    return gpulap_inspector_create_sized(options, sizeof *options, error);
}

/* Frees the inspector. No other call may be in progress. NULL and a profiler's own inspector are
 * ignored. */
GPULAP_API void gpulap_inspector_destroy(gpulap_inspector *inspector);

/* Returns the profiler's inspector, borrowed. Its max_samples is the profiler's `window`. */
GPULAP_API gpulap_inspector *gpulap_profiler_inspector(gpulap_profiler *profiler);

/* A graph's registration with an inspector, as a plain value. It stops recording when it is
 * detached, when a graph with the same id is observed, or when its inspector is destroyed. A zeroed
 * observer means none. */
typedef struct gpulap_observer {
    gpulap_inspector *inspector;
    uint64_t number;
} gpulap_observer;

/* Registers a graph. If its id was registered before, the statistics start again and the graph
 * keeps its place in the list. Returns a zeroed observer when out of memory, or past 4,096 graphs.
 * The inspector keeps the plan but not the graph, and frees the plan through the graph's
 * allocator. */
GPULAP_API gpulap_observer gpulap_observe(gpulap_inspector *inspector, const gpulap_plan *plan);

/* gpulap_detach removes one registration, if it is still active. gpulap_inspector_clear removes
 * them all. */
GPULAP_API void gpulap_detach(gpulap_observer observer);
GPULAP_API void gpulap_inspector_clear(gpulap_inspector *inspector);

/* Adds a sample to each of the graph's named counters. If any value is negative or not finite, no
 * sample is added. A profiler's recording gets each counter's highest value in each frame, as
 * "graph/name". If error is NULL, the cause of a failure goes to the findings and the profiler's
 * log. */
GPULAP_API gpulap_status gpulap_record_counters(gpulap_observer observer,
                                                const gpulap_counter *counters, size_t count,
                                                gpulap_error *error);

/* Returns a summary like gpulap_live's, which the caller owns and frees with gpulap_free_snapshot.
 * It never changes, and may outlive the inspector but not the inspector's allocator. Returns NULL
 * when out of memory. */
GPULAP_API const gpulap_summary *gpulap_take_snapshot(gpulap_inspector *inspector);
GPULAP_API void gpulap_free_snapshot(const gpulap_summary *summary);

/* Statistics of the kept samples. Percentiles use nearest rank. If count is 0, each time is
 * GPULAP_NO_TIME. */
typedef struct gpulap_rolling {
    uint64_t count;
    int64_t latest_ns, p50_ns, p95_ns;
} gpulap_rolling;

/* The library may append fields to the structs from here on. */
typedef struct gpulap_node_summary {
    const gpulap_plan_node *node;
    uint64_t skipped; /* Encodings that skipped the node. They add no sample. */
    /* Why the node's latest timed encoding has no GPU time, or GPULAP_MEASURED. */
    gpulap_reason reason;
    gpulap_rolling cpu, gpu;
} gpulap_node_summary;

typedef struct gpulap_graph_summary {
    const gpulap_plan *plan;
    /* These four count from the start, not only over the kept samples. */
    uint64_t encodings, compiles, failures, stale_reads;
    gpulap_reason failure; /* The reason for the latest failure to get GPU times. */
    gpulap_rolling cpu;    /* The time to encode the graph. */
    gpulap_rolling sum;    /* The nodes' GPU times, without gaps. */
    /* From the first node's start to the last node's end, in encodings whose nodes were timed. */
    gpulap_rolling span;
    /* The same, in encodings whose nodes were not timed and so shared passes. */
    gpulap_rolling undisturbed_span;
    /* The number of compute passes when the nodes were last timed, and the number there would have
     * been without timing. */
    uint32_t timed_passes, untimed_passes;
    size_t node_count, counter_count;
} gpulap_graph_summary;

/* Graphs are in order of registration, nodes in schedule order, and counters in the order in which
 * they were first seen. Each lasts as long as the summary. These return NULL past the end. */
GPULAP_API const gpulap_graph_summary *gpulap_summary_graph(const gpulap_summary *summary,
                                                            size_t index);
GPULAP_API const gpulap_node_summary *gpulap_graph_summary_node(const gpulap_graph_summary *graph,
                                                                size_t index);
GPULAP_API const gpulap_counter_summary *
gpulap_graph_summary_counter(const gpulap_graph_summary *graph, size_t index);

/* Identifies one encoding of a graph. Take it from gpulap_encoding. */
typedef struct gpulap_encoding_id {
    gpulap_observer observer;
    uint64_t number;
} gpulap_encoding_id;

/* A begin time is valid only if its duration is known. GPU and CPU times are on separate clocks. */
typedef struct gpulap_timing {
    gpulap_reason reason; /* GPULAP_MEASURED exactly when gpu_ns is a time. */
    bool skipped;
    int64_t gpu_begin_ns, gpu_ns, cpu_begin_ns, cpu_ns;
} gpulap_timing;

typedef struct gpulap_timings {
    bool pending;        /* The frame is not yet delivered, so no other field is valid. */
    gpulap_timing whole; /* First begin to last end. */
    /* The sum of the nodes' times. It is GPULAP_NO_TIME if a node that should have a time has none,
     * or if a reference frame left some nodes untimed. */
    int64_t sum_ns;
    gpulap_clock_offset clock;
    size_t node_count;
} gpulap_timings;

/* Returns a copy of one encoding's timings, which gpulap_free_timings frees. Reading them does not
 * change the statistics. Returns NULL when out of memory, or if the encoding is not one of this
 * observer's newest 16. */
GPULAP_API const gpulap_timings *gpulap_read_timings(gpulap_observer observer,
                                                     gpulap_encoding_id encoding);
/* Takes the node's index in the plan. Returns NULL past the end. */
GPULAP_API const gpulap_timing *gpulap_timings_node(const gpulap_timings *timings, size_t index);
GPULAP_API void gpulap_free_timings(const gpulap_timings *timings);

#ifdef __cplusplus
}
#endif
#endif
