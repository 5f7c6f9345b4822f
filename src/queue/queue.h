/* One GPU's queue: a table in a file that each of its commands maps.
 *
 * The file's first byte is locked around each use of the table. Each ticket has a byte that its
 * wrapper, keeper and witness hold locked between them, so the kernel tells when all are gone. */
#ifndef LAP_QUEUE_QUEUE_H
#define LAP_QUEUE_QUEUE_H

#include "queue/card.h"
#include "queue/folder.h"
#include "queue/order.h"
#include "queue/record.h"

typedef struct lap_queue {
    unsigned gpu;
    uint32_t folder_id;
    lap_card card;

    /* Once open. */
    char folder[PATH_MAX];
    int file;
    lap_queue_table *table; /* NULL if the queue has never been used, and was not to be made. */

    /* Once joined. */
    lap_ticket *own;
    lap_record *record;
    char record_path[PATH_MAX];
    int lifeline;
    int blockers; /* As last told to others: see lap_want. */
} lap_queue;

/* Opens its card. `lock_setting` is LOCK's. */
void lap_choose_queue(lap_queue *queue, unsigned gpu, const char *lock_setting);

/* It stays open until the process ends. */
bool lap_open_queue(lap_queue *queue, bool make, gpulap_error *error);

/* Blocks. Everything below needs the lock. */
lap_queue_moment lap_lock_queue(lap_queue *queue);
void lap_unlock_queue(lap_queue *queue);

/* Adds a waiting ticket and makes its files. The newcomer's rules become the queue's. */
bool lap_join_queue(lap_queue *queue, lap_rules rules, lap_class kind, int64_t budget_ns,
                    const lap_description *description, gpulap_error *error);

/* Removes the ticket and its files. */
void lap_leave_queue(lap_queue *queue);

/* Clears up after dead wrappers: those of started jobs, or all. A ticket keeps its lane until the
 * last process of its job is gone. */
void lap_sweep_queue(lap_queue *queue, bool all);

/* Wakes the waiters to whom free lanes are due. Returns whether this process is one. */
bool lap_offer_lanes(lap_queue *queue, const lap_queue_moment *view);

/* Makes the other holders look again at who waits. */
void lap_ring_holders(lap_queue *queue);

/* Gives up any lane and the card, and offers them on. Does nothing to a job that has ended. */
void lap_step_aside(lap_queue *queue, const lap_queue_moment *view, lap_state state);

/* Kills whatever is left of the job at this path. Returns whether nothing was. */
bool lap_clear_job(const char *record_path);

/* For the last of a job's watchers: the same, until nothing is. Needs no lock, and blocks. */
void lap_clear_job_wholly(const char *record_path);

void lap_record_path(const lap_queue *queue, const lap_ticket *ticket, char path[PATH_MAX]);
bool lap_wrapper_is_stopped(const lap_ticket *ticket);

#endif
