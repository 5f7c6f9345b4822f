/* A graph's state, shared by the files that use WebGPU. Arrays here run parallel to the model's. */
#ifndef LAP_GRAPH_GRAPH_H
#define LAP_GRAPH_GRAPH_H

#include "base/forks.h"
#include "base/texels.h"
#include "graph/default_ids.h"
#include "graph/planner.h"
#include "graph/refusals.h"
#include "library/linked.h"
#include "timeline/workload.h"

#include <gpulap/graph.h>

enum {
    LAP_MAX_COLORS = 8,
    LAP_BINDING_ALIGNMENT = 256
};

typedef struct lap_shape {
    WGPUTextureFormat format;
    WGPUTextureViewDimension dimension;
    uint32_t width, height, layers, mips, samples;
} lap_shape;

typedef struct lap_storage {
    lap_usage usage;
    void *standing; /* The default binding or a transient's allocation: a buffer or a texture. */
    void *bound;    /* The same, but for an encoding's own bindings. A view, if external. */
    uint32_t shape; /* An index, for a texture. */
    bool rebound;   /* By the encoding in progress. */
    bool written;   /* By some scheduled node. Only known for imports. */
    WGPUTextureView view; /* Given with the binding. An external texture's is a reference. */
} lap_storage;

typedef struct lap_texture_view {
    WGPUTextureView standing, passing; /* Each is made when first asked for. */
    WGPUTextureViewDimension dimension;
    WGPUTextureAspect aspect;
} lap_texture_view;

typedef struct lap_attachments {
    uint32_t color_count;
    gpulap_color_attachment colors[LAP_MAX_COLORS];
    gpulap_depth_attachment depth;
} lap_attachments;

/* The parts of a node's behavior that many nodes lack. */
typedef struct lap_node_extras {
    bool (*compile)(gpulap_node_context *);
    void (*destroy)(void *, void *);
    bool (*predicate)(void *, void *);
    uint64_t indirect_offset; /* From the start of the buffer. */
    uint32_t indirect_resource;
} lap_node_extras;

typedef struct lap_behavior {
    bool (*encode)(gpulap_node_context *);
    void *user, *state;
    uint32_t extras;      /* An index, or LAP_NONE. */
    uint32_t attachments; /* An index, for a render node. */
} lap_behavior;

/* All that compiling makes, including the room that encoding needs. */
typedef struct lap_compiled {
    lap_plan *plan;
    lap_doubtful_uses doubts;
    void **allocations;
    uint32_t nodes_compiled;
    uint32_t *imports, import_count;
    uint32_t *objects; /* Hashes the bound objects: a slot is 0 or one more than a resource. */
    size_t object_slots;
    bool has_frames, finished;
    uint32_t *passing_views, passing_count;
    bool *writes_made; /* For each doubtful write: it, or one before it, runs in this encoding. */
    gpulap_stale_read *stale_reads;
    gpulap_encoded_node *encoded;
} lap_compiled;

struct gpulap_graph {
    gpulap_encoding encoding; /* First, so that it leads back here. Valid if it has a plan. */
    lap_model model;
    WGPUDevice device;
    WGPULimits limits;
    uint32_t generation;
    uint32_t number;
    _Atomic bool lost;
    bool busy; /* Callbacks are being called. */
    LAP_ARRAY(lap_storage) storage;
    LAP_ARRAY(lap_shape) shapes;
    LAP_ARRAY(lap_texture_view) views; /* They end with the last view of a texture. */
    LAP_ARRAY(lap_behavior) behaviors;
    LAP_ARRAY(lap_node_extras) extras;
    LAP_ARRAY(lap_attachments) attachments;
    lap_compiled compiled;
    bool has_frame_number;
    uint64_t frame_number;
    gpulap_inspector *inspector; /* From the options, until the compile. */
    lap_refusals refusals;
    bool encoded_before;
    uint64_t default_id; /* The number in its id, or 0 if it was given one. */
    uint64_t random;     /* Picks the encodings whose passes are split. */
};

static inline gpulap_status lap_status(bool fine, const gpulap_error *error) {
    return fine ? GPULAP_OK : error->status;
}

bool lap_check_idle(const gpulap_graph *graph, gpulap_error *error);
bool lap_check_open(const gpulap_graph *graph, gpulap_error *error);
/* Checks that the graph is open, and copies the descriptor. */
bool lap_take_descriptor(const gpulap_graph *graph, void *ours, size_t our_size, const void *theirs,
                         size_t their_size, gpulap_error *error);

static inline bool lap_is_given(gpulap_resource handle) {
    return handle.graph || handle.index;
}

