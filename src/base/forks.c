#include "base/forks.h"

uint32_t lap_forks;

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
void lap_on_fork(void (*run)(void)) {
    (void)run;
}

uint32_t lap_generation(void) {
    return lap_forks;
}
#else
void lap_on_fork(void (*run)(void)) {
    pthread_atfork(NULL, NULL, run);
}

static void count_fork(void) {
    lap_forks++;
}

static void start_counting(void) {
    lap_on_fork(count_fork);
}

uint32_t lap_generation(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_counting);
    return lap_forks;
}
#endif
