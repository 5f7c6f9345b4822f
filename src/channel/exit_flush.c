#include "channel/exit_flush.h"

#include "base/platform.h"

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_flag under_way = ATOMIC_FLAG_INIT;
static void (*flush_now)(int64_t deadline_ns);
static sem_t flushed;

static void *run_flush(void *unused) {
    flush_now(lap_now() + LAP_FLUSH_NS);
    sem_post(&flushed);
    return unused;
}

void lap_flush_for_exit(void (*flush)(int64_t deadline_ns)) {
    if (atomic_flag_test_and_set(&under_way))
        return;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    flush_now = flush;
    sem_init(&flushed, 0, 0);
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += LAP_FLUSH_NS / GPULAP_SECOND + 1;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_flush, NULL) != 0 ||
        (sem_timedwait(&flushed, &limit) == 0 && pthread_join(thread, NULL) == 0))
        atomic_flag_clear(&under_way);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
