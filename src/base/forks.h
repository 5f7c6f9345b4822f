/* A forked child has copies of its parent's objects, but not the threads that may hold their locks,
 * and no right to their files or their GPU. So each such object notes its generation, and a public
 * call treats one from an earlier generation as NULL. */
#ifndef LAP_FORKS_H
#define LAP_FORKS_H

#include "base/platform.h"

/* Changes only in a new child, while that has one thread. */
extern uint32_t lap_forks;

/* For a new object to keep. Forks are counted from the first call on. */
uint32_t lap_generation(void);

static inline bool lap_is_inherited(uint32_t generation) {
    return generation != lap_forks;
}

/* For any object with a `generation`: itself, or NULL if it is NULL or inherited. */
#define LAP_OWN(object) ((object) && !lap_is_inherited((object)->generation) ? (object) : NULL)

/* Has `run` called in each new child, before fork returns. Does nothing where there is no fork. */
void lap_on_fork(void (*run)(void));

#endif
