#include "queue/order.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>

static uint32_t idlest_session(lap_queue_table *table) {
    bool busy[LAP_MAX_TICKETS] = {0};
    LAP_EACH_TICKET (ticket, table)
        busy[ticket->session] |= ticket->state != LAP_FREE;
    uint32_t idlest = 0;
    for (uint32_t index = 1; index < table->session_count; index++)
        if (!busy[index] &&
            (busy[idlest] || table->sessions[index].served < table->sessions[idlest].served))
            idlest = index;
    return idlest;
}

uint32_t lap_session_index(lap_queue_table *table, const char *name) {
    uint64_t hash = lap_hash_text(name);
    for (uint32_t index = 0; index < table->session_count; index++)
        if (table->sessions[index].name_hash == hash)
            return index;
    uint32_t index =
        table->session_count < LAP_MAX_TICKETS ? table->session_count++ : idlest_session(table);
    table->sessions[index] = (lap_session){.name_hash = hash};
    return index;
}

static int64_t held_ns(const lap_ticket *ticket, int64_t now_ns) {
    return ticket->state == LAP_RUNNING ? LAP_MAX(now_ns - ticket->changed_ns, 0) : 0;
}

int64_t lap_ran_ns(const lap_ticket *ticket, int64_t now_ns) {
    return ticket->ran_ns + held_ns(ticket, now_ns);
}

int64_t lap_waited_ns(const lap_ticket *ticket, int64_t now_ns) {
    return ticket->waited_ns + (lap_is_waiter(ticket) ? now_ns - ticket->changed_ns : 0);
}

static double faded_use(const lap_session *session, int64_t now_ns) {
    int64_t age_ns = LAP_MAX(now_ns - session->used_at_ns, 0);
    return session->used_ns > 0 ? session->used_ns * exp2(-(double)age_ns / LAP_USE_HALF_LIFE_NS)
                                : 0;
}

void lap_change_state(lap_queue_table *table, lap_ticket *ticket, lap_state state, int64_t now_ns) {
    if (ticket->state == LAP_RUNNING) {
        lap_session *session = &table->sessions[ticket->session];
        session->served = ticket->served = ++table->counter;
        if (table->rules.by_time_used) {
            session->used_ns = faded_use(session, now_ns) + (double)held_ns(ticket, now_ns);
            session->used_at_ns = now_ns;
        }
    }
    ticket->ran_ns = lap_ran_ns(ticket, now_ns);
    ticket->waited_ns = lap_waited_ns(ticket, now_ns);
    ticket->changed_ns = now_ns;
    ticket->offered_ns = 0;
    ticket->state = state;
}

int lap_free_lanes(lap_queue_table *table) {
    int lanes = LAP_MIN(table->rules.lanes, LAP_MAX_LANES);
    LAP_EACH_TICKET (ticket, table)
        lanes -= ticket->state == LAP_RUNNING;
    return lanes;
}

typedef struct place {
    int rank;
    double used_ns;
    uint64_t session_served, served, arrival;
} place;

/* `leaving`, if not NULL, is placed as though it had just left its lane. */
static place place_of(const lap_queue_moment *view, const lap_ticket *ticket,
                      const lap_ticket *leaving) {
    const lap_session *session = &view->table->sessions[ticket->session];
    place found = {lap_rank(ticket->kind, ticket->move), 0, session->served, ticket->served,
                   ticket->arrival};
    bool shares_session = leaving && leaving->session == ticket->session;
    if (view->table->rules.by_time_used)
        found.used_ns = faded_use(session, view->now_ns) +
                        (shares_session ? (double)held_ns(leaving, view->now_ns) : 0);
    if (shares_session)
        found.session_served = UINT64_MAX;
    if (ticket == leaving)
        found.served = UINT64_MAX;
    return found;
}

static bool is_before(place a, place b) {
    return a.rank != b.rank                       ? a.rank < b.rank
           : a.used_ns != b.used_ns               ? a.used_ns < b.used_ns
           : a.session_served != b.session_served ? a.session_served < b.session_served
           : a.served != b.served                 ? a.served < b.served
                                                  : a.arrival < b.arrival;
}

bool lap_goes_before(const lap_queue_moment *view, const lap_ticket *a, const lap_ticket *b) {
    return is_before(place_of(view, a, NULL), place_of(view, b, NULL));
}

static bool wants_lane(const lap_queue_moment *view, const lap_ticket *ticket) {
    return lap_is_waiter(ticket) && !(view->table->paused && ticket->state == LAP_WAITING) &&
           !(ticket->offered_ns && view->now_ns - ticket->offered_ns >= LAP_OFFER_NS);
}

size_t lap_next_waiters(const lap_queue_moment *view, lap_ticket *chosen[LAP_MAX_LANES]) {
    int count = 0, lanes = lap_free_lanes(view->table);
    for (const lap_ticket *previous = NULL; count < lanes;) {
        lap_ticket *best = NULL;
        LAP_EACH_TICKET (ticket, view->table)
            if (wants_lane(view, ticket) &&
                (!previous || lap_goes_before(view, previous, ticket)) &&
                (!best || lap_goes_before(view, ticket, best)))
                best = ticket;
        if (!best)
            break;
        if (view->responsive(view->user, best))
            chosen[count++] = best;
        previous = best;
    }
    return (size_t)count;
}

lap_demand lap_demand_on(const lap_queue_moment *view, const lap_ticket *holder) {
    lap_queue_table *table = view->table;
    lap_demand none = {LAP_NEVER, false};
    if (lap_free_lanes(table) > 0)
        return none;
    place own = place_of(view, holder, holder);
    int ahead = 0;
    bool better_ticket = false, better_waiter = false;
    LAP_EACH_TICKET (ticket, table) {
        bool holds = ticket->state == LAP_RUNNING;
        if (ticket == holder || !(holds || wants_lane(view, ticket)))
            continue;
        place other = place_of(view, ticket, holder);
        bool better = other.rank < own.rank;
        bool matters = ahead < table->rules.lanes || (better && !better_waiter);
        if (!matters || !is_before(other, own) || !(holds || view->responsive(view->user, ticket)))
            continue;
        ahead++;
        better_ticket |= better;
        better_waiter |= better && !holds;
    }
    if (ahead < table->rules.lanes)
        return none;
    return (lap_demand){better_ticket ? 0 : holder->changed_ns + LAP_HOLD_NS, better_waiter};
}
