/* A command buffer while the program records it: fills its template, and writes its stamps. Only
 * the thread that records may use it, and no lock may be held. */
#ifndef LAP_VULKAN_RECORDER_H
#define LAP_VULKAN_RECORDER_H

#include "vulkan/meter.h"
#include "vulkan/naming.h"
#include "vulkan/stamps.h"
#include "vulkan/stretch.h"

/* Dispatches of one pipeline, or copies, that follow one another. */
typedef struct lap_vk_run {
    bool open;
    int32_t row;            /* Its mark, or -1. */
    lap_vk_stretch stretch; /* The work since its last barrier. */
    uint32_t barriers;      /* Within it so far. */
    bool has_earlier;       /* Its row holds work from before the last of those. */
    bool counted;           /* Among the program's own passes. */
    uint32_t end;           /* The stamp that follows its latest work, if there is one. */
    uint32_t stretch_begin; /* The stamp just before its last barrier, if there is one. */
    size_t stretch_mark;    /* The first mark after that barrier. */
    int32_t lone_member;    /* The mark of a dispatch that has the stretch to itself, or -1. */
    /* Labels that open or close after its latest work end it, unless the next work overlaps it. */
    bool at_label, spans_labels;
    size_t label_mark;       /* The first of those. */
    int32_t depth, least;    /* Of labels, from where it began. */
    uint64_t counted_source; /* Of the latest work, where that is only counted. */
} lap_vk_run;

typedef struct lap_vk_pass {
    bool open;      /* Draws go into it: it is begun here, or a secondary buffer continues it. */
    bool suspends;  /* Its end will not be its last. */
    bool multiview; /* A stamp inside it would take a query for each view. */
    bool has_row;   /* It was begun here, and is open or suspended. */
    int32_t row;    /* Its mark, or -1. */
    lap_guess target;
    lap_pass_clues clues;
} lap_vk_pass;

/* How often a recording is submitted. Unless it is lasting, it follows the sampling of the frame in
 * which it is made. */
typedef enum lap_vk_uses {
    LAP_VK_ONCE,
    LAP_VK_LIKELY_ONCE,
    LAP_VK_LASTING
} lap_vk_uses;

typedef struct lap_vk_recorder {
    lap_vk_device *device;
    VkCommandBuffer handle;
    lap_vk_template *template; /* NULL unless the buffer was begun while its device was timed. */
    lap_vk_meter *meter;       /* It has one from when it gets that template until it is ended. */
    bool can_stamp;
    bool runs_on_several; /* Two queues may run it at once, and so could not share slots. */
    lap_vk_uses uses;

    bool decided; /* The next three are set, as they are from its first work on. */
    gpulap_detail detail;
    gpulap_reason unstamped; /* Or GPULAP_MEASURED. */
    unsigned manners;

    uint64_t bound[LAP_VK_BIND_POINTS];
    bool follows_work; /* Of this stage, in this buffer. */
    lap_vk_stage stage;
    lap_vk_run run;
    lap_vk_pass pass;
} lap_vk_recorder;

/* Before each command that is work. Settles how the buffer is stamped. */
void lap_vk_decide(lap_vk_recorder *to);

static inline bool lap_vk_is_stamping(const lap_vk_recorder *to) {
    return to->unstamped == GPULAP_MEASURED;
}

/* In a buffer that is sure to go unsampled, work is only counted. */
static inline bool lap_vk_is_marking(const lap_vk_recorder *to) {
    return to->unstamped != GPULAP_REASON_NOT_SAMPLED || to->uses != LAP_VK_ONCE;
}

/* Whether its workloads are wanted, as far as is known yet. A secondary buffer's pass may be
 * sampled even if it is not. */
static inline bool lap_vk_is_metering(const lap_vk_recorder *to) {
    return lap_vk_is_marking(to) || (to->pass.open && !to->pass.has_row);
}

/* LAP_VK_NO_SLOT unless it is stamping. */
uint32_t lap_vk_stamp_here(lap_vk_recorder *to, lap_vk_stamp_place place);

/* Adding a row does this too. */
static inline void lap_vk_count_row(lap_vk_recorder *to, gpulap_kind kind) {
    lap_vk_contents *contents = &to->template->contents;
    contents->rows++;
    contents->counts.passes += kind != GPULAP_KIND_COPY;
    contents->manners |= to->manners;
}

/* Each returns the new mark's index, or -1. A row takes the barriers since the previous work. */
int32_t lap_vk_add_mark(lap_vk_recorder *to, lap_vk_mark mark);
int32_t lap_vk_add_row(lap_vk_recorder *to, gpulap_kind kind, lap_vk_stage stage);
int32_t lap_vk_add_member_mark(lap_vk_recorder *to, gpulap_kind kind, const char *name,
                               gpulap_reason unstamped);

/* NULL for -1. It lasts until the next mark is added. */
static inline lap_vk_mark *lap_vk_mark_at(const lap_vk_recorder *to, int32_t index) {
    return index < 0 ? NULL : &to->template->marks.items[index];
}

/* Accepts -1. Copies get none. */
void lap_vk_give_workload(lap_vk_recorder *to, int32_t mark, const lap_workload *work);

#endif
