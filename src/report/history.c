#include "report/history.h"

#include "plan/plan.h"
#include "timeline/sort.h"

/* A frame's own figures take about as much room as this many spans. */
enum {
    FRAME_COST = 4
};

static size_t budget_of(const lap_history *history) {
    if (!history->sampling.window)
        return LAP_RUN_BUDGET;
    return history->for_pause ? LAP_PAUSE_BUDGET : LAP_LIVE_BUDGET;
}

static bool is_sampled(const lap_frame *frame) {
    return frame->view.reason != GPULAP_REASON_NOT_SAMPLED;
}

static bool slower(const void *first, const void *second) {
    const lap_ranked_frame *a = first, *b = second;
    return a->ns != b->ns ? a->ns > b->ns : a->index < b->index;
}

/* At least one, whatever the budget. */
static void choose_slowest(lap_history *history, bool on_gpu, size_t budget) {
    lap_ranked_frame *ranking = history->ranking.items;
    for (size_t index = 0; index < history->kept; index++) {
        const gpulap_frame *view = &history->frames.items[index].frame.view;
        ranking[index] = (lap_ranked_frame){on_gpu ? view->gpu.high_ns : view->cpu_ns, index};
    }
    lap_sort(ranking, history->kept, sizeof *ranking, slower);
    for (size_t rank = 0, cost = 0; rank < history->kept && ranking[rank].ns >= 0; rank++) {
        lap_kept_frame *kept = &history->frames.items[ranking[rank].index];
        if ((cost += kept->cost) > budget && rank > 0)
            break;
        kept->chosen = true;
    }
}

/* Of each stretch of the run, its first frame and its slowest: a spike stands out from its
 * neighbours, even if other parts of the run are slower. Returns their cost. */
static size_t walk_spread(lap_history *history, bool choose) {
    size_t cost = 0;
    lap_kept_frame *end = history->frames.items + history->kept;
    for (lap_kept_frame *first = history->frames.items, *next; first < end; first = next) {
        next = first + 1;
        if (!is_sampled(&first->frame))
            continue;
        lap_kept_frame *slowest = first;
        for (; next < end && (next->ordinal ^ first->ordinal) >> history->spread_shift == 0; next++)
            if (next->frame.view.gpu.high_ns > slowest->frame.view.gpu.high_ns)
                slowest = next;
        cost += first->cost + (slowest != first ? slowest->cost : 0);
        first->chosen |= choose;
        slowest->chosen |= choose;
    }
    return cost;
}

static void choose_spread(lap_history *history, size_t budget) {
    while (walk_spread(history, false) > budget && history->sampled >> history->spread_shift)
        history->spread_shift++;
    walk_spread(history, true);
}

static void choose_newest(lap_history *history, size_t budget) {
    for (size_t index = history->kept, cost = 0; index-- > 0;) {
        lap_kept_frame *kept = &history->frames.items[index];
        if (!is_sampled(&kept->frame))
            continue;
        if (cost && cost + kept->cost > budget)
            break;
        cost += kept->cost;
        kept->chosen = true;
    }
}

static void keep_chosen(lap_history *history) {
    lap_kept_frame *frames = history->frames.items;
    size_t count = history->kept;
    history->kept = history->cost = 0;
    for (size_t index = 0; index < count; index++) {
        if (!frames[index].chosen) {
            lap_empty_runs(&frames[index].frame.runs);
            continue;
        }
        lap_kept_frame kept = frames[index];
        kept.chosen = false;
        frames[index] = frames[history->kept];
        frames[history->kept++] = kept;
        history->cost += kept.cost;
    }
}

static void forget_old(lap_history *history) {
    for (size_t index = 0; index < history->kept; index++) {
        lap_kept_frame *kept = &history->frames.items[index];
        kept->chosen = history->sampled - kept->ordinal <= history->sampling.window;
    }
    keep_chosen(history);
}

/* Old frames go in batches, so that a new frame seldom moves the others. */
static bool should_forget(const lap_history *history) {
    size_t window = history->sampling.window;
    return window && history->kept &&
           (history->cost > budget_of(history) ||
            history->sampled - history->frames.items[0].ordinal > 2 * window);
}

/* Leaves room, so that it is seldom needed. */
static void thin(lap_history *history, size_t budget) {
    choose_slowest(history, true, budget / 6);
    choose_slowest(history, false, budget / 12);
    if (history->sampling.window)
        choose_newest(history, budget / 2);
    else
        choose_spread(history, budget / 2);
    keep_chosen(history);
    history->thinned = true;
}

