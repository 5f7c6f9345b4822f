/* A watched program's buffers and textures over its whole run, in bounded storage: when the points
 * run out, each two become one. */
#ifndef LAP_INSPECTOR_MEMORY_USE_H
#define LAP_INSPECTOR_MEMORY_USE_H

#include "inspector/amounts.h"

enum {
    LAP_MEMORY_POINTS = 128
};

/* A stretch of frames, each taken as it ended. */
typedef struct lap_memory_point {
    uint64_t frame, bytes, dropped_bytes; /* Of its last. */
    uint64_t least_bytes, most_bytes;
} lap_memory_point;

static inline lap_memory_point lap_join_memory_points(lap_memory_point earlier,
                                                      lap_memory_point later) {
    later.least_bytes = LAP_MIN(later.least_bytes, earlier.least_bytes);
    later.most_bytes = LAP_MAX(later.most_bytes, earlier.most_bytes);
    return later;
}

typedef struct lap_label_use {
    lap_account account;               /* The latest. */
    uint64_t peak_bytes;               /* As a frame ended. */
    uint64_t bytes[LAP_MEMORY_POINTS]; /* At each point but the last, which the account gives. */
    /* How many had been created, the last two times that the count of frames was a power of 2. */
    uint64_t created_marks[2];
} lap_label_use;

/* Starts empty when zeroed. */
typedef struct lap_memory_use {
    uint64_t frames, peak_bytes;
    bool has_hole;  /* Objects were watched, and then no longer. */
    unsigned joins; /* A point stands for 2 to this power of frames. */
    size_t point_count;
    lap_memory_point points[LAP_MEMORY_POINTS];
    LAP_ARRAY(lap_label_use) labels;
    lap_amounts created[LAP_OBJECT_KIND_COUNT];
} lap_memory_use;

void lap_add_memory_use(lap_memory_use *use, lap_sampling *sampling, const lap_frame *frame);
void lap_free_memory_use(lap_memory_use *use, const gpulap_allocator *allocator);

static inline uint64_t lap_label_bytes_at(const lap_memory_use *use, const lap_label_use *label,
                                          size_t point) {
    return point + 1 < use->point_count ? label->bytes[point] : label->account.bytes;
}

/* Starts zeroed. It points into its inspector, so it holds only until the next frame is added. */
typedef struct lap_memory_summary {
    const lap_memory_use *use;               /* NULL unless objects were watched throughout. */
    LAP_ARRAY(const lap_label_use *) labels; /* By their peaks, largest first. */
    lap_usual_amount created[LAP_OBJECT_KIND_COUNT]; /* In a frame. */
} lap_memory_summary;

/* False when out of memory. */
bool lap_summarise_memory(lap_memory_summary *summary, const lap_memory_use *use,
                          lap_sampling *sampling);

#endif
