/* The clock and threads. With files.h, all that the library asks of the operating system. */
#ifndef LAP_BASE_PLATFORM_H
#define LAP_BASE_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* In a browser an answer comes only once the program has returned, so a wait would never end.
 * No worker has a thread there: its owner does the work as it arises. */
#ifdef __EMSCRIPTEN__
#define LAP_IN_BROWSER true
#else
#define LAP_IN_BROWSER false
#endif

/* What the user types to run the command, for hints. npm puts no gpulap on the PATH. */
#ifdef __EMSCRIPTEN__
#define LAP_COMMAND "npx gpulap"
#else
#define LAP_COMMAND "gpulap"
#endif

/* Monotonic nanoseconds. */
int64_t lap_now(void);
void lap_sleep(int64_t ns);
/* In a browser only, where the clock is coarse: spins for a few steps, and returns their size. */
int64_t lap_now_step(void);

/* Numbers threads from 1, in order of first asking. */
uint32_t lap_thread_number(void);

#ifdef _WIN32
/* These stand for the system's types, which spares every file windows.h. */
typedef struct lap_mutex {
    void *slim_lock;
} lap_mutex;
typedef void *lap_thread, *lap_wake;
#define LAP_MUTEX_INITIALIZER                                                                      \
    { 0 }

void lap_mutex_init(lap_mutex *mutex);
void lap_mutex_free(lap_mutex *mutex);
void lap_lock(lap_mutex *mutex);
bool lap_try_lock(lap_mutex *mutex);
void lap_unlock(lap_mutex *mutex);
#else
#include <pthread.h>

typedef pthread_mutex_t lap_mutex;
typedef pthread_t lap_thread;
typedef pthread_cond_t lap_wake;
#define LAP_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER

static inline void lap_mutex_init(lap_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}
static inline void lap_mutex_free(lap_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}
static inline void lap_lock(lap_mutex *mutex) {
    pthread_mutex_lock(mutex);
}
static inline bool lap_try_lock(lap_mutex *mutex) {
    return pthread_mutex_trylock(mutex) == 0;
}
static inline void lap_unlock(lap_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}
#endif

/* A thread that calls `work` at once, at intervals, and when stopped. It takes no signals: the
 * program's handlers stay on the program's threads, and a closed pipe is only a failed write. */
typedef struct lap_worker {
    lap_thread thread;
    lap_mutex mutex;
    lap_wake wake;
    bool stopping;
    int64_t interval_ns;
    void (*work)(void *user, bool last);
    void *user;
} lap_worker;

bool lap_worker_start(lap_worker *worker, int64_t interval_ns, void (*work)(void *, bool),
                      void *user);
void lap_worker_stop(lap_worker *worker);

#endif
