/* Finds the counters in labels by how they behave. Labels that differ only in their fields
 * (label_fields.h) are a family. A field is a counter if frame after frame brings a new value, and
 * the old ones neither stay nor come back. Not thread-safe. */
#ifndef LAP_BASE_LABEL_COUNTERS_H
#define LAP_BASE_LABEL_COUNTERS_H

#include "base/index.h"
#include "base/label_fields.h"

/* So many frames that bring a new value make a field a counter for good, whatever else it does,
 * since memory is at stake. With fewer, its values may yet come round, as a model's layers do. */
enum {
    LAP_COUNTER_FRAMES = 256
};

/* Zero it, and set the allocator. */
typedef struct lap_label_counters {
    const gpulap_allocator *allocator;
    /* Each label will be seen in each frame that has it. Otherwise it is only met, once, and
     * nothing is known of what stays or comes back. */
    bool sees_all;
    uint64_t verdicts;  /* Grows whenever some label's name may have changed. */
    size_t late_labels; /* Those with a new value, after their family's first frame. */
    lap_index family_index, value_index;
    LAP_ARRAY(struct lap_label_family) families;
    LAP_ARRAY(struct lap_field_habits) habits;
    LAP_ARRAY(uint64_t) last_seen;    /* By value: in which of its family's frames. */
    LAP_ARRAY(uint32_t) label_values; /* Each label's, one for each field. */
} lap_label_counters;

typedef struct lap_met_label {
    uint32_t family; /* From 1; or 0 if it has no field, or there was no memory. */
    uint32_t first_value;
} lap_met_label;

/* For a label that is new. `frame` is the number of the one that has it. */
lap_met_label lap_meet_label(lap_label_counters *counters, const char *label, uint64_t frame);
void lap_see_label(lap_label_counters *counters, lap_met_label label, uint64_t frame);

/* For when names are needed now: takes for a counter what has so far behaved as one. That is taken
 * back if its values turn out to recur. */
void lap_presume_counters(lap_label_counters *counters);

/* Writes the label with a mark for each counter, which is never longer. Returns whether that
 * differs from the label. */
bool lap_mark_counters(const lap_label_counters *counters, const char *label, char *name);

void lap_label_counters_free(lap_label_counters *counters);

#endif
