/* What the program's fences and semaphores show, once it sees them signalled. With the device's
 * lock.
 *
 * Batches that hold a dispatch or a draw are the device's "work", numbered from 1 across its
 * queues. A signal shows the newest work that comes before it, on its queue or through a semaphore.
 */
#ifndef LAP_VULKAN_SIGNALS_H
#define LAP_VULKAN_SIGNALS_H

#include "base/memory.h"

/* A fence, or a semaphore with the value that it has reached. */
typedef struct lap_vk_signal {
    uint64_t id, value;
    bool is_fence;
} lap_vk_signal;

typedef struct lap_vk_promise {
    lap_vk_signal signal;
    struct lap_vk_queue *queue;
    uint64_t serial, work; /* What is done by then. */
} lap_vk_promise;

typedef struct lap_vk_signals {
    LAP_ARRAY(lap_vk_promise) promises; /* Oldest first. */
    /* The newest work that is submitted, and that is known to be done. They may be read without the
     * lock. */
    _Atomic uint64_t work, done_work;
    uint64_t framed_work; /* The newest whose end has ended a frame, or no longer can. */
} lap_vk_signals;

/* The queue's latest batch makes this signal. A `partial` one waits for only some stages, and so
 * does not show that any batch is wholly done. */
void lap_vk_promise_signal(struct lap_vk_queue *queue, lap_vk_signal signal, bool partial);

/* The queue's next batch waits for this one. Returns whether that is sure to hold it no longer than
 * the queue's own earlier work does. */
bool lap_vk_await_signal(struct lap_vk_queue *queue, lap_vk_signal signal);

/* Notes what is done. Returns whether it was promised, and then raises *work to what it shows. */
bool lap_vk_see_signal(lap_vk_signals *signals, lap_vk_signal signal, uint64_t *work);

/* Whether it is promised to reach a higher value. */
bool lap_vk_is_rising(const lap_vk_signals *signals, lap_vk_signal signal);

/* Lets go of the promises that can tell nothing more. */
void lap_vk_forget_signals(lap_vk_signals *signals);

/* Its payload goes elsewhere, and no longer tells of this device's work. */
void lap_vk_forget_signal(lap_vk_signals *signals, lap_vk_signal signal);

#endif
