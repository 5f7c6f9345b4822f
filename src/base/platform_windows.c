#include "base/platform.h"

#include <gpulap/base.h>
#include <process.h>
#include <windows.h>

_Static_assert(sizeof(lap_mutex) == sizeof(SRWLOCK), "a mutex is a slim lock");

int64_t lap_now(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * GPULAP_SECOND +
           count.QuadPart % rate.QuadPart * GPULAP_SECOND / rate.QuadPart;
}

static DWORD milliseconds(int64_t ns) {
    int64_t whole = ns / GPULAP_MILLISECOND + (ns % GPULAP_MILLISECOND > 0);
    return whole < INFINITE ? (DWORD)whole : INFINITE - 1;
}

/* Sleep alone lasts a whole tick of the scheduler, which is most of a frame. */
void lap_sleep(int64_t ns) {
    enum {
        HIGH_RESOLUTION = 2 /* Windows 10, from 2018. */
    };
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(ns / 100)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep(milliseconds(ns));
    if (timer)
        CloseHandle(timer);
}

void lap_mutex_init(lap_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void lap_mutex_free(lap_mutex *mutex) {
    (void)mutex;
}

void lap_lock(lap_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool lap_try_lock(lap_mutex *mutex) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void lap_unlock(lap_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

static unsigned __stdcall run_worker(void *argument) {
    lap_worker *worker = argument;
    worker->work(worker->user, false);
    for (bool last = false; !last;) {
        last = WaitForSingleObject(worker->wake, milliseconds(worker->interval_ns)) != WAIT_TIMEOUT;
        worker->work(worker->user, last);
    }
    return 0;
}

bool lap_worker_start(lap_worker *worker, int64_t interval_ns, void (*work)(void *, bool),
                      void *user) {
    *worker = (lap_worker){.interval_ns = interval_ns, .work = work, .user = user};
    worker->wake = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!worker->wake)
        return false;
    worker->thread =
        (HANDLE)_beginthreadex(NULL, 0, run_worker, worker, 0, NULL); /* NOLINT(*-to-ptr) */
    if (!worker->thread)
        CloseHandle(worker->wake);
    return worker->thread != NULL;
}

void lap_worker_stop(lap_worker *worker) {
    SetEvent(worker->wake);
    WaitForSingleObject(worker->thread, INFINITE);
    CloseHandle(worker->thread);
    CloseHandle(worker->wake);
}
