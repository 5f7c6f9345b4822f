#include "vulkan/exit.h"

#include "channel/exit_flush.h"
#include "vulkan/progress.h"

#include <stdlib.h>
#include <unistd.h>

/* glibc's means for C++'s thread_local destructors. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);
extern void *__dso_handle;
/* NOLINTEND(bugprone-reserved-identifier) */

static lap_mutex flushing = LAP_MUTEX_INITIALIZER;
static _Atomic uint32_t driven_generation = UINT32_MAX;
static _Thread_local bool driving;

LAP_AFTER_FORK(renew_lock) {
    lap_mutex_init(&flushing);
}

static void flush_devices(int64_t deadline_ns) {
    lap_lock(&flushing);
    for (lap_vk_entry *entry = lap_vk_devices; entry; entry = entry->next) {
        lap_vk_device *device = entry->state;
        if (device && lap_vk_is_watched(device))
            lap_vk_flush(device, deadline_ns);
    }
    lap_unlock(&flushing);
}

static void flush(void) {
    bool any = false;
    for (lap_vk_entry *entry = lap_vk_devices; entry; entry = entry->next)
        any |= entry->key != NULL;
    if (any && driven_generation == lap_generation)
        lap_flush_for_exit(flush_devices);
}

static void flush_first(void *unused) {
    (void)unused;
    flush();
}

/* Work that is still pending must not outlast the driver's own exit handlers, some of which it
 * registers late. The main thread's destructors run before them all. The handler serves an exit
 * from another thread, and work that the program's own handlers submit. */
void lap_vk_drive(void) {
    static atomic_flag arranged = ATOMIC_FLAG_INIT;
    if (driving && driven_generation == lap_generation)
        return;
    driven_generation = lap_generation;
    if (!atomic_flag_test_and_set(&arranged))
        atexit(flush);
    if (!driving && gettid() == getpid())
        __cxa_thread_atexit_impl(flush_first, NULL, &__dso_handle);
    driving = true;
}

bool lap_vk_is_driving(void) {
    return driving;
}

void lap_vk_withdraw(const lap_vk_device *device) {
    lap_lock(&flushing);
    lap_vk_unregister(&lap_vk_devices, device);
    lap_unlock(&flushing);
}
