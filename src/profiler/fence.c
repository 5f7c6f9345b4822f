#include "profiler/profiler.h"

enum {
    FLOOR_PROBES = 8
};
static const int64_t wait_limit_ns = 10 * GPULAP_SECOND;

static gpulap_time time_between(lap_interval start, lap_interval finish) {
    int64_t high = LAP_MAX(0, finish.end - start.begin);
    return lap_between(LAP_MIN(LAP_MAX(0, finish.begin - start.end), high), high);
}

/* The fastest probe is the one least held up by uploads or by sparse polls. */
static void read_probe(gpulap_profiler *profiler) {
    lap_fence *fence = &profiler->fence;
    lap_interval finish;
    if (!fence->probe_ticket ||
        lap_completion_peek(profiler->completion, fence->probe_ticket, &finish) != GPULAP_WORK_DONE)
        return;
    gpulap_time *floor = &profiler->info.fence_floor;
    gpulap_time probe = time_between(fence->probe_submitted, finish);
    if (finish.end && (floor->ns == GPULAP_NO_TIME || probe.high_ns < floor->high_ns))
        *floor = probe;
    fence->probe_ticket = 0;
    fence->probing = false;
}

/* Returns the new probe's ticket, or 0. */
static gpulap_ticket probe(gpulap_profiler *profiler, bool queue_empty) {
    lap_fence *fence = &profiler->fence;
    lap_lock(&profiler->mutex);
    read_probe(profiler);
    bool wanted = queue_empty && !fence->probing && fence->probes < FLOOR_PROBES;
    fence->probing |= wanted;
    fence->probes += wanted;
    lap_unlock(&profiler->mutex);
    if (!wanted || !lap_completion_device_alive(profiler->completion))
        return 0;

    lap_backend *backend = profiler->backend;
    lap_interval submitted = {.begin = backend->now()};
    backend->call->submit(backend, NULL, 0, NULL, NULL);
    submitted.end = backend->now();
    gpulap_ticket ticket = gpulap_take_ticket(profiler->completion);
    lap_lock(&profiler->mutex);
    fence->probe_submitted = submitted;
    fence->probe_ticket = ticket;
    lap_unlock(&profiler->mutex);
    return ticket;
}

void lap_fence_polled(gpulap_profiler *profiler, bool queue_empty) {
    if (profiler->fenced && !profiler->options.fence_wait)
        probe(profiler, queue_empty);
}

bool lap_fence_wait(gpulap_profiler *profiler, gpulap_ticket ticket) {
    return lap_completion_wait(profiler->completion, ticket, wait_limit_ns, true) ==
           GPULAP_WORK_DONE;
}

void lap_fence_before_submit(gpulap_profiler *profiler) {
    gpulap_completion *completion = profiler->completion;
    bool empty = lap_completion_poll(completion);
    if (empty) {
        lap_lock(&profiler->mutex);
        profiler->fence.previous_unfenced = false;
        lap_unlock(&profiler->mutex);
    }
    lap_fence_polled(profiler, empty);
    if (!profiler->options.fence_wait)
        return;
    /* Work that went round gpulap would otherwise count as this submit's. */
    gpulap_ticket ticket = empty ? 0 : gpulap_take_ticket(completion);
    do
        empty = lap_fence_wait(profiler, ticket);
    while ((ticket = probe(profiler, empty)));
}

void lap_fence_time(gpulap_profiler *profiler, const lap_batch *batch, lap_interval finish,
                    gpulap_span *span) {
    read_probe(profiler);
    lap_interval *previous = &profiler->fence.previous_finish;
    if (!finish.end) {
        previous->end = profiler->backend->now();
        lap_leave_untimed(span, GPULAP_REASON_DROPPED);
        return;
    }
    lap_interval start = {LAP_MAX(batch->submitted.begin, previous->begin),
                          LAP_MAX(batch->submitted.end, previous->end)};
    if (batch->start_unknown)
        start = (lap_interval){batch->submitted.begin, finish.end};
    *previous =
        (lap_interval){LAP_MAX(previous->begin, finish.begin), LAP_MAX(previous->end, finish.end)};

    /* Real work that came back sooner than the floor shows that the probes were held up. */
    gpulap_time *floor = &profiler->info.fence_floor;
    int64_t round_trip = finish.end - batch->submitted.begin;
    if (round_trip < floor->high_ns)
        *floor = lap_between(round_trip < floor->low_ns ? 0 : floor->low_ns, round_trip);

    span->gpu_begin_ns = start.begin - profiler->epoch_ns;
    span->gpu = time_between(start, finish);
    span->reason = GPULAP_MEASURED;
    if (span->gpu.ns == 0 || span->gpu.high_ns < 2 * floor->low_ns) {
        span->gpu = (gpulap_time){GPULAP_NO_TIME, 0, span->gpu.high_ns};
        span->reason = GPULAP_REASON_BELOW_FENCE_FLOOR;
    }
}
