/* What one recording of a command buffer holds, and where its stamps are. Each submit makes spans
 * from it anew. It lasts while the buffer, a primary that calls it, or a submit refers to it. */
#ifndef LAP_VULKAN_TEMPLATE_H
#define LAP_VULKAN_TEMPLATE_H

#include "vulkan/features.h"
#include "vulkan/order.h"
#include "vulkan/slots.h"
#include "watch/bound_set.h"
#include "watch/watcher.h"

typedef enum lap_vk_mark_type {
    LAP_VK_ROW,
    LAP_VK_MEMBER, /* A dispatch or draw of the latest row. */
    LAP_VK_OPEN_LABEL,
    LAP_VK_CLOSE_LABEL,
    LAP_VK_CALL /* Of a secondary buffer. */
} lap_vk_mark_type;

typedef struct lap_vk_mark {
    lap_vk_mark_type type;
    gpulap_kind kind;
    const char *name;
    struct lap_vk_template *called;
    gpulap_source source; /* If it is none, the reason says why. */
    gpulap_reason reason;
    uint32_t begin, end; /* Slots: the chunk's index × LAP_VK_CHUNK_SLOTS + the slot within it. */
    lap_vk_stage stage, last_stage; /* Of its first work and its last. */
    lap_vk_order order; /* The barriers since the buffer's previous work or call, or its start. */
    bool at_top;        /* Its first stamp does not wait for earlier work. */
    bool resumes, suspends;
    uint32_t labels_left; /* Of those that are open at a row's start, how many close within it. */
    bool shared;          /* A label that opens within a row. */
    uint32_t workload;    /* From 1, among its template's; or 0. */
    int64_t cpu_begin_ns, cpu_ns;
} lap_vk_mark;

/* How work was recorded. A submit may mix these. */
typedef enum lap_vk_manner {
    LAP_VK_UNSAMPLED = 1,
    LAP_VK_FOR_REFERENCE = 2,
    LAP_VK_SAMPLED = 4,
    LAP_VK_IN_SPANS = 8,
    LAP_VK_BY_DISPATCH = 16,
    LAP_VK_AS_A_WHOLE = 32 /* Its rows have no stamps, so its submit needs them. */
} lap_vk_manner;

/* What a template or a submit holds. */
typedef struct lap_vk_contents {
    lap_work_counts counts;
    uint32_t rows; /* Passes, and runs of copies. */
    /* Those that are not WebGPU's own, as the commands alone part them. Rows also follow stamps. */
    uint32_t own_passes;
    uint32_t unrecorded;          /* Marks for which there was no room. */
    uint32_t stamps, reused_rows; /* Only a submit has these: see lap_load. */
    unsigned manners;
    uint64_t frame; /* In which it was recorded. */
} lap_vk_contents;

typedef struct lap_vk_template {
    /* These keep their memory from one use to the next. */
    LAP_ARRAY(lap_vk_mark) marks;
    LAP_ARRAY(lap_vk_chunk) chunks;
    lap_workloads workloads;
    LAP_ARRAY(lap_bound) bounds;             /* What it binds, if it continues its caller's pass. */
    LAP_ARRAY(struct lap_vk_effect) effects; /* Only in a checking run. */

    lap_vk_contents contents; /* Without those of the buffers that it calls. */
    lap_workload drawn;       /* In its caller's pass, less the bytes of those bounds. */
    lap_vk_order last_order;  /* The barriers after its last work or call. */
    uint32_t thread;
    bool calls, simultaneous;
    bool lacks_effects; /* Some could not be kept. */
    bool
        timed_by_caller; /* It takes no stamps: one row of the buffer that calls it has them all. */
    bool resets_itself; /* Its commands reset its slots. Otherwise the host does, at each submit. */
    bool copied;        /* A command buffer of the layer's fetches its stamps, not the host. */

    /* The rest needs the device's lock. */
    uint32_t references;
    uint64_t submits;
    struct lap_vk_flight *unread; /* Still has to read the slots from the host. */
    struct lap_vk_template *next_spare;
} lap_vk_template;

struct lap_vk_device;

/* These three need the device's lock. Taking gives one reference, or NULL when out of memory.
 * Releasing accepts NULL. */
lap_vk_template *lap_vk_take_template(struct lap_vk_device *device, bool simultaneous);
void lap_vk_release_template(struct lap_vk_device *device, lap_vk_template *template);
void lap_vk_free_templates(struct lap_vk_device *device);

static inline bool lap_vk_can_stamp(lap_vk_family family, const lap_vk_template *template) {
    return family.stamps && (family.query_commands || !template->copied);
}

/* NULL if it has none. */
static inline const lap_workload *lap_vk_workload_of(const lap_vk_template *template,
                                                     const lap_vk_mark *mark) {
    return mark->workload ? &template->workloads.items[mark->workload - 1] : NULL;
}

/* One more than its last slot. */
static inline uint32_t lap_vk_slot_count(const lap_vk_template *template) {
    size_t count = template->chunks.count;
    return count
               ? (uint32_t)(count - 1) * LAP_VK_CHUNK_SLOTS + template->chunks.items[count - 1].used
               : 0;
}

#endif
