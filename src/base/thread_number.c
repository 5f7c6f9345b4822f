#include "base/platform.h"

#include <stdatomic.h>

uint32_t lap_thread_number(void) {
    static _Atomic uint32_t threads;
    static _Thread_local uint32_t number;
    if (number == 0)
        number = ++threads;
    return number;
}
