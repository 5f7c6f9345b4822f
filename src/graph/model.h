/* A graph as it was declared, without anything of WebGPU's: all that the planner needs. */
#ifndef LAP_GRAPH_MODEL_H
#define LAP_GRAPH_MODEL_H

#include "base/error.h"
#include "base/memory.h"
#include "plan/plan.h"

#include <gpulap/plan.h>

#define LAP_NONE GPULAP_NO_INDEX

/* Fills in the error, and is false. */
#define LAP_REFUSE(error, status, ...) (lap_fail(error, GPULAP_ERROR_##status, __VA_ARGS__), false)
#define LAP_NO_MEMORY(error) LAP_REFUSE(error, MEMORY, "out of memory")

enum {
    LAP_MAX_ID_BYTES = 255,
    LAP_MAX_NODE_USES = 1024
};

/* Any name in a graph, and what it stands for in each namespace, or LAP_NONE. */
typedef struct lap_id {
    uint32_t text, hash;
    uint32_t node, resource;
} lap_id;

/* A part of a resource. A buffer has one aspect, mip and layer, and a texture one byte. */
typedef struct lap_resource_view {
    uint64_t begin, end;
    uint32_t resource;
    uint32_t first_layer, end_layer;
    uint8_t first_mip, end_mip, first_aspect, end_aspect;
} lap_resource_view;

typedef struct lap_resource {
    uint64_t bytes;
    uint32_t id, whole_view;
    uint32_t family; /* Transients of one family can share an allocation. 0: ordinary buffers. */
    uint8_t kind;    /* A gpulap_resource_kind. */
    uint8_t origin;  /* A gpulap_origin. */
    bool persistent;
} lap_resource;

typedef struct lap_use {
    uint32_t view, resource;
    uint8_t access; /* A gpulap_access. */
    bool reads, writes;
} lap_use;

typedef struct lap_node {
    uint32_t id, group, condition_id, publishes; /* The last three may be LAP_NONE. */
    uint32_t first_use, use_count, first_after, after_count;
    uint32_t estimate; /* An index, or LAP_NONE if it was given no workload. */
    uint8_t kind;      /* A gpulap_kind. */
    uint8_t condition; /* A gpulap_condition_kind. */
    bool keep;
} lap_node;

/* Much of a large graph's time goes to page faults on these arrays. So their items are small, and
 * what many items lack is kept apart. */
typedef struct lap_model {
    gpulap_allocator allocator;
    uint32_t id;
    LAP_ARRAY(char) text;
    LAP_ARRAY(lap_id) ids;
    uint32_t *id_table; /* Hashed; each slot is empty or one more than an index into ids. */
    size_t id_slots;
    LAP_ARRAY(lap_resource) resources;
    LAP_ARRAY(lap_resource_view) views;
    LAP_ARRAY(lap_node) nodes;
    LAP_ARRAY(lap_use) uses;
    LAP_ARRAY(uint32_t) afters; /* Ids. */
    LAP_ARRAY(gpulap_workload) estimates;
} lap_model;

void lap_model_free(lap_model *model);

/* Finds or adds a name. `what` is for the error, such as "a node's id". */
bool lap_take_id(lap_model *model, const char *text, const char *what, uint32_t *id,
                 gpulap_error *error);
/* A number above 0, the same for the same description. */
bool lap_take_family(lap_model *model, const char *description, uint32_t *family,
                     gpulap_error *error);
/* NULL if the graph has never seen the name. */
lap_id *lap_find_id(const lap_model *model, const char *text);

/* Lasts until the next name is added. */
static inline const char *lap_id_text(const lap_model *model, uint32_t id) {
    return model->text.items + model->ids.items[id].text;
}

static inline const char *lap_node_id(const lap_model *model, uint32_t node) {
    return lap_id_text(model, model->nodes.items[node].id);
}

static inline const char *lap_resource_id(const lap_model *model, uint32_t resource) {
    return lap_id_text(model, model->resources.items[resource].id);
}

static inline const lap_use *lap_use_of(const lap_model *model, const lap_node *node,
                                        uint32_t index) {
    return &model->uses.items[node->first_use + index];
}

bool lap_views_overlap(const lap_resource_view *a, const lap_resource_view *b);
bool lap_view_contains(const lap_resource_view *outer, const lap_resource_view *inner);

typedef struct lap_view_words {
    char text[LAP_MAX_ID_BYTES + 96];
} lap_view_words;

/* Such as "bytes 0 to 64 of 'x'". */
lap_view_words lap_describe_view(const lap_model *model, const lap_resource_view *view);

#endif
