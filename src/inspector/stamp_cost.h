/* What gpulap's stamps add to frame time. Reference frames measure that, and it is then taken out
 * of the other frames' figures. Until there are enough of them, it is estimated from prices. */
#ifndef LAP_INSPECTOR_STAMP_COST_H
#define LAP_INSPECTOR_STAMP_COST_H

#include "timeline/coarse.h"

/* Starts empty when zeroed. */
typedef struct lap_stamping_record {
    /* These three have a sample for each one of frame time. */
    lap_series inner_stamps, submits, is_reference;
    /* Of reference frames: from frame to frame, and the part of that in no marked wait. */
    lap_series intervals, working;
    double stamp_ns; /* What one was found to add, for the latest summary. */
    lap_series stamped, references, frame_times, spans; /* Made afresh for each summary. */
} lap_stamping_record;

struct lap_inspector;

/* For each sampled frame. `waiting_ns` is the CPU's time in marked waits. */
void lap_record_stamping(struct lap_inspector *inspector, const lap_frame *frame,
                         int64_t waiting_ns);
void lap_free_stamping(lap_stamping_record *record, const gpulap_allocator *allocator);

/* Fills in the distortion, in a summary that has its frames' statistics. If it is measured, takes
 * it out of frame time and span. `blur_ns` is how far the clock may put a frame time out. */
void lap_account_for_stamps(struct lap_inspector *inspector, int64_t blur_ns);

/* Takes what its inner stamps add out of each group's figures, once the scopes have their shares.
 * A share loses only the fraction `left_out` of that, as the frame time that it is a share of did.
 */
void lap_take_stamps_out_of_groups(struct lap_inspector *inspector, double left_out);

/* The frame times behind that summary's statistics. */
const lap_series *lap_frame_times(const struct lap_inspector *inspector);

#endif
