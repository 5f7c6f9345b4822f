/* Totals by kernel, across all the passes that run it. */
#ifndef LAP_INSPECTOR_KERNELS_H
#define LAP_INSPECTOR_KERNELS_H

#include "timeline/frame.h"
#include "timeline/shader_tag.h"

/* A row that runs a kernel. */
typedef struct lap_kernel_use {
    uint64_t key; /* The kernel's. */
    const lap_entry *pipeline;
    uint32_t scope;
    bool alone; /* Otherwise the row runs others too, and its time is no kernel's. */
} lap_kernel_use;

/* Pipelines of one name are one kernel: a runtime builds "MatMul" anew for each shape. */
typedef struct lap_kernel {
    lap_name_text name;
    const lap_kernel_use *uses; /* The rows that run it alone, in the summary's order. */
    size_t use_count;
    uint64_t calls;
    double share, ns_per_frame; /* The sum of those rows' shares, and their mean time; or NaN. */
    bool estimate;
    bool partial; /* Some of its time is not counted: untimed, or in rows of several kernels. */
} lap_kernel;

/* Starts zeroed. */
typedef struct lap_kernels {
    LAP_ARRAY(lap_kernel) list; /* Costliest first. */
    LAP_ARRAY(lap_kernel_use) uses;
} lap_kernels;

/* The scopes have their shares, which are of frames this long on average. False when out of memory.
 */
bool lap_total_kernels(lap_kernels *kernels, const gpulap_summary *summary, double frame_ns,
                       const gpulap_allocator *allocator);

/* Whether it dispatches, and no rows within it tell its dispatches apart. */
bool lap_is_innermost_dispatcher(const gpulap_summary *summary, size_t scope);

#endif
