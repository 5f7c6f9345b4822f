#include "base/platform.h"

#include <gpulap/base.h>
#include <signal.h>

#include <time.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * GPULAP_SECOND + now.tv_nsec;
}

static struct timespec as_timespec(int64_t ns) {
    return (struct timespec){.tv_sec = ns / GPULAP_SECOND, .tv_nsec = ns % GPULAP_SECOND};
}

int64_t lap_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

void lap_sleep(int64_t ns) {
    struct timespec duration = as_timespec(ns);
    nanosleep(&duration, NULL);
}

static void *run_worker(void *argument) {
    lap_worker *worker = argument;
    worker->work(worker->user, false);
    for (bool last = false; !last;) {
        struct timespec until = as_timespec(read_clock(CLOCK_REALTIME) + worker->interval_ns);
        lap_lock(&worker->mutex);
        if (!worker->stopping)
            pthread_cond_timedwait(&worker->wake, &worker->mutex, &until);
        last = worker->stopping;
        lap_unlock(&worker->mutex);
        worker->work(worker->user, last);
    }
    return NULL;
}

static void free_worker(lap_worker *worker) {
    pthread_cond_destroy(&worker->wake);
    lap_mutex_free(&worker->mutex);
}

bool lap_worker_start(lap_worker *worker, int64_t interval_ns, void (*work)(void *, bool),
                      void *user) {
    *worker = (lap_worker){.interval_ns = interval_ns, .work = work, .user = user};
    lap_mutex_init(&worker->mutex);
    pthread_cond_init(&worker->wake, NULL);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&worker->thread, NULL, run_worker, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!started)
        free_worker(worker);
    return started;
}

void lap_worker_stop(lap_worker *worker) {
    lap_lock(&worker->mutex);
    worker->stopping = true;
    pthread_cond_signal(&worker->wake);
    lap_unlock(&worker->mutex);
    pthread_join(worker->thread, NULL);
    free_worker(worker);
}
