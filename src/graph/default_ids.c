#include "graph/default_ids.h"

#include "inspector/graphs.h"

#include <stdatomic.h>

/* Past as many as an inspector can watch, numbers are not used again. */
static _Atomic bool taken[LAP_MAX_GRAPHS];
static _Atomic uint64_t taken_past_those;

uint64_t lap_take_default_id(void) {
    for (size_t index = 0; index < LAP_MAX_GRAPHS; index++)
        if (!taken[index] && !atomic_exchange(&taken[index], true))
            return index + 1;
    return LAP_MAX_GRAPHS + ++taken_past_those;
}

void lap_return_default_id(uint64_t number) {
    if (number > 0 && number <= LAP_MAX_GRAPHS)
        taken[number - 1] = false;
}
