#include "capture/callbacks.h"

#include "base/forks.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct callback {
    const struct lap_device *device;
    WGPUBuffer buffer; /* NULL for work done. */
    WGPUBufferMapCallbackInfo map;
    WGPUQueueWorkDoneCallbackInfo work;
    WGPUMapAsyncStatus map_status;
    WGPUQueueWorkDoneStatus work_status;
    char *held_message;
    struct callback *next;
} callback;

static _Thread_local unsigned holding;
static lap_mutex mutex = LAP_MUTEX_INITIALIZER;
static callback *first_held;
static _Atomic size_t held_count;

static const int64_t least_grace_ns = 250 * GPULAP_MILLISECOND;
static _Thread_local bool is_exiting;
static int64_t suspended_ns;
static _Atomic int64_t resume_ns;

LAP_AFTER_FORK(forget_other_threads) {
    lap_mutex_init(&mutex);
    resume_ns = 0;
}

void lap_begin_holding(void) {
    holding++;
}

void lap_end_holding(void) {
    holding--;
}

void lap_suspend_other_threads(void) {
    is_exiting = true;
    suspended_ns = lap_now();
    resume_ns = INT64_MAX;
}

void lap_resume_other_threads(void) {
    int64_t now = lap_now();
    resume_ns = now + LAP_MAX(now - suspended_ns, least_grace_ns);
}

static bool is_suspended(void) {
    return resume_ns != 0 && !is_exiting && lap_now() < resume_ns;
}

static void run(callback *due, WGPUStringView message) {
    if (due->buffer)
        due->map.callback(due->map_status, message, due->map.userdata1, due->map.userdata2);
    else
#ifdef LAP_CURRENT_HEADER
        due->work.callback(due->work_status, message, due->work.userdata1, due->work.userdata2);
#else
        due->work.callback(due->work_status, due->work.userdata1, due->work.userdata2);
#endif
    free(due->held_message);
    free(due);
}

static void run_or_hold(callback *due, WGPUStringView message) {
    if (!holding && !is_suspended()) {
        /* Those that are held fell due before it. */
        lap_run_held_callbacks(due->device);
        run(due, message);
        return;
    }
    due->held_message = message.data ? strndup(message.data, message.length) : NULL;
    lap_lock(&mutex);
    callback **end = &first_held;
    while (*end)
        end = &(*end)->next;
    *end = due;
    held_count++;
    lap_unlock(&mutex);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *due, void *unused) {
    (void)unused;
    ((callback *)due)->map_status = status;
    run_or_hold(due, message);
}

#ifdef LAP_CURRENT_HEADER
static void on_work_done(WGPUQueueWorkDoneStatus status, WGPUStringView message, void *due,
                         void *unused) {
#else
static void on_work_done(WGPUQueueWorkDoneStatus status, void *due, void *unused) {
    WGPUStringView message = {0};
#endif
    (void)unused;
    ((callback *)due)->work_status = status;
    run_or_hold(due, message);
}

WGPUBufferMapCallbackInfo lap_wrap_map_callback(WGPUBufferMapCallbackInfo info,
                                                const struct lap_device *device,
                                                WGPUBuffer buffer) {
    callback *wrapped = info.callback && device ? malloc(sizeof *wrapped) : NULL;
    if (wrapped) {
        *wrapped = (callback){.device = device, .buffer = buffer, .map = info};
        info.callback = on_mapped;
        info.userdata1 = wrapped;
    }
    return info;
}

WGPUQueueWorkDoneCallbackInfo lap_wrap_work_callback(WGPUQueueWorkDoneCallbackInfo info,
                                                     const struct lap_device *device) {
    callback *wrapped = info.callback && device ? malloc(sizeof *wrapped) : NULL;
    if (wrapped) {
        *wrapped = (callback){.device = device, .work = info};
        info.callback = on_work_done;
        info.userdata1 = wrapped;
    }
    return info;
}

/* The oldest of a device, or of a buffer. */
static callback *take_held(const void *owner) {
    if (held_count == 0 || !owner)
        return NULL;
    lap_lock(&mutex);
    callback **link = &first_held;
    while (*link && owner != (*link)->device && owner != (*link)->buffer)
        link = &(*link)->next;
    callback *taken = *link;
    if (taken) {
        *link = taken->next;
        held_count--;
    }
    lap_unlock(&mutex);
    return taken;
}

static WGPUStringView view_of(const char *text) {
    return (WGPUStringView){text, text ? strlen(text) : 0};
}

void lap_run_held_callbacks(const struct lap_device *device) {
    while (is_suspended())
        lap_sleep(GPULAP_MILLISECOND);
    for (callback *due; (due = take_held(device));)
        run(due, view_of(due->held_message));
}

static void run_aborted(callback *due, bool by_unmap) {
    due->map_status = WGPUMapAsyncStatus_Aborted;
    /* As each words it. */
    run(due, view_of(!lap_is_dawn() ? "Validation Error\n\nCaused by:\n  Buffer map aborted\n"
                     : by_unmap     ? "Buffer was unmapped before mapping was resolved."
                                    : "Buffer was destroyed before mapping was resolved."));
}

void lap_abort_held_map(WGPUBuffer buffer, bool by_unmap) {
    callback *due = take_held(buffer);
    if (due)
        run_aborted(due, by_unmap);
}

void lap_end_held_callbacks(const struct lap_device *device) {
    for (callback *due; (due = take_held(device));) {
        if (due->buffer)
            run_aborted(due, false);
        else
            run(due, view_of(due->held_message));
    }
}
