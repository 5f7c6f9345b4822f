#include "inspector/row_labels.h"

#include "timeline/name_parts.h"

#include <string.h>

typedef struct lap_known_label {
    const char *text;
    lap_met_label met;
    uint32_t followed_by; /* The label that came next last time, from 1. */
    uint64_t verdicts;    /* Those that the names go by. */
    const char *name;     /* NULL until it is needed. */
    const char *sizeless; /* For a span whose attachment's size is known. */
} lap_known_label;

typedef struct lap_row_name {
    const char *text;
    bool owned; /* Otherwise it is a label's own text. */
} lap_row_name;

lap_target_size lap_target_size_of(const lap_frame *frame, const gpulap_span *span) {
    const lap_workload *work =
        span->kind == GPULAP_KIND_RENDER ? lap_workload_of(frame, span) : NULL;
    const lap_entry *first =
        work && work->setup && work->setup->part_count ? work->setup->parts[0] : NULL;
    return first && first->kind == LAP_ENTRY_ATTACHMENT
               ? (lap_target_size){first->size[0], first->size[1]}
               : (lap_target_size){0};
}

/* The one pointer for that text. `lasting` is a text that may serve, if it is equal. */
static const char *share(lap_row_labels *labels, const char *text, const char *lasting) {
    const gpulap_allocator *allocator = labels->counters.allocator;
    uint64_t key = lap_hash_text(text);
    uint32_t known = lap_index_find(&labels->name_index, key);
    if (known)
        return labels->names.items[known - 1].text;
    size_t number = labels->names.count + 1, size = strlen(text) + 1;
    bool owned = strcmp(text, lasting) != 0;
    char *copy = owned ? lap_allocate(allocator, size) : NULL;
    if ((owned && !copy) || !LAP_RESERVE(allocator, labels->names, number) ||
        !lap_index_add(&labels->name_index, key, number, allocator)) {
        lap_free(allocator, copy);
        return NULL;
    }
    labels->names.items[labels->names.count++] =
        (lap_row_name){owned ? memcpy(copy, text, size) : lasting, owned};
    return labels->names.items[number - 1].text;
}

const char *lap_renew_name(lap_row_labels *labels, const char *name) {
    lap_name_text marked;
    bool changed = lap_mark_counters(&labels->counters, name, marked.text);
    /* Without a mark, no other label has this name. */
    return changed || strchr(name, LAP_COUNTER_MARK) ? share(labels, marked.text, name) : name;
}

/* From 1, or 0 when out of memory. */
static uint32_t meet(lap_row_labels *labels, const char *text, uint64_t frame) {
    const gpulap_allocator *allocator = labels->counters.allocator;
    size_t number = labels->labels.count + 1;
    if (!LAP_RESERVE(allocator, labels->labels, number) ||
        !lap_index_add(&labels->label_index, (uintptr_t)text, number, allocator))
        return 0;
    labels->labels.items[labels->labels.count++] =
        (lap_known_label){.text = text, .met = lap_meet_label(&labels->counters, text, frame)};
    return (uint32_t)number;
}

/* Of the label after `previous`, which is most likely the same as last time. 0 if it is new. */
static inline uint32_t find_label(lap_row_labels *labels, uint32_t previous, const char *text) {
    lap_known_label *all = labels->labels.items;
    uint32_t guess = previous ? all[previous - 1].followed_by : 0;
    if (guess && all[guess - 1].text == text)
        return guess;
    uint32_t found = lap_index_find(&labels->label_index, (uintptr_t)text);
    if (previous)
        all[previous - 1].followed_by = found;
    return found;
}

bool lap_note_labels(lap_row_labels *labels, const lap_frame *frame) {
    /* What stands for a frame in an imported trace is only one scope of it. */
    uint64_t number = frame->view.reason == GPULAP_REASON_NO_FRAMES ? 0 : frame->view.number;
    uint32_t known = 0;
    for (size_t index = 0; index < frame->spans.count; index++) {
        const char *text = frame->spans.items[index].name;
        known = find_label(labels, known, text);
        if (!known && !(known = meet(labels, text, number)))
            return false;
        if (labels->labels.items[known - 1].met.family)
            lap_see_label(&labels->counters, labels->labels.items[known - 1].met, number);
    }
    return true;
}

static bool name_label(lap_row_labels *labels, lap_known_label *label) {
    label->verdicts = labels->counters.verdicts;
    label->sizeless = label->name = lap_renew_name(labels, label->text);
    lap_name_part size = label->name ? lap_find_target_size(label->name) : (lap_name_part){0};
    if (size.begin)
        label->sizeless =
            share(labels, lap_replace_part(label->name, size, LAP_ANY_SIZE).text, label->name);
    return label->sizeless != NULL;
}

bool lap_name_spans(lap_row_labels *labels, const lap_frame *frame) {
    if (!LAP_RESERVE(labels->counters.allocator, labels->span_names, frame->spans.count))
        return false;
    uint32_t known = 0;
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        known = find_label(labels, known, span->name);
        lap_known_label *label = &labels->labels.items[known - 1];
        if ((!label->sizeless || label->verdicts != labels->counters.verdicts) &&
            !name_label(labels, label))
            return false;
        bool sized = label->sizeless != label->name && lap_target_size_of(frame, span).width;
        labels->span_names.items[index] = sized ? label->sizeless : label->name;
    }
    return true;
}

void lap_row_labels_free(lap_row_labels *labels) {
    const gpulap_allocator *allocator = labels->counters.allocator;
    for (size_t index = 0; index < labels->names.count; index++)
        if (labels->names.items[index].owned)
            lap_free(allocator, (void *)labels->names.items[index].text);
    void *blocks[] = {labels->label_index.slots, labels->name_index.slots, labels->labels.items,
                      labels->names.items, (void *)labels->span_names.items};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(allocator, blocks[index]);
    lap_label_counters_free(&labels->counters);
}
