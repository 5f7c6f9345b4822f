/* Which objects are alive. Some values and objects hold a pointer to another, and a program may
 * destroy that one first: they ask here before they follow it. Any thread, and none takes a lock.
 */
#ifndef LAP_BASE_LIVES_H
#define LAP_BASE_LIVES_H

#include <stdint.h>

/* An object of one kind may be made where one of another was. */
typedef enum lap_life_kind {
    LAP_PROFILER_LIFE,
    LAP_INSPECTOR_LIFE,
    LAP_PACE_LIFE
} lap_life_kind;

void lap_begin_life(const void *object, lap_life_kind kind);
void lap_end_life(const void *object, lap_life_kind kind);

/* 0 for NULL or a destroyed object. Otherwise a number that tells the object from earlier ones at
 * its address. While over 1,024 are alive, a destroyed one may pass for one of those past that. */
uint64_t lap_life_of(const void *object, lap_life_kind kind);

#endif
