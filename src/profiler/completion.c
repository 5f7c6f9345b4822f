/* Tickets are numbers. A marker is one request to the device, which covers the tickets up to its
 * own. When markers run short, a later one covers the rest: late, but never early. */
#include "profiler/completion.h"

#include "base/error.h"
#include "base/forks.h"

enum {
    WORK_DONE_MARKERS = 1024,
    READBACK_MARKERS = 16,
    REMEMBERED_TICKETS = 4096,
    MARKER_BYTES = 4,
    /* How often to ask a device that answers nothing whether it is lost. */
    LOSS_CHECK_NS = 100 * GPULAP_MILLISECOND,
    /* How long to wait for a work-done notice before trying a readback too. */
    PATIENCE_NS = GPULAP_SECOND
};

typedef struct marker {
    gpulap_ticket through;
    bool prompt;              /* Asked for with its ticket, so it covers no later work. */
    bool heeded;              /* Its answer is taken in, perhaps ahead of an older marker's. */
    _Atomic int64_t asked_ns; /* INT64_MAX until the device has the request. */
    lap_signal *signal;
    void *buffer;
    bool mapped; /* It is unmapped at its next use, when the device is known to be alive. */
} marker;

typedef struct marker_ring {
    marker *markers;
    uint64_t capacity, asked, retired;
} marker_ring;

typedef struct waiter {
    gpulap_ticket ticket;
    gpulap_work_callback callback;
    void *user;
} waiter;

struct gpulap_completion {
    uint32_t generation;
    lap_backend *backend;
    gpulap_allocator allocator;
    lap_signals *signals;
    bool lent;
    _Atomic bool lost;
    _Atomic int64_t loss_checked_ns;

    lap_mutex mutex; /* Guards the rest. */
    gpulap_notice notice;
    gpulap_ticket issued, covered, done;
    int64_t polled_ns;  /* When the latest poll began. */
    int64_t doubted_ns; /* When a readback last checked on a silent work-done. */
    marker_ring rings[2];
    LAP_ARRAY(waiter) waiters; /* From first_waiter on: the ready, then the rest by ticket. */
    size_t first_waiter;
    bool running_waiters, closed;
    marker markers[WORK_DONE_MARKERS + READBACK_MARKERS];
    lap_interval finishes[REMEMBERED_TICKETS];
};

gpulap_completion *lap_completion_create(lap_backend *backend, gpulap_completion_options options,
                                         gpulap_error *error) {
    if ((unsigned)options.notice > GPULAP_NOTICE_READBACK) {
        backend->call->destroy(backend);
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "%d is not a gpulap_notice", options.notice);
    }
    gpulap_completion *completion = lap_allocate(&options.allocator, sizeof *completion);
    lap_signals *signals = lap_signals_create(LAP_COUNT(completion->markers));
    if (!completion || !signals) {
        lap_free(&options.allocator, completion);
        lap_signals_release(signals);
        backend->call->destroy(backend);
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    }
    completion->generation = lap_generation;
    completion->backend = backend;
    completion->allocator = options.allocator;
    completion->signals = signals;
    completion->notice = options.notice;
    completion->loss_checked_ns = backend->now();
    lap_mutex_init(&completion->mutex);
    for (size_t index = 0; index < LAP_COUNT(completion->markers); index++)
        completion->markers[index].signal = &signals->items[index];
    completion->rings[GPULAP_NOTICE_WORK_DONE] =
        (marker_ring){.markers = completion->markers, .capacity = WORK_DONE_MARKERS};
    completion->rings[GPULAP_NOTICE_READBACK] = (marker_ring){
        .markers = completion->markers + WORK_DONE_MARKERS, .capacity = READBACK_MARKERS};
    return completion;
}

void lap_completion_lend(gpulap_completion *completion, bool lent) {
    completion->lent = lent;
}

void gpulap_completion_lose_device(gpulap_completion *completion) {
    if (completion)
        completion->lost = true;
}

const _Atomic bool *lap_completion_lost_flag(const gpulap_completion *completion) {
    return &completion->lost;
}

bool lap_completion_device_lost(const gpulap_completion *completion) {
    return completion->lost;
}

bool lap_completion_device_alive(gpulap_completion *completion) {
    lap_backend *backend = completion->backend;
    completion->loss_checked_ns = backend->now();
    if (!completion->lost && !backend->call->alive(backend))
        completion->lost = true;
    return !completion->lost;
}

static marker *oldest(const marker_ring *ring) {
    return ring->retired < ring->asked ? &ring->markers[ring->retired % ring->capacity] : NULL;
}

