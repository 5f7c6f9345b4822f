/* Turns a batch's marks into its flight's spans, and puts them in their labels' groups. With the
 * device's lock. */
#ifndef LAP_VULKAN_SPANS_H
#define LAP_VULKAN_SPANS_H

#include "vulkan/queue.h"

typedef struct lap_vk_spans {
    lap_vk_queue *queue;
    lap_vk_flight *flight;
    bool muted;        /* A span around them all has the time, so rows take none. */
    bool enclosed;     /* The first span is around them all. */
    int32_t root;      /* The parent of those that are in no group. */
    int32_t row;       /* The latest, or -1. */
    int32_t suspended; /* A row whose pass is still to be resumed, or -1. */
    bool
        follows_closely; /* Nothing but barriers parts it from the timed row of an earlier batch. */
    bool begins_with_lap; /* These two tell of the first row. */
    bool begins_at_top;
    int64_t cpu_ns; /* Of the submit. */
} lap_vk_spans;

/* A template, and where its stamps begin among the flight's; or LAP_VK_NO_SLOT. */
typedef struct lap_vk_run_of {
    const lap_vk_template *template;
    uint32_t first_stamp;
} lap_vk_run_of;

/* The flight may be NULL. Only barriers may then be passed. */
lap_vk_spans lap_vk_begin_spans(lap_vk_queue *queue, lap_vk_flight *flight, bool muted);

/* Adds a first span that runs from the flight's start to its last stamp. */
void lap_vk_open_enclosure(lap_vk_spans *spans, gpulap_kind kind);

static inline void lap_vk_pass_barriers(lap_vk_spans *spans, lap_vk_order order) {
    spans->queue->order = lap_vk_chain_orders(spans->queue->order, order);
}

/* For each mark in turn, once the queue's labels have followed it. */
void lap_vk_add_spans(lap_vk_spans *spans, lap_vk_run_of run, const lap_vk_mark *mark);

/* `end` is the enclosure's last stamp. Spans that lack a stamp get their reason. Returns whether
 * the end of all the work is stamped. */
bool lap_vk_end_spans(lap_vk_spans *spans, uint32_t end);

#endif
