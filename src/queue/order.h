/* The tickets of one queue, and who goes first. Nothing here asks the system anything. */
#ifndef LAP_QUEUE_ORDER_H
#define LAP_QUEUE_ORDER_H

#include "job/page.h"
#include "queue/classes.h"
#include "queue/config.h"

#define LAP_HOLD_NS (3 * GPULAP_SECOND)
#define LAP_OFFER_NS (3 * GPULAP_SECOND)
#define LAP_USE_HALF_LIFE_NS (60 * LAP_MINUTE)

enum {
    LAP_MAX_TICKETS = 2048
};

typedef enum lap_state {
    LAP_FREE,
    LAP_WAITING,
    LAP_RUNNING,
    LAP_YIELDED,
    LAP_ENDED /* Nothing of the job is left but its files. */
} lap_state;

/* Its writer may be killed between any two stores, so only `state` decides who holds a lane. */
typedef struct lap_ticket {
    _Atomic lap_state state;
    int32_t pid;
    uint32_t namesake; /* Not 0 if another ticket had this pid already. */
    uint32_t session;  /* An index of the table's. */
    lap_class kind;
    lap_move move;
    bool preempted;
    uint32_t neighbours;      /* Other jobs that have held a lane beside it. */
    uint64_t arrival, served; /* From the table's counter. */
    int64_t arrived_unix_ms, since_unix_ms, budget_ns;
    int64_t changed_ns;        /* When it entered its state. */
    int64_t ran_ns, waited_ns; /* Until then. */
    int64_t offered_ns;        /* When it was told of a free lane, if it has not looked since. */
    int64_t abandoned_ns;      /* When its wrapper and keeper were first found dead. */
} lap_ticket;

static inline bool lap_is_waiter(const lap_ticket *ticket) {
    return ticket->state == LAP_WAITING || ticket->state == LAP_YIELDED;
}

typedef struct lap_session {
    uint64_t name_hash, served;
    double used_ns; /* Time in lanes as of used_at_ns. It fades. */
    int64_t used_at_ns;
} lap_session;

/* In the line of queues that wait for a card: when the wait began, and was last kept up. */
typedef struct lap_card_place {
    int64_t since_unix_ms, renewed_unix_ms;
} lap_card_place;

/* Valid and empty when zeroed. */
typedef struct lap_queue_table {
    lap_rules rules;
    bool paused;
    uint64_t counter;
    uint32_t ticket_count, session_count; /* No place past these is in use. */
    lap_ticket tickets[LAP_MAX_TICKETS];
    lap_session sessions[LAP_MAX_TICKETS];
    lap_card_place card_place;
} lap_queue_table;

#define LAP_EACH_TICKET(ticket, table)                                                             \
    for (lap_ticket * (ticket) = (table)->tickets;                                                 \
         (ticket) < (table)->tickets + (table)->ticket_count; (ticket)++)

/* The index of the session with this name. Takes the place of an idle one if it must. */
uint32_t lap_session_index(lap_queue_table *table, const char *name);

int64_t lap_ran_ns(const lap_ticket *ticket, int64_t now_ns);
int64_t lap_waited_ns(const lap_ticket *ticket, int64_t now_ns);

/* Counts the time in the old state. Leaving a lane stamps the job and its session as served. */
void lap_change_state(lap_queue_table *table, lap_ticket *ticket, lap_state state, int64_t now_ns);

int lap_free_lanes(lap_queue_table *table);

/* The queue at one moment. */
typedef struct lap_queue_moment {
    lap_queue_table *table;
    int64_t now_ns;
    /* Whether a waiter could take a lane. It is dear, so it is asked only where it matters. */
    bool (*responsive)(void *user, lap_ticket *ticket);
    void *user;
} lap_queue_moment;

bool lap_goes_before(const lap_queue_moment *view, const lap_ticket *a, const lap_ticket *b);

/* The waiters to whom the free lanes are due, best first. Returns how many. */
size_t lap_next_waiters(const lap_queue_moment *view, lap_ticket *chosen[LAP_MAX_LANES]);

typedef struct lap_demand {
    int64_t give_way_at_ns; /* From when a turn gives way, or LAP_NEVER. */
    bool outranked;         /* By a waiter, to which it would give way. */
} lap_demand;

lap_demand lap_demand_on(const lap_queue_moment *view, const lap_ticket *holder);

#endif
