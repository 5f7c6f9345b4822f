/* A command graph: declare resources and nodes, compile once, and encode each frame. The graph
 * orders the nodes, opens their passes and shares scratch memory among them. The caller submits.
 *
 * Any thread may call these functions, one thread at a time for each graph, and none blocks. A
 * node's callbacks must not destroy their graph; its other calls refuse them. Descriptors, their
 * arrays and their names are copied, and zero selects each default. Names are UTF-8, of 1 to 255
 * bytes. A refused call changes nothing, and gives the cause in *error. If that is NULL, the cause
 * goes to the log and the findings of the profilers that the graph is encoded with. */
#ifndef GPULAP_GRAPH_H
#define GPULAP_GRAPH_H

#include "graph_nodes.h"
#include "inspector.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_graph_options {
    const char *id; /* Default "graph", or "graph 2" while that is alive, and so on. */
    gpulap_allocator allocator;
    /* Hears at once of nodes refused for an alias, and of refusals that no gpulap_error received.
     * Borrowed until the compile. */
    gpulap_inspector *inspector;
} gpulap_graph_options;

typedef struct gpulap_compile_options {
    bool cull;       /* Leaves out nodes that write only transients which nothing needs. */
    bool keep_order; /* Follows declaration order, even where another would take less memory. */
} gpulap_compile_options;

/* Binds an import for one encoding. Its objects are borrowed for the call. */
typedef struct gpulap_binding {
    gpulap_resource resource;
    WGPUBuffer buffer;
    WGPUTexture texture;
    /* Beside a texture, an optional view of all of it, which spares making one. For an external
     * texture, the binding itself: not the last encoding's, to which the graph kept a reference. */
    WGPUTextureView view;
} gpulap_binding;

/* For compute nodes that share a pass. Without in-pass stamps, timing them splits it. */
typedef enum gpulap_node_timing {
    GPULAP_NODES_AUTOMATIC, /* Always if that splits nothing, and otherwise in half the encodings.
                             */
    GPULAP_NODES_ALWAYS,
    GPULAP_NODES_NEVER
} gpulap_node_timing;

typedef struct gpulap_encode_options {
    void *parameters; /* Passed on to predicates and encode callbacks. */
    const gpulap_binding *bindings;
    size_t binding_count;
    uint64_t frame_number; /* With frame or external textures, it must rise at each encoding. */
    WGPUDevice device;     /* The encoder's, if it is to be checked: WebGPU cannot be asked. */
    bool separate_passes;  /* Gives each compute node a pass of its own. */
    bool refuse_stale_reads;
    bool time_cpu; /* Fills in the CPU times, at two clock reads a node, as being watched does. */
    gpulap_profiler *profiler; /* Times the nodes, and its inspector watches the graph. */
    gpulap_observer observer;  /* With a profiler, optional, and from its inspector. */
    gpulap_node_timing node_timing;
    uint32_t max_stamps; /* Nodes past this many go untimed, and say so. */
} gpulap_encode_options;

typedef enum gpulap_outcome {
    GPULAP_EXECUTED,
    GPULAP_SKIPPED,
    GPULAP_GPU_RESOLVED
} gpulap_outcome;

/* The library may append fields to the next three structs. */
typedef struct gpulap_encoded_node {
    const char *id;
    gpulap_kind kind;
    gpulap_outcome outcome;
    int64_t cpu_ns; /* GPULAP_NO_TIME if it was skipped or not timed. */
    bool timestamped;
} gpulap_encoded_node;

/* A node that ran, though every node that would have written its input was skipped. The writer is
 * the last of those. All three are indices into the plan. */
typedef struct gpulap_stale_read {
    uint32_t reader, writer, resource;
} gpulap_stale_read;

typedef struct gpulap_encoding {
    const gpulap_plan *plan;
    int64_t cpu_ns; /* Of recording the nodes, or GPULAP_NO_TIME. */
    uint32_t node_count, executed, skipped, compute_passes;
    uint32_t coalesced; /* Compute nodes that joined an open pass. */
    uint32_t stale_read_count;
    uint32_t timestamped;
    gpulap_encoding_id id; /* For gpulap_read_timings. Its number is 0 if it was not watched. */
} gpulap_encoding;

/* Use the calls below. The sizes let options grow between releases. */
GPULAP_API gpulap_graph *gpulap_graph_create_sized(WGPUDevice device,
                                                   const gpulap_graph_options *options, size_t size,
                                                   gpulap_error *error);
GPULAP_API gpulap_status gpulap_graph_compile_sized(gpulap_graph *graph,
                                                    const gpulap_compile_options *options,
                                                    size_t size, gpulap_error *error);
GPULAP_API gpulap_status gpulap_graph_encode_sized(gpulap_graph *graph, WGPUCommandEncoder encoder,
                                                   const gpulap_encode_options *options,
                                                   size_t size, gpulap_error *error);

/* For gpulap_graph_destroy to free, or NULL. It holds a reference to the device. Here and below,
 * options may be NULL. */
static inline gpulap_graph *
gpulap_graph_create(WGPUDevice device, const gpulap_graph_options *options, gpulap_error *error) {
    return gpulap_graph_create_sized(device, options, sizeof *options, error);
}

/* Orders the nodes, makes the transients and calls each node's compile callback. Success closes the
 * graph to declarations. Failure frees all that it made, and leaves the graph open to repair. */
static inline gpulap_status gpulap_graph_compile(gpulap_graph *graph,
                                                 const gpulap_compile_options *options,
                                                 gpulap_error *error) {
    return gpulap_graph_compile_sized(graph, options, sizeof *options, error);
}

/* Records the nodes on an encoder that has no pass open, and leaves none open. Allocates nothing.
 * GPULAP_ERROR_CALLBACK means that a part was recorded, so the encoder must not be submitted. Every
 * other failure comes before anything is recorded. */
static inline gpulap_status gpulap_graph_encode(gpulap_graph *graph, WGPUCommandEncoder encoder,
                                                const gpulap_encode_options *options,
                                                gpulap_error *error) {
    return gpulap_graph_encode_sized(graph, encoder, options, sizeof *options, error);
}

/* Lasts as long as the graph. NULL until it is compiled. */
GPULAP_API const gpulap_plan *gpulap_graph_plan(const gpulap_graph *graph);

/* What the latest encoding did, until the next. NULL if there was none, or if it failed. */
GPULAP_API const gpulap_encoding *gpulap_graph_encoding(const gpulap_graph *graph);
/* Nodes have the plan's indices, and skipped ones are listed too. NULL past the end. */
GPULAP_API const gpulap_encoded_node *gpulap_encoding_node(const gpulap_encoding *encoding,
                                                           size_t index);
GPULAP_API const gpulap_stale_read *gpulap_encoding_stale_read(const gpulap_encoding *encoding,
                                                               size_t index);

/* Passes on what a device-lost callback heard, so that encodings are refused from now on. Safe
 * inside any callback, and on any thread. */
GPULAP_API void gpulap_graph_lose_device(gpulap_graph *graph);

/* Calls the nodes' destroy callbacks, last first. Work already encoded may still be submitted. NULL
 * is ignored. */
GPULAP_API void gpulap_graph_destroy(gpulap_graph *graph);

#ifdef __cplusplus
}
#endif
#endif
