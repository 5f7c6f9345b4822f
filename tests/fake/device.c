/* The fake's clock and queue, and its answers. */
#include "objects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    lap_signal *signal;
    object *buffer; /* NULL for work-done. */
    int64_t due_ns;
    bool fails;
} request;

fake_device fake;
static _Atomic int64_t clock_ns;
static int64_t queue_free_ns, slept_ns;
static size_t open_backends;
static LAP_ARRAY(request) requests;

/* Relaxed, so that the clock orders nothing between threads. */
void fake_advance(int64_t ns) {
    atomic_fetch_add_explicit(&clock_ns, ns, memory_order_relaxed);
}

int64_t fake_now(void) {
    return atomic_fetch_add_explicit(&clock_ns, 100, memory_order_relaxed);
}

static void sleep_for(int64_t ns) {
    fake.sleeps++;
    fake_advance(ns);
}

uint64_t fake_tick(int64_t ns) {
    double tick_ns = fake.true_tick_ns > 0 ? fake.true_tick_ns : fake.backend.tick_ns;
    ns -= slept_ns;
    return fake.tick_origin + llround((double)(ns - ns % fake.step_ns) / tick_ns);
}

/* A lost device fails its maps, but says that its work is done. */
static void answer(const request *asked) {
    bool succeeded = !asked->fails && !(asked->buffer && fake.lost);
    if (asked->buffer)
        asked->buffer->state = succeeded ? MAPPED : UNMAPPED;
    lap_signal_answer(asked->signal, succeeded, fake_now());
}

static void answer_until(int64_t ns) {
    size_t kept = 0;
    for (size_t index = 0; index < requests.count; index++) {
        if (requests.items[index].due_ns <= ns)
            answer(&requests.items[index]);
        else
            requests.items[kept++] = requests.items[index];
    }
    requests.count = kept;
}

/* With the lock, which it gives up. */
static void ask(request asked) {
    if (fake.answers_at_once && asked.due_ns <= fake_now())
        answer(&asked);
    else
        *PUSH(requests) = asked;
    lap_unlock(&device_mutex);
}

static void map(lap_backend *backend, void *handle, uint32_t bytes, lap_signal *signal) {
    (void)backend;
    object *buffer = handle;
    usable(buffer, LAP_MAP_BUFFER);
    lap_lock(&device_mutex);
    require(buffer->state == UNMAPPED, "a map of a mapped or map-pending buffer");
    require(bytes % 4 == 0 && bytes <= buffer->size, "a map out of range or of an odd size");
    buffer->state = MAP_PENDING;
    buffer->mapped_bytes = bytes;
    ask((request){signal, buffer, buffer->busy_until_ns + fake.latency_ns + fake.map_delay_ns,
                  fake.fails_maps});
}

static const void *mapped(lap_backend *backend, void *handle, uint32_t bytes) {
    (void)backend;
    const object *buffer = handle;
    bool readable = usable(buffer, LAP_MAP_BUFFER) &&
                    require(!fake.lost, "a read of a mapped range after loss") &&
                    require(buffer->state == MAPPED && bytes <= buffer->mapped_bytes,
                            "a read of a range that is not mapped");
    return readable && !fake.hides_mapped_range ? buffer->bytes : NULL;
}

static void unmap(lap_backend *backend, void *handle) {
    (void)backend;
    object *buffer = handle;
    lap_lock(&device_mutex);
    if (usable(buffer, LAP_MAP_BUFFER) &&
        require(buffer->state == MAPPED && !fake.lost, "an unmap of nothing, or after loss"))
        buffer->state = UNMAPPED;
    lap_unlock(&device_mutex);
}

static void work_done(lap_backend *backend, lap_signal *signal) {
    (void)backend;
    lap_lock(&device_mutex);
    int64_t due_ns = fake.work_done == WORK_DONE_SILENT  ? INT64_MAX
                     : fake.work_done == WORK_DONE_FAILS ? 0
                                                         : queue_free_ns + fake.latency_ns;
    ask((request){signal, NULL, due_ns, fake.work_done == WORK_DONE_FAILS});
}

static void run_callback(void) {
    static _Thread_local bool running;
    if (fake.callback && !running) {
        running = true;
        fake.callback();
        running = false;
    }
}

static void submit(lap_backend *backend, void *queue, size_t count, const void *commands,
                   uint64_t *index_or_null) {
    (void)index_or_null;
    lap_lock(&device_mutex);
    int64_t now = fake_now();
    require(!fake.lost || (queue && !backend->submit_checks_device), "a submit after loss");
    fake.own_submits += !queue;
    if (fake.clock_sleeps && queue_free_ns > 0)
        slept_ns += LAP_MAX(0, now - queue_free_ns - fake.awake_ns);
    queue_free_ns = LAP_MAX(queue_free_ns, now);
    for (size_t index = 0; index < count; index++)
        queue_free_ns = execute(((void *const *)commands)[index], now, queue_free_ns,
                                fake.lost || (queue && fake.rejects_submits));
    if (backend->submit_checks_device)
        answer_until(now);
    lap_unlock(&device_mutex);
    run_callback();
}

static bool poll_device(lap_backend *backend) {
    (void)backend;
    lap_lock(&device_mutex);
    fake.polls++;
    int64_t now = fake.lost ? INT64_MAX - 1 : fake_now();
    answer_until(now);
    bool empty = queue_free_ns + fake.latency_ns <= now;
    lap_unlock(&device_mutex);
    run_callback();
    return empty;
}

static bool alive(lap_backend *backend) {
    (void)backend;
    return !fake.lost;
}

static void destroy(lap_backend *backend) {
    (void)backend;
    open_backends -= require(open_backends > 0, "a backend destroyed twice");
}

void fake_submit_work(int64_t ns) {
    void *encoder = fake_encoder();
    fake_work(encoder, ns, NULL);
    void *commands = finish_encoder(&fake.backend, encoder, NULL);
    submit(&fake.backend, &fake, 1, &commands, NULL);
    fake_release(commands);
    fake_release(encoder);
}

void fake_reset(void) {
    static const lap_backend_operations operations = {.create = create_object,
                                                      .retain = retain_object,
                                                      .release = release_object,
                                                      .stamp = encode_stamp,
                                                      .resolve = encode_resolve,
                                                      .copy = encode_copy,
                                                      .finish = finish_encoder,
                                                      .map = map,
                                                      .mapped = mapped,
                                                      .unmap = unmap,
                                                      .work_done = work_done,
                                                      .submit = submit,
                                                      .poll = poll_device,
                                                      .alive = alive,
                                                      .destroy = destroy};
    fake = (fake_device){.backend = {.call = &operations,
                                     .now = fake_now,
                                     .sleep = sleep_for,
                                     .device = "fake",
                                     .pass_stamps = true,
                                     .encoder_stamps = true,
                                     .in_pass_stamps = true,
                                     .tick_ns = 1},
                         .step_ns = 1,
                         .max_sets = 32};
    clock_ns = GPULAP_SECOND;
    queue_free_ns = slept_ns = 0;
}

lap_backend *fake_open(void) {
    open_backends++;
    return &fake.backend;
}

void fake_close(void) {
    answer_until(INT64_MAX);
    free(requests.items);
    memset(&requests, 0, sizeof requests);
    require(open_backends == 0, "a leaked backend");
    open_backends = 0;
    free_objects();
}
