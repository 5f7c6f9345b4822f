/* All that the profiler asks of a WebGPU implementation. Handles are the implementation's own.
 * Any thread may call any operation. */
#ifndef LAP_BACKEND_H
#define LAP_BACKEND_H

#include "base/platform.h"
#include "profiler/signal.h"

typedef enum lap_object {
    LAP_QUERY_SET,
    LAP_RESOLVE_BUFFER,
    LAP_MAP_BUFFER,
    LAP_ENCODER,
    LAP_COMMANDS,
    LAP_COMPUTE_PASS,
    LAP_RENDER_PASS
} lap_object;

typedef struct lap_backend lap_backend;

typedef struct lap_backend_operations {
    /* A query set of `size` slots, a buffer of `size` bytes, or an encoder. NULL on refusal, which
     * the program must not hear of. */
    void *(*create)(lap_backend *, lap_object type, uint32_t size);
    void (*retain)(lap_backend *, lap_object type, void *object);
    void (*release)(lap_backend *, lap_object type, void *object);

    void (*stamp)(lap_backend *, lap_object type, void *encoder_or_pass, void *set, uint32_t slot);
    void (*resolve)(lap_backend *, void *encoder, void *set, uint32_t first, uint32_t count,
                    void *buffer, uint32_t offset);
    /* A NULL source clears. */
    void (*copy)(lap_backend *, void *encoder, void *source, void *destination, uint32_t bytes);

    void (*map)(lap_backend *, void *buffer, uint32_t bytes, lap_signal *signal);
    /* Only for a mapped buffer of a device known to be alive. May be NULL all the same. */
    const void *(*mapped)(lap_backend *, void *buffer, uint32_t bytes);
    /* Likewise. */
    void (*unmap)(lap_backend *, void *buffer);
    void (*work_done)(lap_backend *, lap_signal *signal);

    /* These four can run the program's callbacks, which can call gpulap: hold no lock. */
    void *(*finish)(lap_backend *, void *encoder, const void *descriptor);
    void (*submit)(lap_backend *, void *queue_or_null, size_t count, const void *commands,
                   uint64_t *index_or_null);
    bool (*poll)(lap_backend *); /* Returns whether the queue is empty. */
    bool (*alive)(lap_backend *);

    void (*destroy)(lap_backend *);
} lap_backend_operations;

struct lap_backend {
    const lap_backend_operations *call;
    int64_t (*now)(void);
    int64_t now_step_ns;       /* Of that clock, if it is coarse; else 0. */
    void (*sleep)(int64_t ns); /* NULL where no answer can come during a wait. */
    char device[256], driver[256];
    const char *api;
    bool software;
    bool pass_stamps, encoder_stamps, in_pass_stamps;
    /* Without encoder stamps: `stamp` still takes an encoder, and writes with an empty pass. Only
     * some APIs keep such a pass in order with the rest. */
    bool stamps_by_empty_pass;
    bool needs_both_stamps; /* A pass cannot leave out its first, so there are no laps. */
    double tick_ns;
    bool period_from_driver; /* Even a period of 1 is then only the driver's word. */
    /* A submit also polls, and returns only if the device is alive. */
    bool submit_checks_device;
    /* One of the program's callbacks in that submit may destroy the device unnoticed. */
    bool destroyed_unnoticed;
};

static inline bool lap_can_block(const lap_backend *backend) {
    return !LAP_IN_BROWSER && backend->sleep;
}

/* Finishes, submits and releases an encoder of gpulap's own. */
static inline void lap_submit_own(lap_backend *backend, void *encoder) {
    void *commands = backend->call->finish(backend, encoder, NULL);
    backend->call->submit(backend, NULL, 1, &commands, NULL);
    backend->call->release(backend, LAP_COMMANDS, commands);
    backend->call->release(backend, LAP_ENCODER, encoder);
}

#endif
