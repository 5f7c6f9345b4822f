#include "profiler/fence.h"

#include "frames/fences.h"
#include "profiler/profiler.h"

enum {
    FLOOR_PROBES = 8
};
static const int64_t wait_limit_ns = 10 * GPULAP_SECOND;

static void read_probe(gpulap_profiler *profiler) {
    lap_fence *fence = &profiler->fence;
    lap_interval finish;
    if (!fence->probe_ticket ||
        lap_completion_peek(profiler->completion, fence->probe_ticket, &finish) != GPULAP_WORK_DONE)
        return;
    lap_frames_note_fence_floor(&profiler->frames, fence->probe_submitted, finish);
    fence->probe_ticket = 0;
    fence->probing = false;
}

/* Returns the new probe's ticket, or 0. */
static gpulap_ticket probe(gpulap_profiler *profiler, bool queue_empty) {
    lap_fence *fence = &profiler->fence;
    lap_lock(&profiler->frames.mutex);
    read_probe(profiler);
    bool wanted = queue_empty && !fence->probing && fence->probes < FLOOR_PROBES;
    fence->probing |= wanted;
    fence->probes += wanted;
    lap_unlock(&profiler->frames.mutex);
    if (!wanted || !lap_completion_device_alive(profiler->completion))
        return 0;

    lap_backend *backend = profiler->backend;
    lap_interval submitted = {.begin = backend->now()};
    backend->call->submit(backend, NULL, 0, NULL, NULL);
    submitted.end = backend->now();
    gpulap_ticket ticket = gpulap_take_ticket(profiler->completion);
    lap_lock(&profiler->frames.mutex);
    fence->probe_submitted = submitted;
    fence->probe_ticket = ticket;
    lap_unlock(&profiler->frames.mutex);
    return ticket;
}

void lap_fence_polled(gpulap_profiler *profiler, bool queue_empty) {
    if (profiler->frames.fenced && !profiler->frames.options.fence_wait)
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
        lap_lock(&profiler->frames.mutex);
        profiler->fence.previous_unfenced = false;
        lap_unlock(&profiler->frames.mutex);
    }
    lap_fence_polled(profiler, empty);
    if (!profiler->frames.options.fence_wait)
        return;
    /* Work that went round gpulap would otherwise count as this submit's. */
    gpulap_ticket ticket = empty ? 0 : gpulap_take_ticket(completion);
    do
        empty = lap_fence_wait(profiler, ticket);
    while ((ticket = probe(profiler, empty)));
}

void lap_fence_time(gpulap_profiler *profiler, const lap_batch *batch, lap_interval finish) {
    read_probe(profiler);
    lap_frames_resolve_fence(&profiler->frames, batch->pending,
                             (lap_fence_result){finish, batch->start_unknown},
                             &profiler->fence.previous_finish);
}
