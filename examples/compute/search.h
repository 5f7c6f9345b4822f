/* A graph that answers a query: filter, scan, compact and histogram. */
#ifndef COMPUTE_SEARCH_H
#define COMPUTE_SEARCH_H

#include "device.h"
#include "query.h"

#include <gpulap/graph.h>

/* In the order of search.wgsl's bindings, but for the last. */
typedef enum buffer_id {
    QUERY,
    RECORDS,
    ANSWER,
    FLAGS,
    RANKS,
    BLOCKS,
    WORKGROUPS,
    KEPT,
    READBACK,
    BUFFER_COUNT
} buffer_id;

typedef struct search {
    gpulap_graph *graph;
    gpulap_resource buffers[BUFFER_COUNT];
    WGPUBuffer inputs[RECORDS + 1];
    WGPUShaderModule shader;
} search;

/* *job must not move afterwards. Either way the caller releases it. */
bool search_create(search *job, const example_device *gpu, const record *records, query asked,
                   gpulap_error *error);

/* The answer is copied into `readback` if `wanted`. Otherwise that buffer is left alone. */
bool search_encode(search *job, WGPUCommandEncoder encoder, gpulap_profiler *profiler,
                   WGPUBuffer readback, bool wanted, gpulap_error *error);

void search_release(search *job);

#endif
