/* Records spans in an encoder's batch, and decides which stamps each gets. A span that waits for
 * stamps has a source; one that has none has its final reason, unless it is a group. */
#ifndef LAP_RECORDER_H
#define LAP_RECORDER_H

#include "profiler/profiler.h"

typedef struct lap_recorder {
    gpulap_profiler *profiler;
    lap_encoder_entry *entry;
    lap_batch *batch;
    void *encoder;
} lap_recorder;

/* `add` takes on an encoder that is new. On success the caller must stop the recorder. */
bool lap_start_recorder(lap_recorder *to, gpulap_profiler *profiler, void *encoder, bool add);

static inline void lap_stop_recorder(const lap_recorder *to) {
    lap_unlock(&to->entry->mutex);
}

static inline gpulap_span *lap_innermost(const lap_batch *batch) {
    return batch->open < 0 ? NULL : &batch->encoded.spans.items[batch->open];
}

/* Such a batch holds no spans. It is there to count passes, and to spoil a frame that it joins. */
static inline bool lap_is_unsampled(const lap_recorder *to) {
    return to->batch->encoded.unstamped == GPULAP_REASON_NOT_SAMPLED;
}

/* NULL, and counted, past a limit. The rest act on the innermost span. */
gpulap_span *lap_open_span(const lap_recorder *to, gpulap_kind kind, lap_label label);

/* Returns whether it may have stamps. If not, it gets the reason. */
bool lap_may_stamp(const lap_recorder *to, bool device_can, gpulap_reason otherwise);

/* For one whose stamps are commands of their own, in the pass or else in the encoder. */
void lap_stamp_begin(const lap_recorder *to, void *pass, gpulap_source source);
/* Timestamp writes for a pass, whose positions go to *at; or none. A `begin` other than LAP_NO_SLOT
 * is an earlier stamp, which serves as the first. */
lap_pass_stamps lap_take_pass_stamps(const lap_recorder *to, uint32_t begin, lap_positions *at);

void lap_close_span(const lap_recorder *to, void *pass);
void lap_abandon_span(const lap_recorder *to);
void lap_pop_span(lap_batch *batch);

/* Any call on the encoder shows that its pass has ended, though not when, unless `just_now`. */
void lap_leave_pass(const lap_recorder *to, bool just_now);
/* A copy holds no scopes: their time would count twice. */
void lap_leave_copy(const lap_recorder *to);

/* After the batch's last stamp: sizes its readback, and encodes the way there unless that is to be
 * done late. */
void lap_arrange_readback(const lap_recorder *to);

#endif
