/* The result of compiling a command graph: its order, lifetimes and memory. A plan never changes,
 * so any thread may read it, and no call blocks. The library owns these structs and may append
 * fields to the plan and to its nodes, resources and allocations, so reach those through the
 * functions here. They refer to one another by index. */
#ifndef GPULAP_PLAN_H
#define GPULAP_PLAN_H

#include "frame.h"

#define GPULAP_NO_INDEX UINT32_MAX

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gpulap_origin {
    GPULAP_TRANSIENT, /* The graph's scratch. Its contents do not last between encodings. */
    GPULAP_IMPORTED,  /* The program's own. An encoding may replace its default binding. */
    GPULAP_FRAME,     /* A swapchain texture, bound anew for each encoding. */
    GPULAP_EXTERNAL   /* A view of a video frame, bound anew for each encoding. */
} gpulap_origin;

typedef enum gpulap_resource_kind {
    GPULAP_BUFFER,
    GPULAP_TEXTURE
} gpulap_resource_kind;

typedef enum gpulap_access {
    GPULAP_STORAGE_READ,
    GPULAP_STORAGE_WRITE, /* The node does not depend on what was there. */
    GPULAP_STORAGE_READ_WRITE,
    GPULAP_COPY_SOURCE,
    GPULAP_COPY_DESTINATION,
    GPULAP_UNIFORM, /* These four are for buffers. */
    GPULAP_INDIRECT,
    GPULAP_VERTEX,
    GPULAP_INDEX,
    GPULAP_SAMPLED,           /* For textures. */
    GPULAP_ATTACHMENT_LOADED, /* The graph declares these four from a render node's attachments. */
    GPULAP_ATTACHMENT_CLEARED,
    GPULAP_ATTACHMENT_READ_ONLY,
    GPULAP_RESOLVE_TARGET
} gpulap_access;

typedef enum gpulap_condition_kind {
    GPULAP_ALWAYS,
    GPULAP_CPU_CONDITION,
    GPULAP_GPU_CONDITION
} gpulap_condition_kind;

/* The program's own estimate of one encoding's work. No field may be negative, and zero means
 * unknown. */
typedef struct gpulap_workload {
    int64_t commands, workgroups, invocations, bytes_read, bytes_written;
} gpulap_workload;

typedef struct gpulap_plan_use {
    uint32_t resource;
    gpulap_access access;
} gpulap_plan_use;

typedef enum gpulap_edge_kind {
    GPULAP_READ_AFTER_WRITE,
    GPULAP_WRITE_AFTER_WRITE,
    GPULAP_WRITE_AFTER_READ,
    GPULAP_DEPENDENCY
} gpulap_edge_kind;

/* Why a node follows another. A pair of nodes has one edge, however many reasons there are. */
typedef struct gpulap_plan_edge {
    uint32_t from;
    uint32_t resource; /* GPULAP_NO_INDEX for a dependency. */
    gpulap_edge_kind kind;
} gpulap_plan_edge;

typedef struct gpulap_plan_node {
    const char *id;
    const char *group, *condition_id, *publishes; /* Each may be NULL. */
    gpulap_kind kind;                             /* Compute, render or copy. */
    gpulap_condition_kind condition;
    uint32_t declared; /* Its place in declaration order. */
    bool culled;
    gpulap_workload workload;
    uint32_t use_count, edge_count;
    const gpulap_plan_use *uses;
    const gpulap_plan_edge *edges; /* Into this node. */
} gpulap_plan_node;

/* Why a transient needed a new allocation. */
typedef enum gpulap_obstacle {
    GPULAP_NO_OBSTACLE, /* It needed none, or there was none of its kind to share. */
    GPULAP_LIFETIMES_OVERLAP,
    GPULAP_TEXTURES_DIFFER, /* In format, dimension, extent, mips or samples. */
    GPULAP_USAGES_DIFFER    /* A mappable buffer shares only with one of the same usage. */
} gpulap_obstacle;

typedef struct gpulap_plan_resource {
    const char *id;
    gpulap_resource_kind kind;
    gpulap_origin origin;
    uint64_t bytes;               /* Of all mips, layers and samples, unpadded. 0 if external. */
    uint32_t first_use, last_use; /* Nodes, or GPULAP_NO_INDEX if no scheduled node uses it. */
    uint32_t allocation;          /* GPULAP_NO_INDEX unless it is a transient in use. */
    gpulap_obstacle obstacle;
    uint32_t blocker; /* The transient that it overlaps or differs from, or GPULAP_NO_INDEX. */
} gpulap_plan_resource;

/* One WebGPU buffer or texture, which transients take turns to use. */
typedef struct gpulap_plan_allocation {
    gpulap_resource_kind kind;
    uint32_t owner; /* The transient that it was made for. */
    uint32_t transient_count;
    uint64_t bytes;
} gpulap_plan_allocation;

typedef struct gpulap_plan_memory {
    uint32_t imported_count, logical_count, unused_count, physical_count;
    uint64_t imported_bytes; /* Frame textures included. */
    /* Of all transients, including unused ones, as if they shared no memory. */
    uint64_t logical_bytes;
    uint64_t unused_bytes;      /* Of the transients that no scheduled node uses. */
    uint64_t physical_bytes;    /* Of the allocations. */
    uint64_t lower_bound_bytes; /* No placement for this order can take less. */
    double reuse;               /* The fraction of used transient bytes that sharing saved. */
} gpulap_plan_memory;

typedef struct gpulap_plan {
    const char *id;
    uint64_t number;    /* From 1, and different for each compile in this process. */
    int64_t compile_ns; /* Includes creating the allocations and calling the nodes. */
    uint32_t node_count, scheduled_count, resource_count, allocation_count;
    gpulap_plan_memory buffers, textures, total;
    gpulap_workload workload; /* Summed over the scheduled nodes. */
} gpulap_plan;

/* Nodes come in schedule order, and after those the culled ones. Resources come in declaration
 * order. Each lasts as long as the plan. NULL past the end. */
GPULAP_API const gpulap_plan_node *gpulap_plan_node_at(const gpulap_plan *plan, size_t index);
GPULAP_API const gpulap_plan_resource *gpulap_plan_resource_at(const gpulap_plan *plan,
                                                               size_t index);
GPULAP_API const gpulap_plan_allocation *gpulap_plan_allocation_at(const gpulap_plan *plan,
                                                                   size_t index);

GPULAP_API bool gpulap_access_reads(gpulap_access access);
GPULAP_API bool gpulap_access_writes(gpulap_access access);
/* A static description, such as "storage read". */
GPULAP_API const char *gpulap_access_text(gpulap_access access);

#ifdef __cplusplus
}
#endif
#endif
