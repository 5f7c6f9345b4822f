/* Steps that make no WebGPU calls: threads, processes, and ways to end. */
#include "script.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

STEP(say) {
    puts(self->argument);
}

STEP(sleep_ms) {
    usleep(1000 * number_in(self));
}

/* Repeats its block until the named file exists. */
STEP(until) {
    while (access(self->argument, F_OK) != 0)
        run_steps(self->block);
}

STEP(heap) {
    struct mallinfo2 heap = mallinfo2();
    printf("heap %zu\n", heap.uordblks + heap.hblkhd);
}

static void *run_thread(void *block) {
    run_steps(block);
    return NULL;
}

STEP(threads) {
    pthread_t threads[8];
    int count = number_in(self);
    for (int index = 0; index < count; index++)
        pthread_create(&threads[index], NULL, run_thread, self->block);
    for (int index = 0; index < count; index++)
        pthread_join(threads[index], NULL);
}

STEP(fork) {
    int status = -1;
    if (fork() == 0) {
        run_steps(self->block);
        exit(EXIT_SUCCESS);
    }
    wait(&status);
    printf("child status %d\n", status);
}

static const step *at_exit_block, *signal_block;
static _Atomic bool signalled;

static void run_at_exit(void) {
    run_steps(at_exit_block);
}

STEP(at_exit) {
    at_exit_block = self->block;
    atexit(run_at_exit);
}

static void run_on_signal(int number) {
    (void)number;
    run_steps(signal_block);
    signalled = true;
}

STEP(on_signal) {
    signal_block = self->block;
    sigaction(number_in(self), &(struct sigaction){.sa_handler = run_on_signal}, NULL);
}

STEP(await_signal) {
    while (!signalled)
        usleep(1000);
}

STEP(raise) {
    raise(number_in(self));
}

STEP(exit) {
    exit(number_in(self));
}
