/* A forked child has copies of its parent's objects, but not the threads that may hold their locks,
 * and no right to their files or their GPU. So each such object notes its generation, and a public
 * call treats one from an earlier generation as NULL. */
#ifndef LAP_BASE_FORKS_H
#define LAP_BASE_FORKS_H

#include "base/platform.h"

/* This process's. It changes only in a new child, while that has one thread. */
extern uint32_t lap_generation;

/* For any object with a `generation`: itself, or NULL if it is NULL or inherited. */
#define LAP_OWN(object) ((object) && (object)->generation == lap_generation ? (object) : NULL)

/* Begins the definition of a function that runs in each new child, before fork returns. Each global
 * mutex needs one, to make it anew. */
#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#define LAP_AFTER_FORK(name)                                                                       \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void arrange_##name(void) {                                \
        pthread_atfork(NULL, NULL, name);                                                          \
    }                                                                                              \
    static void name(void)
#elif defined(__GNUC__)
#define LAP_AFTER_FORK(name) __attribute__((unused)) static void name(void)
#else
#define LAP_AFTER_FORK(name) static inline void name(void)
#endif

#endif
