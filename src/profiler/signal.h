/* Where a device's callback leaves its answer. It can come on any thread, inside any call, and
 * after its owner is gone, so it touches nothing else. */
#ifndef LAP_SIGNAL_H
#define LAP_SIGNAL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum lap_answer {
    LAP_WAITING,
    LAP_SUCCEEDED,
    LAP_FAILED
} lap_answer;

typedef struct lap_signal {
    _Atomic(lap_answer) answer;
    int64_t answered_ns; /* Valid once there is an answer. */
    struct lap_signals *block;
} lap_signal;

/* Freed by its owner or the last callback, whichever is later. For that reason it comes from the C
 * heap: the user's allocator may be gone by then. */
typedef struct lap_signals {
    _Atomic size_t references;
    lap_signal items[];
} lap_signals;

lap_signals *lap_signals_create(size_t count);
void lap_signals_release(lap_signals *block);

/* Each arming is answered once, and not repeated until then. */
void lap_signal_arm(lap_signal *signal);
void lap_signal_answer(lap_signal *signal, bool succeeded, int64_t now_ns);

#endif
