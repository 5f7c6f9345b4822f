#include "capture/alike.h"

#include "base/forks.h"

static lap_mutex mutex = LAP_MUTEX_INITIALIZER;

LAP_AFTER_FORK(free_alike) {
    lap_mutex_init(&mutex);
}

void lap_lock_alike(void) {
    lap_lock(&mutex);
}

void lap_unlock_alike(void) {
    lap_unlock(&mutex);
}