static void ask_by_readback(gpulap_completion *completion, marker *mark) {
    lap_backend *backend = completion->backend;
    void *encoder = NULL;
    if (lap_completion_device_alive(completion)) {
        if (mark->mapped)
            backend->call->unmap(backend, mark->buffer);
        mark->mapped = false;
        if (!mark->buffer)
            mark->buffer = backend->call->create(backend, LAP_MAP_BUFFER, MARKER_BYTES);
        if (mark->buffer)
            encoder = backend->call->create(backend, LAP_ENCODER, 0);
    }
    if (!encoder) {
        lap_signal_answer(mark->signal, false, 0);
        return;
    }
    /* A map waits only for work that uses its buffer, so the buffer must join the queue. */
    backend->call->copy(backend, encoder, NULL, mark->buffer, MARKER_BYTES);
    lap_submit_own(backend, encoder);
    backend->call->map(backend, mark->buffer, MARKER_BYTES, mark->signal);
}

/* Covers every ticket so far, if a marker is free. Called with the lock, which it gives up. */
static void ask_and_unlock(gpulap_completion *completion, gpulap_notice notice, bool prompt) {
    marker_ring *ring = &completion->rings[notice];
    marker *mark = NULL;
    if (!completion->lost && ring->asked - ring->retired < ring->capacity) {
        mark = &ring->markers[ring->asked++ % ring->capacity];
        mark->through = completion->covered = completion->issued;
        mark->prompt = prompt;
        mark->heeded = false;
        mark->asked_ns = INT64_MAX;
        lap_signal_arm(mark->signal);
    }
    lap_unlock(&completion->mutex);
    if (!mark)
        return;
    if (notice == GPULAP_NOTICE_READBACK)
        ask_by_readback(completion, mark);
    else
        completion->backend->call->work_done(completion->backend, mark->signal);
    mark->asked_ns = completion->backend->now();
}

gpulap_ticket gpulap_take_ticket(gpulap_completion *completion) {
    if (!LAP_OWN(completion))
        return 0;
    lap_lock(&completion->mutex);
    gpulap_ticket ticket = ++completion->issued;
    ask_and_unlock(completion, completion->notice, true);
    return ticket;
}

static void finish_tickets(gpulap_completion *completion, const marker *mark) {
    int64_t polled = completion->polled_ns, answered = mark->signal->answered_ns;
    /* In a page an answer waits until the thread is free, so its absence shows nothing. */
    bool seen_pending = lap_can_block(completion->backend) && mark->prompt &&
                        mark->asked_ns <= polled && polled <= answered;
    while (completion->done < mark->through) {
        bool own = ++completion->done == mark->through;
        completion->finishes[completion->done % REMEMBERED_TICKETS] = (lap_interval){
            own && seen_pending ? polled : 0, answered + completion->backend->now_step_ns};
    }
}

/* Tickets that are still pending get a new marker at the next poll. */
static void ask_again_by_readback(gpulap_completion *completion) {
    completion->notice = GPULAP_NOTICE_READBACK;
    completion->covered = completion->done;
}

static bool work_done_is_behind(const gpulap_completion *completion, const marker *readback) {
    const marker *first = oldest(&completion->rings[GPULAP_NOTICE_WORK_DONE]);
    return completion->notice == GPULAP_NOTICE_WORK_DONE && first &&
           first->through <= readback->through && first->signal->answer == LAP_WAITING;
}

static void retire(gpulap_completion *completion, gpulap_notice notice, marker *mark) {
    if (mark->signal->answer == LAP_SUCCEEDED) {
        finish_tickets(completion, mark);
        if (notice == GPULAP_NOTICE_READBACK) {
            mark->mapped = true;
            if (work_done_is_behind(completion, mark))
                ask_again_by_readback(completion);
        }
    } else if (notice == completion->notice || notice == GPULAP_NOTICE_WORK_DONE) {
        ask_again_by_readback(completion);
    }
    mark->heeded = true;
    marker_ring *ring = &completion->rings[notice];
    while ((mark = oldest(ring)) && mark->heeded)
        ring->retired++;
}

/* Work-done answers in order. A map need not, and an older one may not even be asked for yet. */
static marker *next_answered(const gpulap_completion *completion, gpulap_notice notice) {
    const marker_ring *ring = &completion->rings[notice];
    for (uint64_t at = ring->retired; at < ring->asked; at++) {
        marker *mark = &ring->markers[at % ring->capacity];
        if (!mark->heeded && mark->signal->answer != LAP_WAITING)
            return mark;
        if (notice == GPULAP_NOTICE_WORK_DONE)
            break;
    }
    return NULL;
}

/* Work-done also fires on a lost device, so an answer counts only if the device outlived it.
 * alive_ns is when the device was last known to be alive. Called with the lock. */
