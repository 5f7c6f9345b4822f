#include "profiler/signal.h"

#include <stdlib.h>

lap_signals *lap_signals_create(size_t count) {
    lap_signals *block = calloc(1, sizeof *block + count * sizeof block->items[0]);
    if (!block)
        return NULL;
    block->references = 1;
    for (size_t index = 0; index < count; index++)
        block->items[index].block = block;
    return block;
}

void lap_signals_release(lap_signals *block) {
    if (block && --block->references == 0)
        free(block);
}

void lap_signal_arm(lap_signal *signal) {
    signal->block->references++;
    signal->answer = LAP_WAITING;
}

void lap_signal_answer(lap_signal *signal, bool succeeded, int64_t now_ns) {
    lap_signals *block = signal->block;
    signal->answered_ns = now_ns;
    signal->answer = succeeded ? LAP_SUCCEEDED : LAP_FAILED;
    lap_signals_release(block);
}
