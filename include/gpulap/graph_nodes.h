/* Declaring a command graph's nodes, and what their callbacks may ask for. gpulap/graph.h has the
 * shared rules. */
#ifndef GPULAP_GRAPH_NODES_H
#define GPULAP_GRAPH_NODES_H

#include "graph_resources.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a callback is given. It lasts for the call, and its objects are borrowed. */
typedef struct gpulap_node_context {
    const char *id;
    void *user;  /* From the node's descriptor. */
    void *state; /* Whatever the compile callback left here. */
    WGPUDevice device;

    /* The remaining fields are NULL while compiling. */
    void *parameters; /* From the encode options. */
    gpulap_profiler *profiler;
    WGPUCommandEncoder encoder;     /* Only a copy node may record on it. */
    WGPUComputePassEncoder compute; /* A compute node's pass, which other nodes may share. */
    WGPURenderPassEncoder render;   /* A render node's pass. */
} gpulap_node_context;

typedef struct gpulap_use {
    gpulap_resource resource;
    gpulap_access access;
} gpulap_use;

/* An id, and either a predicate or a buffer. All zeros is no condition. */
typedef struct gpulap_condition {
    const char *id;
    /* Returning false skips the node. All predicates are called before anything is recorded. */
    bool (*predicate)(void *user, void *parameters);
    /* Makes a compute node's dispatch indirect. The node must call gpulap_node_dispatch exactly
     * once. The workgroup counts come from the 12 bytes at `offset` in this buffer or view. The
     * offset must be a multiple of 4. */
    gpulap_resource buffer;
    uint64_t offset;
} gpulap_condition;

/* Attachments are cleared and stored by default. */
typedef struct gpulap_color_attachment {
    gpulap_resource view;
    gpulap_resource resolve; /* Optional. */
    WGPULoadOp load;
    WGPUStoreOp store;
    WGPUColor clear;
} gpulap_color_attachment;

typedef struct gpulap_depth_attachment {
    gpulap_resource view;
    WGPULoadOp load; /* These three hold for depth and stencil alike. */
    WGPUStoreOp store;
    bool read_only;
    float clear_depth;
    uint32_t clear_stencil;
} gpulap_depth_attachment;

typedef struct gpulap_node_descriptor {
    const char *id;
    gpulap_kind kind; /* Compute (the default), render or copy. */
    const gpulap_use *uses;
    size_t use_count;
    const char *const *after; /* Ids of nodes that must run first. They may be declared later. */
    size_t after_count;

    /* Each is optional. Returning false fails the compile or the encoding. */
    bool (*compile)(gpulap_node_context *node); /* Transients and default bindings exist by now. */
    bool (*encode)(gpulap_node_context *node);
    /* Undoes this node's compile callback, when the graph is destroyed or a later node fails to
     * compile. */
    void (*destroy)(void *user, void *state);
    void *user;

    const gpulap_color_attachment *colors; /* A render node needs a colour or a depth attachment. */
    size_t color_count;
    gpulap_depth_attachment depth;

    gpulap_condition condition;
    const char *group; /* A label for reports. */
    gpulap_workload workload;
    /* Names a result that is complete after this node. Such a node cannot have a condition, and is
     * never culled. */
    const char *publishes;
    bool keep; /* Never culled. */
} gpulap_node_descriptor;

/* Use gpulap_graph_add_node. */
GPULAP_API gpulap_status gpulap_graph_add_node_sized(gpulap_graph *graph,
                                                     const gpulap_node_descriptor *node,
                                                     size_t size, gpulap_error *error);

/* Adds a node. It sees the writes of the nodes that were declared before it. */
static inline gpulap_status gpulap_graph_add_node(gpulap_graph *graph,
                                                  const gpulap_node_descriptor *node,
                                                  gpulap_error *error) {
    return gpulap_graph_add_node_sized(graph, node, sizeof *node, error);
}

/* For repairing a graph that did not compile. */
GPULAP_API gpulap_status gpulap_graph_remove_node(gpulap_graph *graph, const char *id,
                                                  gpulap_error *error);
GPULAP_API gpulap_status gpulap_graph_remove_dependency(gpulap_graph *graph, const char *id,
                                                        const char *after, gpulap_error *error);

/* The bytes that a handle stands for. The buffer itself may be larger. */
typedef struct gpulap_buffer_range {
    WGPUBuffer buffer;
    uint64_t offset, size;
} gpulap_buffer_range;

/* Call these from a node's callbacks. Each returns the object that is now bound, borrowed. The
 * object of a transient or a default binding lasts until the graph is destroyed, and any other
 * lasts until the encoding ends. While compiling, an import without a default binding is NULL. If
 * you ask for a resource that the node did not declare, you still get its object, but the compile
 * or encoding fails when the callback returns. */
GPULAP_API gpulap_buffer_range gpulap_node_buffer(gpulap_node_context *node,
                                                  gpulap_resource resource);
GPULAP_API WGPUTexture gpulap_node_texture(gpulap_node_context *node, gpulap_resource resource);
GPULAP_API WGPUTextureView gpulap_node_view(gpulap_node_context *node, gpulap_resource resource);
/* A buffer view is bound from the multiple of 256 bytes at or below its offset. */
GPULAP_API WGPUBindGroupEntry gpulap_node_binding(gpulap_node_context *node, uint32_t binding,
                                                  gpulap_resource resource);

/* Replaces wgpuComputePassEncoderDispatchWorkgroups. Under a GPU condition, it dispatches
 * indirectly and ignores the counts given here. Reports count the dispatches that go through this
 * call, so a node that uses it must use it for all of its dispatches. */
GPULAP_API void gpulap_node_dispatch(gpulap_node_context *node, uint32_t x, uint32_t y, uint32_t z);

#ifdef __cplusplus
}
#endif
#endif
