#include "web/backend.h"

#include "base/memory.h"
#include "web/wasm.h"

#include <stdlib.h>

LAP_IMPORT(now) double lap_js_now(void);
LAP_IMPORT(create) void *lap_js_create(lap_backend *, lap_object type, uint32_t size);
LAP_IMPORT(release) void lap_js_release(lap_backend *, lap_object type, void *object);
LAP_IMPORT(resolve)
void lap_js_resolve(lap_backend *, void *encoder, void *set, uint32_t first, uint32_t count,
                    void *buffer, uint32_t offset);
LAP_IMPORT(copy)
void lap_js_copy(lap_backend *, void *encoder, void *source, void *destination, uint32_t bytes);
LAP_IMPORT(map) void lap_js_map(lap_backend *, void *buffer, uint32_t bytes, lap_signal *signal);
LAP_IMPORT(read) bool lap_js_read(void *buffer, uint32_t bytes, void *to);
LAP_IMPORT(unmap) void lap_js_unmap(lap_backend *, void *buffer);
LAP_IMPORT(workDone) void lap_js_work_done(lap_backend *, lap_signal *signal);
LAP_IMPORT(finish) void *lap_js_finish(lap_backend *, void *encoder, const void *descriptor);
LAP_IMPORT(submit)
void lap_js_submit(lap_backend *, void *queue, size_t count, const void *commands, uint64_t *index);
LAP_IMPORT(poll) bool lap_js_poll(lap_backend *);

/* A page's clock stands still between its steps. This one does not, or scopes that follow one
 * another would seem to nest. */
int64_t lap_now(void) {
    static int64_t latest;
    int64_t now = (int64_t)(lap_js_now() * 1e6);
    return latest = LAP_MAX(now, latest + 1);
}

uint32_t lap_thread_number(void) {
    return 1;
}

/* The page's objects are not kept, and their numbers are not given out again. */
static void retain(lap_backend *backend, lap_object type, void *object) {
    (void)backend, (void)type, (void)object;
}

static const void *mapped(lap_backend *backend, void *buffer, uint32_t bytes) {
    (void)backend;
    static LAP_ARRAY(char) copy;
    return LAP_RESERVE(&(gpulap_allocator){0}, copy, bytes) &&
                   lap_js_read(buffer, bytes, copy.items)
               ? copy.items
               : NULL;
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
static const lap_backend_operations operations = {.create = lap_js_create,
                                                  .retain = retain,
                                                  .release = lap_js_release,
                                                  .resolve = lap_js_resolve,
                                                  .copy = lap_js_copy,
                                                  .map = lap_js_map,
                                                  .mapped = mapped,
                                                  .unmap = lap_js_unmap,
                                                  .work_done = lap_js_work_done,
                                                  .finish = lap_js_finish,
                                                  .submit = lap_js_submit,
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

LAP_EXPORT(void, answer, lap_signal *signal, bool succeeded) {
    lap_signal_answer(signal, succeeded, lap_now());
}
