#include "queue/lane.h"

#include "base/platform.h"
#include "queue/nesting.h"

void lap_begin_freeze(lap_queue_lane *lane) {
    lap_job_page *page = &lane->queue->record->page;
    lane->frozen_since_ns = lap_now();
    page->freeze_edges++;
    /* A turn from another of the job's threads must wait too. */
    page->give_way_at_ns = 0;
}

int64_t lap_end_freeze(lap_queue_lane *lane) {
    if (!lane->frozen_since_ns)
        return 0;
    lap_queue *queue = lane->queue;
    lap_job_page *page = &queue->record->page;
    int64_t frozen_ns = lap_now() - lane->frozen_since_ns;
    lane->frozen_since_ns = lane->outranked_since_ns = 0;
    lap_add_frozen(queue->record, queue->record_path, frozen_ns);
    page->freeze_edges++;
    lap_thaw(&lane->frozen);
    lap_page_answer(page, page->asked);
    return frozen_ns;
}

static void give_way(lap_queue_lane *lane, const lap_queue_moment *view, bool preempted) {
    lane->queue->own->preempted = preempted;
    lane->gave_way++;
    lap_step_aside(lane->queue, view, LAP_YIELDED);
}

/* Returns whether the job is to be pre-empted. */
static bool answer_demand(lap_queue_lane *lane, const lap_queue_moment *view) {
    lap_queue *queue = lane->queue;
    lap_job_page *page = &queue->record->page;
    if (page->ending)
        return false;
    uint32_t asked = page->asked;
    lap_demand demand = lap_demand_on(view, queue->own);
    /* Ranks are each user's own, so another queue's waiter counts as an equal. */
    if (lap_card_is_contended(&queue->card))
        demand.give_way_at_ns =
            LAP_MIN(demand.give_way_at_ns, queue->own->changed_ns + LAP_HOLD_NS);
    page->give_way_at_ns = demand.give_way_at_ns;
    bool is_due = view->now_ns >= demand.give_way_at_ns && !lap_has_nested_job(queue);
    if (asked != page->answered && is_due) {
        lap_begin_freeze(lane);
        give_way(lane, view, false);
        return false;
    }
    lap_page_answer(page, asked);
    if (!is_due || !demand.outranked || !queue->table->rules.preempt)
        lane->outranked_since_ns = 0;
    else if (!lane->outranked_since_ns)
        lane->outranked_since_ns = view->now_ns;
    return lane->outranked_since_ns &&
           view->now_ns - lane->outranked_since_ns >= LAP_PREEMPT_AFTER_NS;
}

/* The job stops before its lane is offered. That is slow, so the queue may have changed by then. */
static bool preempt(lap_queue_lane *lane) {
    lap_queue *queue = lane->queue;
    lap_begin_freeze(lane);
    lap_freeze_descendants(lane->keeper, &lane->frozen);
    lap_queue_moment view = lap_lock_queue(queue);
    bool due = queue->own->state == LAP_RUNNING && lap_demand_on(&view, queue->own).outranked &&
               !lap_has_nested_job(queue);
    if (due)
        give_way(lane, &view, true);
    lap_unlock_queue(queue);
    if (!due)
        lap_end_freeze(lane);
    return due;
}

/* Whoever takes a lane counts each new meeting for both, since the other may be slow to look. */
static void meet_holders(lap_queue_lane *lane, bool counting) {
    lap_ticket *own = lane->queue->own;
    LAP_EACH_TICKET (other, lane->queue->table) {
        bool is_new = other != own && other->state == LAP_RUNNING;
        for (size_t index = 0; is_new && index < lane->met.count; index++)
            is_new = lane->met.items[index] != other->arrival;
        uint64_t *met = is_new ? LAP_PUSH(&(gpulap_allocator){0}, lane->met) : NULL;
        if (met)
            *met = other->arrival;
        own->neighbours += is_new && counting;
        other->neighbours += is_new && counting;
    }
}

bool lap_tend_lane(lap_queue_lane *lane) {
    lap_queue *queue = lane->queue;
    lap_ticket *own = queue->own;
    lap_queue_moment view = lap_lock_queue(queue);
    own->offered_ns = 0;
    if (own->move == LAP_UNMOVED)
        own->move = lap_move_due(own->kind, lap_ran_ns(own, view.now_ns),
                                 lap_waited_ns(own, view.now_ns), queue->record->page.turns > 0);
    lap_sweep_queue(queue, false);
    if (!lap_offer_lanes(queue, &view)) {
        lap_withdraw_from_card(&queue->card);
    } else if (lap_take_card(&queue->card, &queue->table->card_place)) {
        meet_holders(lane, true);
        lap_change_state(queue->table, own, LAP_RUNNING, view.now_ns);
        own->since_unix_ms = lap_unix_ms();
        own->preempted = false;
        lap_ring_holders(queue);
        lap_end_freeze(lane);
    }
    if (own->state == LAP_RUNNING)
        meet_holders(lane, false);
    bool to_preempt = own->state == LAP_RUNNING && answer_demand(lane, &view);
    bool holds = own->state == LAP_RUNNING;
    lap_unlock_queue(queue);
    return to_preempt ? !preempt(lane) : holds;
}
