/* The Pacer cuts heavy work into slices, each a submit short enough to let other programs use the
 * GPU in between. It learns how much work fits in a slice. docs/reference/pacing.md has the rules.
 *
 * Use a pacer from one thread at a time, and never from its own callbacks or its profiler's. Labels
 * are copied. Nothing here needs WebGPU. */
#ifndef GPULAP_PACER_H
#define GPULAP_PACER_H

#include "pace.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_pacer gpulap_pacer;

/* Zero selects each default. */
typedef struct gpulap_pacer_options {
    int64_t target_ns; /* GPU time for each slice, from 2 to 6 ms. Default 3.5 ms. */
    /* If a slice takes longer than this, the next ones shrink at once. From the target to 100 ms.
     * Default 6 ms. */
    int64_t ceiling_ns;

    /* Both are borrowed, and one that is destroyed between runs counts as NULL. The profiler times
     * each slice as one frame, which the pacer ends. The pace is told of each slice's work, and may
     * take a turn. The pacer uses the pace's clock. */
    gpulap_profiler *profiler;
    gpulap_pace *pace;
    gpulap_allocator allocator;
} gpulap_pacer_options;

/* The library owns this, and may append fields. It lasts for the callback. */
typedef struct gpulap_slice {
    uint64_t number;       /* From 0 in each run. */
    uint32_t first, count; /* Rows or dispatches. */
    uint32_t x, width;     /* Columns, if the work has a width. */
} gpulap_slice;

/* Zero selects each default. */
typedef struct gpulap_heavy_work {
    const char *label;   /* The learned slice size is kept under this label. */
    uint32_t total;      /* Rows or dispatches; at least 1. */
    uint32_t width;      /* Columns. */
    uint32_t tile_width; /* Cuts each band of rows into tiles, left to right. */
    uint32_t step;       /* Sizes are multiples of this, such as a workgroup's height. */
    uint32_t max_size;
    uint32_t fixed_size; /* Uses this size for every slice, and learns nothing. */

    /* Encodes and submits a slice. To end the run, submit nothing and return false. */
    bool (*submit)(void *user, const gpulap_slice *slice);
    /* Blocks until that slice is done, and returns its GPU time or GPULAP_NO_TIME. If you give
     * neither this nor a profiler, submit must block until its slice is done. */
    int64_t (*wait)(void *user, const gpulap_slice *slice);
    /* Optional. Receives a slice's time once the next slice is submitted, and may take a turn. The
     * time is GPULAP_NO_TIME if it should not be reported as work. */
    void (*on_slice)(void *user, const gpulap_slice *slice, int64_t work_ns);
    void *user;
} gpulap_heavy_work;

/* Statistics of a label's last run. The library owns this, and may append fields. */
typedef struct gpulap_pacer_stats {
    uint32_t size; /* The slice size that the next run starts with. */
    uint64_t slices;
    /* The slices that were reported as work. Percentiles use nearest rank, and each time is
     * GPULAP_NO_TIME if there were none. */
    uint64_t timed, timed_on_cpu;
    int64_t p50_ns, p95_ns, p99_ns, max_ns, total_ns;
} gpulap_pacer_stats;

/* Use gpulap_pacer_create and gpulap_pacer_run. The sizes let the structs grow between releases. */
GPULAP_API gpulap_pacer *gpulap_pacer_create_sized(const gpulap_pacer_options *options, size_t size,
                                                   gpulap_error *error);
GPULAP_API gpulap_status gpulap_pacer_run_sized(gpulap_pacer *pacer, const gpulap_heavy_work *work,
                                                size_t size, gpulap_error *error);

/* Returns a pacer, which gpulap_pacer_destroy frees, or NULL with the cause in *error. The options
 * and error may be NULL. */
static inline gpulap_pacer *gpulap_pacer_create(const gpulap_pacer_options *options,
                                                gpulap_error *error) {
    return gpulap_pacer_create_sized(options, sizeof *options, error);
}

/* Runs the work in slices. It BLOCKS until the work is done, or until submit ends the run, which is
 * not a failure. It gives up if the profiler has not seen a slice finish after two minutes. The
 * error may be NULL. */
static inline gpulap_status gpulap_pacer_run(gpulap_pacer *pacer, const gpulap_heavy_work *work,
                                             gpulap_error *error) {
    return gpulap_pacer_run_sized(pacer, work, sizeof *work, error);
}

/* Sets the size, at least 1, that the label's next run starts with. */
GPULAP_API gpulap_status gpulap_pacer_teach(gpulap_pacer *pacer, const char *label, uint32_t size);

/* Returns a label's statistics, which last as long as the pacer and change with each run. Returns
 * NULL for a label that has been neither run nor taught. */
GPULAP_API const gpulap_pacer_stats *gpulap_pacer_find(const gpulap_pacer *pacer,
                                                       const char *label);

/* NULL is ignored. */
GPULAP_API void gpulap_pacer_destroy(gpulap_pacer *pacer);

#ifdef __cplusplus
}
#endif
#endif
