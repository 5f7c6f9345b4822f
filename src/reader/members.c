#include "reader/members.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

void lap_refuse_member(const lap_members *in, lap_key key, const char *fault) {
    if (!lap_reading_failed(in))
        lap_fail(in->error, GPULAP_ERROR_FILE, "\"%s\" %s", lap_key_name(key), fault);
}

const char *lap_text_member(const lap_members *in, lap_key key) {
    if (in->event->types[key] == LAP_TEXT)
        return in->event->texts[key];
    lap_refuse_member(in, key, lap_has_member(in, key) ? "must be a string" : "is missing");
    return "";
}

double lap_amount_member(const lap_members *in, lap_key key) {
    double number = in->event->numbers[key];
    if (in->event->types[key] == LAP_NUMBER && isfinite(number) && number >= 0)
        return number;
    lap_refuse_member(in, key,
                      lap_has_member(in, key) ? "must be a number, 0 or more" : "is missing");
    return 0;
}

int64_t lap_count_member(const lap_members *in, lap_key key) {
    double number = lap_amount_member(in, key);
    bool valid = number <= 0x1p62 && number == (double)(int64_t)number;
    lap_require(in, valid, key, "must be a whole number, up to 2^62");
    return valid ? (int64_t)number : 0;
}

gpulap_time lap_bounds_members(const lap_members *in, lap_key low_key, lap_key high_key) {
    int64_t low = lap_count_member(in, low_key), high = lap_count_member(in, high_key);
    lap_require(in, low <= high, low_key, "is above its upper bound");
    return lap_between(low, high);
}

gpulap_detail lap_detail_member(const lap_members *in, lap_key key) {
    gpulap_detail detail = LAP_DETAIL_UNKNOWN;
    gpulap_detail_from_name(lap_text_member(in, key), &detail);
    return detail;
}

bool lap_flag_member(const lap_members *in, lap_key key) {
    bool valid = in->event->types[key] == LAP_FLAG;
    lap_require(in, valid || !lap_has_member(in, key), key, "must be true or false");
    return valid && in->event->numbers[key] != 0;
}

gpulap_reason lap_reason_member(const lap_members *in, lap_key key) {
    if (!lap_has_member(in, key))
        return GPULAP_MEASURED;
    const char *name = lap_text_member(in, key);
    gpulap_reason reason = GPULAP_MEASURED;
    while ((int)reason != LAP_REASON_UNKNOWN && strcmp(name, gpulap_reason_name(reason)) != 0)
        reason++;
    return reason;
}

int64_t lap_begin_at(double microseconds) {
    /* Any two can be subtracted, and a clock that counts from 1970 still fits. */
    return fabs(microseconds) < 4e15 ? llround(microseconds * 1000) : LAP_NO_BEGIN;
}
