#include "queue/proxy.h"

#include "base/platform.h"

#include <gpulap/base.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <unistd.h>

static struct {
    bool started;
    _Atomic bool waiting;
    int file;
    pthread_t thread;
} proxy;

static void interrupt(int number) {
    (void)number;
}

static void *await_lock(void *unused) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGRTMIN);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    flock(proxy.file, LOCK_EX);
    proxy.waiting = false;
    kill(getpid(), SIGURG);
    return unused;
}

void lap_start_proxy(int file) {
    proxy.file = file;
    proxy.waiting = true;
    proxy.started = pthread_create(&proxy.thread, NULL, await_lock, NULL) == 0;
}

bool lap_has_proxy(void) {
    return proxy.started;
}

bool lap_proxy_is_waiting(void) {
    return proxy.started && proxy.waiting;
}

void lap_dismiss_proxy(void) {
    if (!proxy.started)
        return;
    struct sigaction before;
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = interrupt}, &before);
    /* One signal may come before the thread is in flock. */
    for (; proxy.waiting; lap_sleep(GPULAP_MILLISECOND))
        pthread_kill(proxy.thread, SIGRTMIN);
    pthread_join(proxy.thread, NULL);
    sigaction(SIGRTMIN, &before, NULL);
    proxy.started = false;
}
