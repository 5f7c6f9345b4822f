/* Reads an event's members as checked values. The first fault goes to the error, and each read that
 * fails gives a harmless value, so a caller need look only once it has read them all. */
#ifndef LAP_READER_MEMBERS_H
#define LAP_READER_MEMBERS_H

#include "reader/event_stream.h"
#include "timeline/frame.h"

typedef struct lap_members {
    const lap_event *event;
    gpulap_error *error;
} lap_members;

static inline bool lap_reading_failed(const lap_members *in) {
    return in->error->status != GPULAP_OK;
}

static inline bool lap_has_member(const lap_members *in, lap_key key) {
    return in->event->types[key] != LAP_ABSENT;
}

/* The fault follows the member's name in the message. */
void lap_refuse_member(const lap_members *in, lap_key key, const char *fault);

static inline void lap_require(const lap_members *in, bool holds, lap_key key, const char *fault) {
    if (!holds)
        lap_refuse_member(in, key, fault);
}

/* These must be present. An amount is any number from 0 up, and a count is a whole one. */
const char *lap_text_member(const lap_members *in, lap_key key);
double lap_amount_member(const lap_members *in, lap_key key);
int64_t lap_count_member(const lap_members *in, lap_key key);
gpulap_time lap_bounds_members(const lap_members *in, lap_key low_key, lap_key high_key);
/* A later release's is LAP_DETAIL_UNKNOWN. */
gpulap_detail lap_detail_member(const lap_members *in, lap_key key);

/* These may be absent, and are then false, or GPULAP_MEASURED. A later release's reason is
 * LAP_REASON_UNKNOWN. */
bool lap_flag_member(const lap_members *in, lap_key key);
gpulap_reason lap_reason_member(const lap_members *in, lap_key key);

static inline double lap_amount_member_or(const lap_members *in, lap_key key, double otherwise) {
    return lap_has_member(in, key) ? lap_amount_member(in, key) : otherwise;
}

static inline int64_t lap_count_member_or(const lap_members *in, lap_key key, int64_t otherwise) {
    return lap_has_member(in, key) ? lap_count_member(in, key) : otherwise;
}

static inline int64_t lap_time_member(const lap_members *in, lap_key key) {
    return lap_count_member_or(in, key, GPULAP_NO_TIME);
}

/* An event's ts as a begin time, or LAP_NO_BEGIN if it cannot be one. */
int64_t lap_begin_at(double microseconds);

#endif
