#include "capture/callbacks.h"

#include "base/platform.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct callback {
    WGPUBuffer buffer; /* NULL for work done. */
    WGPUBufferMapCallbackInfo map;
    WGPUQueueWorkDoneCallbackInfo work;
    WGPUMapAsyncStatus map_status;
    WGPUQueueWorkDoneStatus work_status;
    struct callback *next;
} callback;

static _Thread_local bool holding;
static lap_mutex mutex = LAP_MUTEX_INITIALIZER;
static callback *first_held;
static _Atomic size_t held_count;

void lap_hold_callbacks(bool hold) {
    holding = hold;
}

static void run(callback *due, WGPUStringView message) {
    callback copy = *due;
    free(due);
    if (copy.buffer)
        copy.map.callback(copy.map_status, message, copy.map.userdata1, copy.map.userdata2);
    else
        copy.work.callback(copy.work_status, copy.work.userdata1, copy.work.userdata2);
}

static void run_or_hold(callback *due, WGPUStringView message) {
    if (!holding) {
        run(due, message);
        return;
    }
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

static void on_work_done(WGPUQueueWorkDoneStatus status, void *due, void *unused) {
    (void)unused;
    ((callback *)due)->work_status = status;
    run_or_hold(due, (WGPUStringView){0});
}

WGPUBufferMapCallbackInfo lap_wrap_map_callback(WGPUBufferMapCallbackInfo info, WGPUBuffer buffer) {
    callback *wrapped = info.callback && buffer ? malloc(sizeof *wrapped) : NULL;
    if (wrapped) {
        *wrapped = (callback){.buffer = buffer, .map = info};
        info.callback = on_mapped;
        info.userdata1 = wrapped;
    }
    return info;
}

WGPUQueueWorkDoneCallbackInfo lap_wrap_work_callback(WGPUQueueWorkDoneCallbackInfo info) {
    callback *wrapped = info.callback ? malloc(sizeof *wrapped) : NULL;
    if (wrapped) {
        *wrapped = (callback){.work = info};
        info.callback = on_work_done;
        info.userdata1 = wrapped;
    }
    return info;
}

/* The buffer's, or with NULL the oldest. */
static callback *take_held(WGPUBuffer buffer) {
    if (held_count == 0)
        return NULL;
    lap_lock(&mutex);
    callback **link = &first_held;
    while (*link && buffer && (*link)->buffer != buffer)
        link = &(*link)->next;
    callback *taken = *link;
    if (taken) {
        *link = taken->next;
        held_count--;
    }
    lap_unlock(&mutex);
    return taken;
}

void lap_run_held_callbacks(void) {
    for (callback *due; (due = take_held(NULL));)
        run(due, (WGPUStringView){"", 0});
}

void lap_abort_held_map(WGPUBuffer buffer) {
    callback *due = buffer ? take_held(buffer) : NULL;
    if (due) {
        due->map_status = WGPUMapAsyncStatus_Aborted;
        run(due, (WGPUStringView){"Buffer map aborted", WGPU_STRLEN});
    }
}
