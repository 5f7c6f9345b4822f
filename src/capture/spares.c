#include "capture/spares.h"

#include "base/forks.h"

static lap_mutex mutex = LAP_MUTEX_INITIALIZER;

LAP_AFTER_FORK(free_spares) {
    lap_mutex_init(&mutex);
}

void *lap_take_spare(lap_spare **list) {
    lap_lock(&mutex);
    lap_spare *taken = *list;
    if (taken)
        *list = taken->next;
    lap_unlock(&mutex);
    return taken;
}

void lap_keep_spare(lap_spare **list, lap_spare *block) {
    lap_lock(&mutex);
    block->next = *list;
    *list = block;
    lap_unlock(&mutex);
}
