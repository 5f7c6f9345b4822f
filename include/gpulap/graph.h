/* A command graph: declare resources and nodes, compile once, and encode in each frame. The graph
 * orders the nodes, opens their passes and shares scratch memory among them. You submit the
 * encoder.
 *
 * Any thread may call these functions, but use each graph from one thread at a time. No call
 * blocks. A node's callbacks must not destroy their graph, and the graph refuses their other calls
 * to it. Descriptors, their arrays and their names are copied, and zero selects each default. Names
 * are UTF-8, of 1 to 255 bytes. A refused call changes nothing, and gives the cause in *error. If
 * error is NULL, the cause goes to the log and the findings of the profilers that the graph is
 * encoded with. */
#ifndef GPULAP_GRAPH_H
#define GPULAP_GRAPH_H

#include "graph_nodes.h"
#include "inspector.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_graph_options {
    const char *id; /* Default "graph", or "graph 2" if that is in use, and so on. */
    gpulap_allocator allocator;
    /* Is told at once when a node is refused for aliasing, or when a call with a NULL error is
     * refused. It is borrowed until the graph is compiled. */
    gpulap_inspector *inspector;
} gpulap_graph_options;

typedef struct gpulap_compile_options {
    bool cull;       /* Leaves out nodes that write only transients that nothing needs. */
    bool keep_order; /* Follows declaration order, even where another would take less memory. */
} gpulap_compile_options;

/* Binds an import for one encoding. Its objects are borrowed for the call. */
typedef struct gpulap_binding {
    gpulap_resource resource;
    WGPUBuffer buffer;
    WGPUTexture texture;
    /* For a texture, this is an optional view of all of it, which saves the graph from creating
     * one. For an external texture, this is the binding itself, and must differ from the previous
     * encoding's view. */
    WGPUTextureView view;
} gpulap_binding;

/* Whether to time compute nodes that share a pass. Without in-pass timestamps, timing them splits
 * the pass. */
typedef enum gpulap_node_timing {
    /* Times them in every encoding if no pass has to be split, and otherwise in half the
     * encodings. */
    GPULAP_NODES_AUTOMATIC,
    GPULAP_NODES_ALWAYS,
    GPULAP_NODES_NEVER
} gpulap_node_timing;

typedef struct gpulap_encode_options {
    void *parameters; /* Passed on to predicates and encode callbacks. */
    const gpulap_binding *bindings;
    size_t binding_count;
    uint64_t frame_number; /* With frame or external textures, it must rise at each encoding. */
    WGPUDevice device;     /* The encoder's device, if you want it checked against the graph's. */
    bool separate_passes;  /* Gives each compute node a pass of its own. */
    bool refuse_stale_reads;
    /* Fills in the CPU times even if no inspector is watching, at two clock reads per node. */
    bool time_cpu;
    gpulap_profiler *profiler; /* Times the nodes, and its inspector watches the graph. */
    /* Optional. With a profiler, it must come from that profiler's inspector. */
    gpulap_observer observer;
    gpulap_node_timing node_timing;
    uint32_t max_stamps; /* The most timestamps to use. Further nodes are untimed, with a reason. */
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

/* A node that ran although every node that writes its input was skipped. The writer is the last of
 * those skipped nodes. All three fields are indices into the plan. */
typedef struct gpulap_stale_read {
    uint32_t reader, writer, resource;
} gpulap_stale_read;

typedef struct gpulap_encoding {
    const gpulap_plan *plan;
    int64_t cpu_ns; /* The time to record the nodes, or GPULAP_NO_TIME. */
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

/* Returns a graph, which gpulap_graph_destroy frees, or NULL. It holds a reference to the device.
 * Here and below, options may be NULL. */
static inline gpulap_graph *
gpulap_graph_create(WGPUDevice device, const gpulap_graph_options *options, gpulap_error *error) {
    return gpulap_graph_create_sized(device, options, sizeof *options, error);
}

/* Orders the nodes, creates the transients and calls each node's compile callback. After a success,
 * nothing more can be declared. A failure frees all that the call created, so that you can repair
 * the graph and compile it again. */
static inline gpulap_status gpulap_graph_compile(gpulap_graph *graph,
                                                 const gpulap_compile_options *options,
                                                 gpulap_error *error) {
    return gpulap_graph_compile_sized(graph, options, sizeof *options, error);
}

/* Records the nodes on an encoder that has no pass open, and leaves no pass open. It allocates
 * nothing. After GPULAP_ERROR_CALLBACK, only some of the nodes were recorded, so do not submit the
 * encoder. After any other failure, nothing was recorded. */
static inline gpulap_status gpulap_graph_encode(gpulap_graph *graph, WGPUCommandEncoder encoder,
                                                const gpulap_encode_options *options,
                                                gpulap_error *error) {
    return gpulap_graph_encode_sized(graph, encoder, options, sizeof *options, error);
}

/* Lasts as long as the graph. NULL until it is compiled. */
GPULAP_API const gpulap_plan *gpulap_graph_plan(const gpulap_graph *graph);

/* Returns what the latest encoding did, which is valid until the next encoding. Returns NULL if
 * there was none, or if it failed. */
GPULAP_API const gpulap_encoding *gpulap_graph_encoding(const gpulap_graph *graph);
/* Nodes have the plan's indices, and skipped ones are listed too. NULL past the end. */
GPULAP_API const gpulap_encoded_node *gpulap_encoding_node(const gpulap_encoding *encoding,
                                                           size_t index);
GPULAP_API const gpulap_stale_read *gpulap_encoding_stale_read(const gpulap_encoding *encoding,
                                                               size_t index);

/* Tells the graph that the device is lost, so that it refuses further encodings. It is safe inside
 * any callback, and on any thread. */
GPULAP_API void gpulap_graph_lose_device(gpulap_graph *graph);

/* Calls the nodes' destroy callbacks, last first. Work already encoded may still be submitted. NULL
 * is ignored. */
GPULAP_API void gpulap_graph_destroy(gpulap_graph *graph);

#ifdef __cplusplus
}
#endif
#endif