/* NULL unless the handle is this graph's. */
static inline const lap_resource_view *lap_view_of(const gpulap_graph *graph,
                                                   gpulap_resource handle) {
    return handle.graph == graph->number && handle.index < graph->model.views.count
               ? &graph->model.views.items[handle.index]
               : NULL;
}

static inline const lap_resource *lap_resource_of(const gpulap_graph *graph,
                                                  const lap_resource_view *view) {
    return &graph->model.resources.items[view->resource];
}

/* The resource must be a texture. An external texture's shape is all zeros. */
static inline const lap_shape *lap_shape_of(const gpulap_graph *graph, uint32_t resource) {
    return &graph->shapes.items[graph->storage.items[resource].shape];
}

static inline const lap_node_extras *lap_extras_of(const gpulap_graph *graph,
                                                   const lap_behavior *behavior) {
    static const lap_node_extras none;
    return behavior->extras == LAP_NONE ? &none : &graph->extras.items[behavior->extras];
}

/* Says what is wrong with a handle that lap_view_of refused. */
static inline const char *lap_bad_handle(gpulap_resource handle) {
    return lap_is_given(handle) ? "a handle of another graph" : "an empty handle";
}

/* The whole of a resource of this kind, or NULL. */
const lap_resource_view *lap_parent_view(const gpulap_graph *graph, gpulap_resource handle,
                                         gpulap_resource_kind kind, gpulap_error *error);
/* Fails if a resource has the id already. */
bool lap_take_resource_id(gpulap_graph *graph, const char *text, uint32_t *id, gpulap_error *error);
/* These two return an empty handle on failure. A buffer has NULL for `texture` and `shape`. */
gpulap_resource lap_add_view(gpulap_graph *graph, lap_resource_view view,
                             const lap_texture_view *texture, gpulap_error *error);
gpulap_resource lap_add_resource(gpulap_graph *graph, lap_resource resource, lap_storage storage,
                                 const lap_shape *shape, lap_resource_view whole,
                                 gpulap_error *error);

/* Whether an object can stand for a declared resource. */
bool lap_check_buffer(const char *id, uint64_t size, WGPUBufferUsage usage, WGPUBuffer buffer,
                      gpulap_error *error);
bool lap_check_texture(const char *id, const lap_shape *shape, WGPUTextureUsage usage,
                       WGPUTexture texture, gpulap_error *error);
lap_texture_shape lap_texels_of(const lap_shape *shape);
WGPUTextureDimension lap_texture_dimension(WGPUTextureViewDimension dimension);

/* A node on its way into the graph. Its uses lie just past the end of the model's. */
typedef struct lap_draft {
    gpulap_graph *graph;
    const gpulap_node_descriptor *given;
    lap_node node;
    lap_behavior behavior;
    lap_node_extras extras;
    gpulap_error *error;
} lap_draft;

bool lap_draft_use(lap_draft *draft, gpulap_resource handle, gpulap_access access);
bool lap_check_aliases(const lap_draft *draft);
bool lap_draft_attachments(lap_draft *draft, lap_attachments *attachments);

/* Makes the plan's buffers and textures, and stands them in for the transients. */
bool lap_make_allocations(gpulap_graph *graph, gpulap_error *error);
/* Undoes a compile, whole or partial. */
void lap_uncompile(gpulap_graph *graph);

/* Applies and checks an encoding's bindings. Whatever the result, lap_unbind follows. */
bool lap_bind(gpulap_graph *graph, const gpulap_encode_options *options, gpulap_error *error);
/* Uses up the frame number and the external bindings, once recording is sure to start. */
void lap_commit_frame(gpulap_graph *graph, const gpulap_encode_options *options);
void lap_unbind(gpulap_graph *graph);
/* Of the texture now bound; NULL if there is none. */
WGPUTextureView lap_bound_view(gpulap_graph *graph, uint32_t view);

/* Asks the predicates, fills in the outcomes and their counts, and lists the stale reads. */
bool lap_decide_outcomes(gpulap_graph *graph, const gpulap_encode_options *options,
                         gpulap_error *error);

/* One call of a node's callback. */
typedef struct lap_node_call {
    gpulap_node_context context;
    gpulap_graph *graph;
    const gpulap_plan_node *node;
    uint32_t dispatches;     /* Under a GPU condition. */
    lap_workload dispatched; /* Through gpulap_node_dispatch, if there is a profiler. */
    bool failed;
    gpulap_error *error;
} lap_node_call;

/* Returns what the callback did, or true if there is none. If it failed or broke a rule, `failed`
 * and the error say so. */
bool lap_call_node(lap_node_call *call, const gpulap_plan_node *node, bool compiling);

#endif
