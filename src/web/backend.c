#include "web/backend.h"

#include "base/memory.h"
#include "web/wasm.h"

#include <stdlib.h>

LAP_IMPORT(now) double lap_js_now(void);
LAP_IMPORT(create) void *lap_js_create(lap_object type, uint32_t size);
LAP_IMPORT(release) void lap_js_release(void *object);
LAP_IMPORT(resolve)
void lap_js_resolve(void *encoder, void *set, uint32_t first, uint32_t count, void *buffer,
                    uint32_t offset);
LAP_IMPORT(copy) void lap_js_copy(void *source, void *destination);
LAP_IMPORT(map) void lap_js_map(void *buffer, uint32_t bytes, lap_signal *signal);
LAP_IMPORT(read) bool lap_js_read(void *buffer, void *to);
LAP_IMPORT(workDone) void lap_js_work_done(lap_signal *signal);
LAP_IMPORT(finish) void *lap_js_finish(void *encoder);
LAP_IMPORT(submit) void lap_js_submit(void *commands);
LAP_IMPORT(submitForPage) void lap_js_submit_for_page(void);
LAP_IMPORT(poll) bool lap_js_poll(lap_backend *);

static bool clock_is_held;
static double reading_ms; /* Negative if there is none to hold. */

void lap_web_hold_clock(bool held) {
    clock_is_held = held;
    reading_ms = -1;
}

/* A page's clock stands still between its steps. This one does not, or scopes that follow one
 * another would seem to nest. */
static int64_t advance_to(double ms) {
    static int64_t latest;
    int64_t now = (int64_t)(ms * 1e6);
    return latest = LAP_MAX(now, latest + 1);
}

int64_t lap_now(void) {
    if (!clock_is_held || reading_ms < 0)
        reading_ms = lap_js_now();
    return advance_to(reading_ms);
}

uint32_t lap_thread_number(void) {
    return 1;
}

/* The page's objects are not kept, and their numbers are not given out again. */
static void retain(lap_backend *backend, lap_object type, void *object) {
    (void)backend, (void)type, (void)object;
}

/* gpulap's own have odd numbers. */
static bool is_of_page(const void *object) {
    return (uintptr_t)object % 2 == 0;
}

static void *create(lap_backend *backend, lap_object type, uint32_t size) {
    (void)backend;
    return lap_js_create(type, size);
}

static void release(lap_backend *backend, lap_object type, void *object) {
    (void)backend, (void)type;
    if (!is_of_page(object))
        lap_js_release(object);
}

static void resolve(lap_backend *backend, void *encoder, void *set, uint32_t first, uint32_t count,
                    void *buffer, uint32_t offset) {
    (void)backend;
    lap_js_resolve(encoder, set, first, count, buffer, offset);
}

/* TypeScript makes the copy later, with the map. */
static void copy(lap_backend *backend, void *encoder, void *source, void *destination,
                 uint32_t bytes) {
    (void)backend, (void)encoder, (void)bytes;
    lap_js_copy(source, destination);
}

static void map(lap_backend *backend, void *buffer, uint32_t bytes, lap_signal *signal) {
    (void)backend;
    lap_js_map(buffer, bytes, signal);
}

static const void *mapped(lap_backend *backend, void *buffer, uint32_t bytes) {
    (void)backend;
    static LAP_ARRAY(char) room;
    return LAP_RESERVE(&(gpulap_allocator){0}, room, bytes) && lap_js_read(buffer, room.items)
               ? room.items
               : NULL;
}

/* What was read is a copy. */
static void unmap(lap_backend *backend, void *buffer) {
    (void)backend, (void)buffer;
}

static void work_done(lap_backend *backend, lap_signal *signal) {
    (void)backend;
    lap_js_work_done(signal);
}

static void *finish(lap_backend *backend, void *encoder, const void *descriptor) {
    (void)backend, (void)descriptor;
    return is_of_page(encoder) ? encoder : lap_js_finish(encoder);
}

/* Without brackets, a submit of gpulap's own has at most one command buffer, and no queue. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the table of operations gives its type. */
static void submit(lap_backend *backend, void *queue, size_t count, const void *commands,
                   uint64_t *index) {
    (void)backend, (void)index;
    if (queue)
        lap_js_submit_for_page();
    else
        lap_js_submit(count ? *(void *const *)commands : NULL);
    reading_ms = -1;
}

/* There is nothing to ask: TypeScript calls loseDevice when the page is told of a loss. */
static bool alive(lap_backend *backend) {
    (void)backend;
    return true;
}

static void destroy(lap_backend *backend) {
    (void)backend;
}

/* There is no `stamp`: the standard has stamps only at the ends of passes. */
static const lap_backend_operations operations = {.create = create,
                                                  .retain = retain,
                                                  .release = release,
                                                  .resolve = resolve,
                                                  .copy = copy,
                                                  .map = map,
                                                  .mapped = mapped,
                                                  .unmap = unmap,
                                                  .work_done = work_done,
                                                  .finish = finish,
                                                  .submit = submit,
                                                  .poll = lap_js_poll,
                                                  .alive = alive,
                                                  .destroy = destroy};

lap_backend lap_web_backend = {.call = &operations, .now = lap_now, .api = "WebGPU", .tick_ns = 1};

LAP_EXPORT(void, describeDevice, const char *device, const char *driver, bool software, bool stamps,
           bool raw_ticks, int32_t clock_step_ns) {
    lap_backend *backend = &lap_web_backend;
    snprintf(backend->device, sizeof backend->device, "%s", device);
    snprintf(backend->driver, sizeof backend->driver, "%s", driver);
    backend->software = software;
    backend->pass_stamps = stamps;
    backend->period_from_driver = raw_ticks && !software;
    backend->now_step_ns = clock_step_ns;
}

LAP_EXPORT(void, answer, lap_signal *signal, bool succeeded, double now_ms) {
    lap_signal_answer(signal, succeeded, advance_to(now_ms));
}
