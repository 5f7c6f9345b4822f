/* The labels that are open on a queue. They may span command buffers and submits, so they are
 * resolved as work is submitted. */
#ifndef LAP_VULKAN_LABELS_H
#define LAP_VULKAN_LABELS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LAP_VK_LABEL_DEPTH = 24
};

/* A submit, and the frame that it is in. */
typedef struct lap_vk_moment {
    uint64_t serial, frame;
} lap_vk_moment;

typedef struct lap_vk_open_label {
    const char *name; /* NULL if it makes no group. */
    lap_vk_moment opened;
    int32_t span; /* Its group in the submit at hand, or -1 until it holds work. */
} lap_vk_open_label;

typedef struct lap_vk_labels {
    lap_vk_open_label items[LAP_VK_LABEL_DEPTH];
    uint32_t count, too_deep;
    bool leaks; /* The program leaves labels open, so none outlives its frame. */
} lap_vk_labels;

void lap_vk_open(lap_vk_labels *labels, const char *name, lap_vk_moment now);
void lap_vk_close(lap_vk_labels *labels);

/* From here on, work is in new groups, but for those before this span. */
void lap_vk_restart_groups(lap_vk_labels *labels, int32_t first_span, lap_vk_moment now);

#endif