static bool copy_frame(lap_history *history, lap_kept_frame *kept, const lap_frame *frame) {
    const gpulap_allocator *allocator = history->sampling.allocator;
    lap_frame *copy = &kept->frame;
    size_t spans = LAP_MIN(frame->spans.count, LAP_MAX_KEPT_SPANS);
    size_t counters = LAP_MIN(frame->counters.count, LAP_MAX_KEPT_SPANS);
    if (!LAP_RESERVE(allocator, copy->spans, spans) || !LAP_RESERVE(allocator, kept->rows, spans) ||
        !LAP_RESERVE(allocator, copy->counters, counters) ||
        !LAP_RESERVE(allocator, copy->runs, frame->runs.count))
        return false;
    copy->view = frame->view;
    copy->ended_by = frame->ended_by;
    kept->ordinal = history->sampled;
    kept->cost = FRAME_COST + spans + counters;
    /* What spans ran is shown for their rows, not for single frames. */
    for (copy->spans.count = 0; copy->spans.count < spans; copy->spans.count++) {
        copy->spans.items[copy->spans.count] = frame->spans.items[copy->spans.count];
        copy->spans.items[copy->spans.count].workload = 0;
    }
    const lap_inspector *inspector = history->passes.inspector;
    for (size_t index = 0; index < spans; index++)
        kept->rows.items[index] =
            index < inspector->span_rows.count ? inspector->span_rows.items[index] : 0;
    for (copy->counters.count = 0; copy->counters.count < counters; copy->counters.count++)
        copy->counters.items[copy->counters.count] = frame->counters.items[copy->counters.count];
    for (size_t index = 0; index < frame->runs.count; index++) {
        const lap_graph_run *run = &frame->runs.items[index];
        if (run->span >= spans)
            continue;
        copy->runs.items[copy->runs.count++] = *run;
        if (run->control)
            kept->rows.items[run->span] = lap_row_of_control(inspector, frame, run);
        /* Skipped nodes have no spans, but are listed. */
        kept->cost += 1 + lap_plan_retain(run->plan)->scheduled_count / 4;
    }
    return true;
}

static bool keep(lap_history *history, const lap_frame *frame) {
    const gpulap_allocator *allocator = history->sampling.allocator;
    size_t needed = history->kept + 1;
    if (!LAP_RESERVE(allocator, history->frames, needed) ||
        !LAP_RESERVE(allocator, history->ranking, needed))
        return false;
    if (history->frames.count < needed)
        history->frames.items[history->frames.count++] = (lap_kept_frame){0};
    lap_kept_frame *kept = &history->frames.items[history->kept];
    if (!copy_frame(history, kept, frame))
        return false;
    history->kept++;
    history->cost += kept->cost;
    return true;
}

static bool add_points(lap_history *history, const lap_frame *frame) {
    const gpulap_frame *view = &frame->view;
    gpulap_time time = view->reason == GPULAP_MEASURED ? view->gpu : LAP_NO_TIME;
    lap_point gpu = {view->number, time.low_ns, time.high_ns, view->reason, 1};
    lap_point cpu = {view->number, view->cpu_ns, view->cpu_ns,
                     view->cpu_ns == GPULAP_NO_TIME ? GPULAP_REASON_INCOMPLETE : GPULAP_MEASURED,
                     1};
    bool charted = !lap_is_undisturbed(view, &history->times_dispatches) && is_sampled(frame);
    return lap_course_add(&history->cpu, &history->sampling, cpu) &&
           (!charted || lap_course_add(&history->gpu, &history->sampling, gpu));
}

void lap_history_add(lap_history *history, const lap_inspector *inspector, const lap_frame *frame) {
    bool added = lap_add_pass_times(&history->passes, &history->sampling, inspector, frame) &&
                 (lap_is_tail(frame) || add_points(history, frame));
    /* Sampling leaves most frames with nothing to trace. */
    if (is_sampled(frame) || frame->spans.count)
        added = added && keep(history, frame);
    history->sampling.out_of_memory |= !added;
    history->sampled += is_sampled(frame);
    if (should_forget(history))
        forget_old(history);
    if (history->cost > budget_of(history))
        thin(history, budget_of(history));
}

void lap_history_settle(lap_history *history, size_t shares) {
    size_t budget = budget_of(history) / shares;
    /* Else the frames since the last thinning would all be there, and the spread uneven. */
    if (history->sampling.window)
        forget_old(history);
    else if (history->thinned || history->cost > budget)
        thin(history, budget);
}

void lap_history_free(lap_history *history) {
    const gpulap_allocator *allocator = history->sampling.allocator;
    for (size_t index = 0; index < history->frames.count; index++) {
        lap_frame_free(&history->frames.items[index].frame, allocator);
        lap_free(allocator, history->frames.items[index].rows.items);
    }
    lap_free_pass_courses(&history->passes, allocator);
    void *blocks[] = {history->frames.items, history->ranking.items, history->gpu.items,
                      history->cpu.items};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(allocator, blocks[index]);
}
