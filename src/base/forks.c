#include "base/forks.h"

uint32_t lap_generation;

LAP_AFTER_FORK(begin_generation) {
    lap_generation++;
}