static void retire_answered(gpulap_completion *completion, int64_t alive_ns) {
    for (gpulap_notice notice = 0; notice < LAP_COUNT(completion->rings); notice++) {
        marker *mark;
        while (!completion->lost && (mark = next_answered(completion, notice))) {
            if (mark->signal->answered_ns <= alive_ns) {
                retire(completion, notice, mark);
            } else {
                lap_unlock(&completion->mutex);
                alive_ns = completion->backend->now();
                lap_completion_device_alive(completion);
                lap_lock(&completion->mutex);
            }
        }
    }
}

void lap_completion_catch_up(gpulap_completion *completion) {
    int64_t now = completion->backend->now();
    lap_lock(&completion->mutex);
    retire_answered(completion, now);
    lap_unlock(&completion->mutex);
}

static gpulap_work state_of(const gpulap_completion *completion, gpulap_ticket ticket) {
    if (ticket > completion->issued)
        return GPULAP_WORK_UNKNOWN;
    if (ticket <= completion->done)
        return GPULAP_WORK_DONE;
    return completion->lost ? GPULAP_WORK_LOST : GPULAP_WORK_PENDING;
}

static bool is_ready(const gpulap_completion *completion, const waiter *waiting) {
    return completion->closed || state_of(completion, waiting->ticket) != GPULAP_WORK_PENDING;
}

/* Those that a callback adds wait for the next poll, so that this ends. A callback's own poll
 * passes by, or a long list would nest as deep as it is long. */
static void run_waiters(gpulap_completion *completion) {
    lap_lock(&completion->mutex);
    size_t ready = 0, first = completion->first_waiter;
    while (!completion->running_waiters && first + ready < completion->waiters.count &&
           is_ready(completion, &completion->waiters.items[first + ready]))
        ready++;
    while (ready-- > 0) {
        waiter next = completion->waiters.items[completion->first_waiter++];
        gpulap_work work = state_of(completion, next.ticket);
        completion->running_waiters = true;
        lap_unlock(&completion->mutex);
        next.callback(next.user, next.ticket,
                      work == GPULAP_WORK_PENDING ? GPULAP_WORK_UNKNOWN : work);
        lap_lock(&completion->mutex);
        completion->running_waiters = false;
    }
    lap_unlock(&completion->mutex);
}

static bool work_done_is_silent(const gpulap_completion *completion, int64_t now) {
    const marker *first = oldest(&completion->rings[GPULAP_NOTICE_WORK_DONE]);
    return completion->notice == GPULAP_NOTICE_WORK_DONE && first &&
           !oldest(&completion->rings[GPULAP_NOTICE_READBACK]) &&
           now - PATIENCE_NS > LAP_MAX(first->asked_ns, completion->doubted_ns);
}

bool lap_completion_poll(gpulap_completion *completion) {
    lap_backend *backend = completion->backend;
    int64_t began = backend->now();
    bool empty = !completion->lost && backend->call->poll(backend);
    if (began - completion->loss_checked_ns > LOSS_CHECK_NS)
        lap_completion_device_alive(completion);

    lap_lock(&completion->mutex);
    retire_answered(completion, INT64_MIN);
    completion->polled_ns = LAP_MAX(completion->polled_ns, began);
    if (work_done_is_silent(completion, began)) {
        completion->doubted_ns = began;
        ask_and_unlock(completion, GPULAP_NOTICE_READBACK, false);
    } else if (LAP_MAX(completion->covered, completion->done) < completion->issued) {
        ask_and_unlock(completion, completion->notice, false);
    } else {
        lap_unlock(&completion->mutex);
    }
    run_waiters(completion);
    return empty;
}

bool lap_completion_needs_polls(gpulap_completion *completion) {
    lap_lock(&completion->mutex);
    bool needed = completion->done < completion->issued ||
                  completion->first_waiter < completion->waiters.count;
    lap_unlock(&completion->mutex);
    return needed;
}

gpulap_work lap_completion_peek(gpulap_completion *completion, gpulap_ticket ticket,
                                lap_interval *finished) {
    lap_lock(&completion->mutex);
    gpulap_work work = state_of(completion, ticket);
    if (finished && work == GPULAP_WORK_DONE)
        *finished = completion->done - ticket < REMEMBERED_TICKETS
                        ? completion->finishes[ticket % REMEMBERED_TICKETS]
                        : (lap_interval){0};
    lap_unlock(&completion->mutex);
    return work;
}

gpulap_work gpulap_test(gpulap_completion *completion, gpulap_ticket ticket) {
    if (!LAP_OWN(completion))
        return GPULAP_WORK_UNKNOWN;
    lap_completion_poll(completion);
    return lap_completion_peek(completion, ticket, NULL);
}

