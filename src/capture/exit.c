#include "capture/exit.h"

#include "capture/callbacks.h"
#include "capture/device.h"
#include "profiler/progress.h"

#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    FLUSH_SECONDS = 2
};

static sem_t flushed;

static void *flush_devices(void *unused) {
    lap_begin_holding();
    int64_t deadline = lap_now() + FLUSH_SECONDS * GPULAP_SECOND;
    for (lap_device *device = lap_devices(); device; device = device->next) {
        if (lap_device_acquire_while_in_use(device)) {
            lap_framing_saw_exit(&device->watcher.framing);
            lap_settle_for_exit(device->profiler, deadline - lap_now());
            lap_device_release(device);
        }
    }
    sem_post(&flushed);
    return unused;
}

/* On a thread of its own, since exit may have been called from a callback or a signal handler, with
 * WebGPU's locks held. That thread is then left behind. */
void lap_flush_devices(void) {
    static _Atomic pid_t flushed_process;
    bool open = false;
    for (lap_device *device = lap_devices(); device; device = device->next)
        open |= device->users != 0;
    if (!open || atomic_exchange(&flushed_process, getpid()) == getpid())
        return;
    sigset_t all, before;
    sigfillset(&all);
    sem_init(&flushed, 0, 0);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    lap_suspend_other_threads();
    pthread_t thread;
    if (pthread_create(&thread, NULL, flush_devices, NULL) == 0) {
        struct timespec limit;
        clock_gettime(CLOCK_REALTIME, &limit);
        limit.tv_sec += FLUSH_SECONDS + 1;
        if (sem_timedwait(&flushed, &limit) == 0)
            pthread_join(thread, NULL);
    }
    lap_resume_other_threads();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
