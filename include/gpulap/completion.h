/* "Is my work done?" Make a gpulap_completion with gpulap_completion_create (gpulap/webgpu.h), or
 * borrow a profiler's.
 *
 * Any thread may call these functions, and only gpulap_wait blocks. Those that poll the device can
 * run the program's own WebGPU callbacks, and run the callbacks given to gpulap_when_done. */
#ifndef GPULAP_COMPLETION_H
#define GPULAP_COMPLETION_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_completion gpulap_completion;

/* Stands for all work that was submitted before the ticket was taken. A ticket is a plain number
 * that needs no freeing, and is valid as long as its gpulap_completion. Ticket 0 stands for no
 * work, and is always done. */
typedef uint64_t gpulap_ticket;

typedef enum gpulap_work {
    GPULAP_WORK_PENDING,
    GPULAP_WORK_DONE,
    GPULAP_WORK_LOST,       /* The device was lost before the work was seen done. */
    GPULAP_WORK_UNKNOWN,    /* No such ticket, or its gpulap_completion was destroyed first. */
    GPULAP_WORK_WOULD_BLOCK /* Only from gpulap_wait in a browser: pending, and not waited for. */
} gpulap_work;

typedef enum gpulap_notice {
    /* The queue's work-done callback. A readback takes over if it fails or stays silent. */
    GPULAP_NOTICE_WORK_DONE,
    GPULAP_NOTICE_READBACK /* A four-byte buffer, written after the work and then mapped. */
} gpulap_notice;

/* Zero selects each default. */
typedef struct gpulap_completion_options {
    gpulap_notice notice;
    gpulap_allocator allocator;
} gpulap_completion_options;

typedef void (*gpulap_work_callback)(void *user, gpulap_ticket ticket, gpulap_work work);

/* A ticket for the work submitted so far, by anyone, to the device's queue. */
GPULAP_API gpulap_ticket gpulap_take_ticket(gpulap_completion *completion);

/* Polls the device, and returns the ticket's state. Done and lost are final. */
GPULAP_API gpulap_work gpulap_test(gpulap_completion *completion, gpulap_ticket ticket);

/* Blocks until the ticket is no longer pending, or for timeout_ns. A browser cannot block, so use
 * gpulap_when_done there. */
GPULAP_API gpulap_work gpulap_wait(gpulap_completion *completion, gpulap_ticket ticket,
                                   int64_t timeout_ns);

/* Registers a callback, which a later poll runs once when the ticket is no longer pending.
 * Callbacks run one at a time, and may call anything except gpulap_completion_destroy and
 * gpulap_destroy. */
GPULAP_API gpulap_status gpulap_when_done(gpulap_completion *completion, gpulap_ticket ticket,
                                          gpulap_work_callback callback, void *user);

/* Polls, and counts the pending tickets. */
GPULAP_API uint64_t gpulap_in_flight(gpulap_completion *completion);

/* Polls the device. Returns done if the queue is empty, and pending while it holds any work, with
 * or without a ticket. */
GPULAP_API gpulap_work gpulap_queue_state(gpulap_completion *completion);

/* Returns how gpulap currently learns that work is done. */
GPULAP_API gpulap_notice gpulap_completion_notice(gpulap_completion *completion);

/* Tells gpulap that the device is lost. Call it from your device-lost callback. It is safe inside
 * any callback. */
GPULAP_API void gpulap_completion_lose_device(gpulap_completion *completion);

/* Runs the remaining callbacks and frees the completion, without waiting for pending work. No other
 * call may be in progress. NULL is ignored. */
GPULAP_API void gpulap_completion_destroy(gpulap_completion *completion);

#ifdef __cplusplus
}
#endif
#endif