bool lap_pause(const lap_backend *backend, int64_t began_ns, int64_t timeout_ns, bool keen) {
    /* The shortest sleep takes about this long, so a short wait does better to spin. */
    const int64_t shortest_ns = GPULAP_MILLISECOND / 20;
    int64_t waited = backend->now() - began_ns;
    if (waited >= timeout_ns || !lap_can_block(backend))
        return false;
    int64_t pause = LAP_MIN(waited / (keen ? 128 : 8), GPULAP_MILLISECOND);
    if (pause >= shortest_ns / 2)
        backend->sleep(LAP_MIN(pause, timeout_ns - waited));
    return true;
}

gpulap_work lap_completion_wait(gpulap_completion *completion, gpulap_ticket ticket,
                                int64_t timeout_ns, bool keen) {
    int64_t began = completion->backend->now();
    gpulap_work work;
    do
        work = gpulap_test(completion, ticket);
    while (work == GPULAP_WORK_PENDING && lap_pause(completion->backend, began, timeout_ns, keen));
    bool refused =
        work == GPULAP_WORK_PENDING && timeout_ns > 0 && !lap_can_block(completion->backend);
    return refused ? GPULAP_WORK_WOULD_BLOCK : work;
}

gpulap_work gpulap_wait(gpulap_completion *completion, gpulap_ticket ticket, int64_t timeout_ns) {
    return LAP_OWN(completion) ? lap_completion_wait(completion, ticket, timeout_ns, false)
                               : GPULAP_WORK_UNKNOWN;
}

static bool add_waiter(gpulap_completion *completion, waiter added) {
    size_t gone = completion->first_waiter, left = completion->waiters.count - gone;
    if (gone >= left) {
        for (size_t index = 0; index < left; index++)
            completion->waiters.items[index] = completion->waiters.items[gone + index];
        completion->waiters.count = left;
        completion->first_waiter = 0;
    }
    waiter *place = LAP_PUSH(&completion->allocator, completion->waiters);
    if (!place)
        return false;
    const waiter *first = &completion->waiters.items[completion->first_waiter];
    for (; place > first && place[-1].ticket > added.ticket && !is_ready(completion, place - 1);
         place--)
        *place = place[-1];
    *place = added;
    return true;
}

gpulap_status gpulap_when_done(gpulap_completion *completion, gpulap_ticket ticket,
                               gpulap_work_callback callback, void *user) {
    if (!LAP_OWN(completion) || !callback)
        return GPULAP_ERROR_ARGUMENT;
    gpulap_status status = GPULAP_ERROR_ARGUMENT;
    lap_lock(&completion->mutex);
    if (ticket <= completion->issued && !completion->closed)
        status = add_waiter(completion, (waiter){ticket, callback, user}) ? GPULAP_OK
                                                                          : GPULAP_ERROR_MEMORY;
    lap_unlock(&completion->mutex);
    return status;
}

uint64_t gpulap_in_flight(gpulap_completion *completion) {
    if (!LAP_OWN(completion))
        return 0;
    lap_completion_poll(completion);
    lap_lock(&completion->mutex);
    uint64_t count = completion->lost ? 0 : completion->issued - completion->done;
    lap_unlock(&completion->mutex);
    return count;
}

gpulap_work gpulap_queue_state(gpulap_completion *completion) {
    if (!LAP_OWN(completion))
        return GPULAP_WORK_UNKNOWN;
    bool empty = lap_completion_poll(completion);
    if (!lap_completion_device_alive(completion))
        return GPULAP_WORK_LOST;
    return empty ? GPULAP_WORK_DONE : GPULAP_WORK_PENDING;
}

gpulap_notice gpulap_completion_notice(gpulap_completion *completion) {
    if (!LAP_OWN(completion))
        return GPULAP_NOTICE_WORK_DONE;
    lap_lock(&completion->mutex);
    gpulap_notice notice = completion->notice;
    lap_unlock(&completion->mutex);
    return notice;
}

void lap_completion_close(gpulap_completion *completion) {
    if (completion->first_waiter < completion->waiters.count)
        lap_completion_poll(completion);
    completion->closed = true;
    run_waiters(completion);
}

void gpulap_completion_destroy(gpulap_completion *completion) {
    if (!LAP_OWN(completion) || completion->lent)
        return;
    lap_completion_close(completion);
    lap_backend *backend = completion->backend;
    for (size_t index = 0; index < LAP_COUNT(completion->markers); index++)
        if (completion->markers[index].buffer)
            backend->call->release(backend, LAP_MAP_BUFFER, completion->markers[index].buffer);
    backend->call->destroy(backend);
    lap_signals_release(completion->signals);
    lap_mutex_free(&completion->mutex);
    gpulap_allocator allocator = completion->allocator;
    lap_free(&allocator, completion->waiters.items);
    lap_free(&allocator, completion);
}
