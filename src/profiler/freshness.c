#include "profiler/profiler.h"

#include <string.h>

static uint64_t tick_at(const void *ticks, uint32_t position) {
    uint64_t tick;
    memcpy(&tick, (const char *)ticks + position * sizeof tick, sizeof tick);
    return tick;
}

static lap_slot *slot_at(const lap_batch *batch, uint32_t position) {
    return &lap_batch_page(batch, position)->slots[position % LAP_PAGE_SLOTS];
}

static bool is_blank(uint64_t tick) {
    return tick == 0 || tick == UINT64_MAX;
}

/* A coarse clock may not have moved since the readback's last use ended. */
static bool may_repeat(const gpulap_profiler *profiler, const lap_batch *batch, uint64_t tick) {
    int64_t step = lap_gpu_clock_resolution(&profiler->frames.timing.clock);
    return step > 0 && batch->pending.submitted.begin - batch->readback->seen_ns < step &&
           tick >= batch->readback->latest;
}

static bool is_stale(const gpulap_profiler *profiler, const lap_batch *batch, uint32_t position,
                     uint64_t tick) {
    const lap_slot *slot = slot_at(batch, position);
    if (is_blank(tick))
        return false;
    if ((tick == batch->readback->seen[position] || tick == slot->seen) &&
        !may_repeat(profiler, batch, tick))
        return true;
    if (!slot->unread_by)
        return false;
    bool resolved_too_soon = !batch->late && profiler->frames.info.late_resolve;
    return resolved_too_soon || profiler->landmark.batch < slot->unread_by ||
           tick < profiler->landmark.tick;
}

static void remember(const gpulap_profiler *profiler, const lap_batch *batch, uint32_t position,
                     uint64_t tick) {
    lap_slot *slot = slot_at(batch, position);
    /* An early resolve may have come before the stamp, which then stays in the slot. */
    bool missed = !batch->late && (is_blank(tick) || is_stale(profiler, batch, position, tick));
    if (slot->unread_by <= batch->number)
        slot->unread_by = missed ? batch->number : 0;
    if (!is_blank(tick) && tick != batch->readback->seen[position])
        slot->seen = tick;
}

bool lap_take_ticks(gpulap_profiler *profiler, const lap_batch *batch, gpulap_span *spans,
                    const void *ticks) {
    bool written = true;
    for (size_t index = 0; index < batch->encoded.spans.count; index++) {
        gpulap_span *span = &spans[index];
        lap_positions at = batch->positions.items[index];
        if (span->source == GPULAP_SOURCE_NONE)
            continue;
        span->begin_tick = tick_at(ticks, at.begin);
        span->end_tick = tick_at(ticks, at.end);
        if (is_stale(profiler, batch, at.begin, span->begin_tick) ||
            is_stale(profiler, batch, at.end, span->end_tick))
            lap_leave_untimed(span, GPULAP_REASON_STALE);
        written &= span->source != GPULAP_SOURCE_NONE && !is_blank(span->begin_tick) &&
                   !is_blank(span->end_tick);
    }
    uint64_t latest = 0;
    for (uint32_t page = 0; page < batch->pages.count; page++) {
        uint32_t first = page * LAP_PAGE_SLOTS, end = first + batch->pages.items[page].used;
        for (uint32_t position = first; position < end; position++) {
            uint64_t tick = tick_at(ticks, position);
            remember(profiler, batch, position, tick);
            latest = is_blank(tick) ? latest : LAP_MAX(latest, tick);
        }
    }
    batch->readback->latest = latest;
    memcpy(batch->readback->seen, ticks, lap_batch_extent(batch) * sizeof(uint64_t));
    batch->readback->seen_ns = batch->readback->signal->answered_ns;
    return written;
}

void lap_note_landmark(gpulap_profiler *profiler, const lap_batch *batch, size_t span) {
    uint64_t tick = batch->readback->seen[batch->positions.items[span].begin];
    profiler->landmark = (lap_landmark){batch->number, tick};
}

void lap_leave_unread(gpulap_profiler *profiler, const lap_batch *batch) {
    for (size_t page = 0; page < batch->pages.count; page++) {
        lap_page_use use = batch->pages.items[page];
        for (lap_slot *slot = use.page->slots; slot < use.page->slots + use.used; slot++)
            slot->unread_by = LAP_MAX(slot->unread_by, batch->number);
    }
    if (batch->readback && batch->finished)
        lap_empty_readback(&profiler->pool, batch->readback);
}
