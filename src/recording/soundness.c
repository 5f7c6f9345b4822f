#include "recording/soundness.h"

#include "recording/format.h"

#include <math.h>

/* Both are far above any real figure, and leave room for sums. The first is about a year. */
static const int64_t longest_gpu_ns = INT64_C(1) << 55;
static const int64_t largest = INT64_C(1) << 60;

static bool is_between(int64_t value, int64_t least, int64_t most) {
    return value >= least && value <= most;
}

/* Or GPULAP_NO_TIME. */
static bool is_time(int64_t ns) {
    return is_between(ns, GPULAP_NO_TIME, largest);
}

static bool is_amount(double amount) {
    return isfinite(amount) && amount >= 0;
}

static bool has_sound_bounds(gpulap_time time) {
    return time.high_ns == GPULAP_NO_TIME
               ? time.low_ns == GPULAP_NO_TIME
               : time.high_ns <= longest_gpu_ns && is_between(time.low_ns, 0, time.high_ns);
}

static bool is_sound_gpu_time(gpulap_time time, gpulap_reason reason) {
    return gpulap_reason_name(reason) && has_sound_bounds(time) &&
           (reason == GPULAP_MEASURED ? is_between(time.ns, LAP_MAX(time.low_ns, 1), time.high_ns)
                                      : time.ns == GPULAP_NO_TIME);
}

static bool has_sound_counts(const gpulap_info *info) {
#define LIST_COUNT(field) info->field,
    const uint64_t counts[] = {LAP_LOSS_COUNTS(LIST_COUNT) info->validation_errors,
                               info->memory_errors};
    for (size_t index = 0; index < LAP_COUNT(counts); index++)
        if (counts[index] > (uint64_t)largest)
            return false;
    return true;
}

bool lap_is_sound_info(const gpulap_info *info) {
    bool has_overhead = info->overhead_high > 0;
    return !info->imported && gpulap_host_name(info->host) && gpulap_detail_name(info->detail) &&
           gpulap_detail_name(info->requested) && gpulap_reason_name(info->fallback) &&
           (isnan(info->tick_ns) || is_amount(info->tick_ns)) && is_amount(info->stated_tick_ns) &&
           is_time(info->resolution_ns) && is_time(info->cpu_resolution_ns) &&
           is_time(info->fence_floor.ns) && has_sound_bounds(info->fence_floor) &&
           is_amount(info->overhead_budget) &&
           (!has_overhead || (is_amount(info->overhead_low) && is_amount(info->overhead_high))) &&
           has_sound_counts(info);
}

static bool is_sound_span(const gpulap_span *span) {
    bool placed = lap_is_placed(span);
    return gpulap_kind_name(span->kind) && span->kind != GPULAP_KIND_UNKNOWN &&
           gpulap_source_name(span->source) && gpulap_activity_name(span->activity) &&
           is_sound_gpu_time(span->gpu, span->reason) && is_time(span->cpu_ns) &&
           is_between(span->cpu_begin_ns, placed ? GPULAP_NO_TIME : -largest, largest) &&
           (!placed || is_between(span->gpu_begin_ns, -largest, largest));
}

/* Pieces are totalled again when they are joined, which goes by their submits' numbers. */
static bool can_be_totalled(const gpulap_span *span) {
    bool needs_submit = lap_is_placed(span) && span->kind != GPULAP_KIND_GROUP;
    return is_between(span->submit, needs_submit, LAP_MAX_FRAME_SPANS);
}

static bool is_sound_view(const gpulap_frame *view) {
    return view->number <= (uint64_t)largest && gpulap_detail_name(view->detail) &&
           is_sound_gpu_time(view->gpu, view->reason) && is_time(view->sum_ns) &&
           is_time(view->busy_ns) && is_time(view->span_ns) && is_time(view->longest_submit_ns) &&
           is_between(view->cpu_begin_ns, 0, largest) && is_time(view->cpu_ns) &&
           is_between(view->clock.offset_ns, -largest, largest) &&
           is_time(view->clock.uncertainty_ns);
}

static bool is_sound_account(const lap_account *account) {
    return (unsigned)account->kind <= LAP_OBJECT_TEXTURE && account->bytes <= LAP_MAX_AMOUNT &&
           account->dropped_bytes <= account->bytes && account->objects <= LAP_MAX_AMOUNT &&
           account->created <= LAP_MAX_AMOUNT;
}

static bool are_sound_holdings(const lap_holdings *holdings) {
    return holdings->watched <= 1 && holdings->dropped_bytes <= holdings->bytes &&
           holdings->bytes <= holdings->peak_bytes && holdings->peak_bytes <= LAP_MAX_AMOUNT;
}

bool lap_is_sound_frame(const lap_frame *frame) {
    bool sound = is_sound_view(&frame->view) && (unsigned)frame->ended_by < LAP_BOUNDARY_COUNT &&
                 (unsigned)frame->piece <= LAP_LAST_PIECE && is_time(frame->untimed_ns) &&
                 is_time(frame->rest_ns) && are_sound_holdings(&frame->holdings);
    for (size_t index = 0; sound && index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        sound = is_sound_span(span) && (frame->piece == LAP_WHOLE || can_be_totalled(span));
    }
    for (size_t index = 0; sound && index < frame->counters.count; index++)
        sound = is_amount(frame->counters.items[index].value);
    for (size_t index = 0; sound && index < frame->accounts.count; index++)
        sound = is_sound_account(&frame->accounts.items[index]);
    return sound;
}
