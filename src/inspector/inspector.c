#include "inspector/inspector.h"

lap_inspector *lap_inspector_create(size_t window, const gpulap_allocator *allocator) {
    lap_inspector *inspector = lap_allocate(allocator, sizeof *inspector);
    lap_row *root = inspector ? LAP_PUSH(allocator, inspector->rows) : NULL;
    if (!root) {
        lap_free(allocator, inspector);
        return NULL;
    }
    *root = (lap_row){0};
    inspector->sampling = (lap_sampling){.allocator = allocator, .window = window};
    inspector->finder.labels.counters =
        (lap_label_counters){.allocator = allocator, .sees_all = true};
    inspector->graphs.sampling = &inspector->sampling;
    inspector->clock = LAP_NO_OFFSET;
    return inspector;
}

void lap_inspector_destroy(lap_inspector *inspector) {
    if (!inspector)
        return;
    const gpulap_allocator *allocator = inspector->sampling.allocator;
    for (size_t index = 0; index < inspector->rows.count; index++)
        lap_free_row(&inspector->rows.items[index], allocator);
    lap_row_labels_free(&inspector->finder.labels);
    lap_free_memory_use(&inspector->memory, allocator);
    lap_free_stamping(&inspector->stamping, allocator);
    lap_free_counter_rows(&inspector->counters, allocator);
    lap_forget_graph(&inspector->graphs, NULL);
    lap_summary_free(&inspector->live, allocator);
    lap_series *series[] = {
        &inspector->frames.series, &inspector->sum,         &inspector->busy,
        &inspector->span,          &inspector->cpu,         &inspector->waits,
        &inspector->stalls,        &inspector->sampled_cpu, &inspector->builds,
        &inspector->uploads,       &inspector->undisturbed, &inspector->untimed_work,
        &inspector->spare,         &inspector->awake};
    for (size_t index = 0; index < LAP_COUNT(series); index++)
        lap_series_free(series[index], allocator);
    void *blocks[] = {inspector->rows.items,
                      inspector->span_rows.items,
                      inspector->frames.tallies.frames,
                      inspector->sampling.scratch.items,
                      inspector->graphs.list.items,
                      inspector->graphs.spare.nodes.items,
                      inspector};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(allocator, blocks[index]);
}

static void tally(lap_inspector *inspector, lap_tallies *tallies, lap_calls more) {
    lap_tallies_add(tallies, &inspector->sampling, inspector->sampled_frames, more);
}

/* Returns the time that counts toward shares. */
static double add_timing(lap_inspector *inspector, lap_timings *timings, gpulap_time time,
                         gpulap_reason reason, bool framed) {
    uint64_t frames_timed =
        inspector->frames.reasons[GPULAP_MEASURED] - inspector->undisturbed_frames;
    timings->reasons[reason]++;
    if (!framed || reason != GPULAP_MEASURED)
        return 0;
    if (frames_timed < LAP_EARLY_FRAMES)
        timings->early_ns[frames_timed] += (double)time.ns;
    return (double)time.ns;
}

static void add_span(lap_inspector *inspector, lap_row *row, const gpulap_span *span, bool framed,
                     bool control) {
    if (span->source != GPULAP_SOURCE_NONE)
        row->source = span->source;
    row->activity = span->activity;
    /* The calls of one reference frame could push all times out of a rolling window. */
    if (span->reason != GPULAP_REASON_CPU_ONLY && span->reason != GPULAP_REASON_REFERENCE)
        lap_series_add_time(&row->gpu.series, &inspector->sampling, span->gpu, span->reason);
    double framed_ns = add_timing(inspector, &row->gpu, span->gpu, span->reason, framed);
    tally(inspector, &row->gpu.tallies,
          (lap_calls){.calls = 1,
                      .measured = span->reason == GPULAP_MEASURED,
                      .references = span->reason == GPULAP_REASON_REFERENCE,
                      .framed_ns = framed_ns,
                      .control_ns = control ? framed_ns : 0});
    lap_series_add_time(&row->cpu, &inspector->sampling, lap_exactly(span->cpu_ns),
                        GPULAP_MEASURED);
}

/* Stands for the row of a span whose children get none. A graph's control runs hold the same work
 * as its other runs, in other passes, and their rows would show it twice. */
static const uint32_t hidden = UINT32_MAX;

static bool mark_controls(lap_inspector *inspector, const lap_frame *frame) {
    if (!LAP_RESERVE(inspector->sampling.allocator, inspector->span_rows, frame->spans.count))
        return false;
    for (size_t index = 0; index < frame->spans.count; index++)
        inspector->span_rows.items[index] = 0;
    for (size_t index = 0; index < frame->runs.count; index++)
        if (frame->runs.items[index].control)
            inspector->span_rows.items[frame->runs.items[index].span] = hidden;
    return true;
}

static void add_spans(lap_inspector *inspector, const lap_frame *frame, bool framed,
                      bool cpu_only) {
    bool ready = lap_begin_finding_rows(inspector, frame) && mark_controls(inspector, frame);
    inspector->span_rows.count = ready ? frame->spans.count : 0;
    inspector->spans_without_row += frame->spans.count - inspector->span_rows.count;
    uint32_t *span_rows = inspector->span_rows.items;
    for (size_t index = 0; index < inspector->span_rows.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        uint32_t parent = span->parent < 0 ? 0 : span_rows[span->parent];
        bool control = span_rows[index] == hidden;
        /* A live inspector has heard of remarks already. */
        if (lap_is_remark(span->activity) && inspector->sampling.window == 0)
            lap_add_remark(&inspector->remarks, span->activity, span->name, frame->view.number);
        if (parent == hidden || lap_is_remark(span->activity) ||
            lap_is_bracket(&frame->view, span) || (cpu_only && span->kind != GPULAP_KIND_CPU)) {
            span_rows[index] = hidden;
            continue;
        }
        uint32_t found =
            span->parent >= 0 && parent == 0 ? 0 : lap_row_for(inspector, frame, index, parent);
        span_rows[index] = control ? hidden : found;
        inspector->spans_without_row += found == 0;
        if (!found)
            continue;
        lap_row *row = &inspector->rows.items[found];
        add_span(inspector, row, span, framed, control);
        if (span->workload)
            lap_add_row_work(&row->work, &inspector->sampling, inspector->sampled_frames,
                             lap_workload_of(frame, span));
    }
}

static void add_counters(lap_inspector *inspector, const lap_frame *frame) {
    size_t at = 0;
    for (size_t index = 0; index < frame->counters.count; index++) {
        gpulap_counter counter = frame->counters.items[index];
        lap_counter_row *row =
            lap_counter_row_of(&inspector->counters, counter.name, &at, &inspector->sampling);
        if (!row)
            continue;
        lap_series_add(&row->series, &inspector->sampling, counter.value, counter.value);
        tally(inspector, &row->tallies, (lap_calls){.calls = 1});
    }
}

/* Long submits are forgotten once the window has none. */
static void note_long_submit(lap_inspector *inspector, const gpulap_frame *view) {
    size_t window = inspector->sampling.window;
    if (window && inspector->sampled_frames - inspector->long_submits.sampled_by_latest >= window)
        memset(&inspector->long_submits, 0, sizeof inspector->long_submits);
    if (view->longest_submit_ns <= LAP_LONG_SUBMIT_NS)
        return;
    inspector->long_submits.frames++;
    inspector->long_submits.latest_frame = view->number;
    inspector->long_submits.sampled_by_latest = inspector->sampled_frames;
    if (view->longest_submit_ns > inspector->long_submits.longest_ns) {
        inspector->long_submits.longest_ns = view->longest_submit_ns;
        inspector->long_submits.longest_frame = view->number;
    }
}

static size_t count_passes(const lap_frame *frame) {
    size_t passes = 0;
    for (size_t index = 0; index < frame->spans.count; index++)
        passes += lap_counts_toward(&frame->view, &frame->spans.items[index]) &&
                  lap_is_placed(&frame->spans.items[index]);
    return passes;
}

/* Whether a frame lacks a time because of what it holds. The frames that have one may then be of
 * another sort. Backlogs, freezes and endings strike frames of every sort. */
static bool is_hole(gpulap_reason reason) {
    switch (reason) {
    case GPULAP_MEASURED:
    case GPULAP_REASON_NO_WORK:
    case GPULAP_REASON_NO_ENCODER_STAMPS:
    case GPULAP_REASON_DROPPED:
    case GPULAP_REASON_FROZEN:
    case GPULAP_REASON_DEVICE_LOST:
    case GPULAP_REASON_UNFINISHED:
        return false;
    default:
        return !lap_is_too_short(reason);
    }
}

static void add_sampled(lap_inspector *inspector, const lap_frame *frame,
                        const lap_activities *activities, bool framed) {
    const gpulap_frame *view = &frame->view;
    lap_sampling *sampling = &inspector->sampling;
    bool timed = view->reason == GPULAP_MEASURED;
    lap_series_add_time(&inspector->frames.series, sampling, view->gpu, view->reason);
    double framed_ns = add_timing(inspector, &inspector->frames, view->gpu, view->reason, framed);
    tally(inspector, &inspector->frames.tallies,
          (lap_calls){.calls = timed || is_hole(view->reason),
                      .measured = timed,
                      .framed = framed,
                      .framed_ns = framed_ns});
    lap_record_stamping(inspector, frame,
                        activities->ns[GPULAP_ACTIVITY_WAIT] +
                            activities->ns[GPULAP_ACTIVITY_STALL]);
    /* Where every pass was timed, they lack a sum only if each was too short. */
    bool all_stamped = framed && frame->untimed_ns == 0 && view->detail != GPULAP_DETAIL_FENCE;
    int64_t no_sum = all_stamped ? 0 : GPULAP_NO_TIME;
    const struct {
        lap_series *series;
        int64_t ns;
    } figures[] = {{&inspector->sum, LAP_MAX(view->sum_ns, no_sum)},
                   {&inspector->busy, LAP_MAX(view->busy_ns, no_sum)},
                   {&inspector->span, view->span_ns},
                   {&inspector->sampled_cpu, view->cpu_ns},
                   {&inspector->untimed_work,
                    framed && frame->untimed_ns ? frame->untimed_ns : GPULAP_NO_TIME},
                   {&inspector->uploads, activities->ns[GPULAP_ACTIVITY_UPLOAD]},
                   {&inspector->waits, activities->ns[GPULAP_ACTIVITY_WAIT]},
                   {&inspector->stalls, activities->ns[GPULAP_ACTIVITY_STALL]}};
    for (size_t index = 0; index < LAP_COUNT(figures); index++)
        lap_series_add_time(figures[index].series, sampling, lap_exactly(figures[index].ns),
                            view->reason);
    note_long_submit(inspector, view);
    if (view->clock.uncertainty_ns != GPULAP_NO_TIME)
        inspector->clock = view->clock;
}

static void add_undisturbed(lap_inspector *inspector, const gpulap_frame *view) {
    inspector->frames.reasons[view->reason]++;
    inspector->undisturbed_frames += view->reason == GPULAP_MEASURED;
    lap_series_add_time(&inspector->undisturbed, &inspector->sampling, view->gpu, view->reason);
}

void lap_inspector_add(lap_inspector *inspector, const lap_frame *frame) {
    const gpulap_frame *view = &frame->view;
    bool tail = lap_is_tail(frame);
    bool undisturbed = lap_is_undisturbed(view, &inspector->times_dispatches);
    /* Shares come from frames in which the passes have their times. */
    bool framed = !tail && view->reason == GPULAP_MEASURED && !lap_holds_references(frame);
    inspector->sampled_frames += !tail && view->reason != GPULAP_REASON_NOT_SAMPLED;
    add_spans(inspector, frame, framed, undisturbed);
    lap_add_memory_use(&inspector->memory, &inspector->sampling, frame);
    if (tail)
        return;
    inspector->next_frame = view->number + 1;
    inspector->ended_by[frame->ended_by]++;
    inspector->hidden_frames += frame->ended_by == LAP_BY_TICK && view->cpu_ns == GPULAP_NO_TIME;
    size_t passes = count_passes(frame);
    inspector->most_passes = LAP_MAX(inspector->most_passes, passes);
    lap_series_add_time(&inspector->cpu, &inspector->sampling, lap_exactly(view->cpu_ns),
                        GPULAP_MEASURED);
    lap_series_add_time(&inspector->awake, &inspector->sampling, lap_exactly(lap_awake_ns(frame)),
                        GPULAP_MEASURED);
    add_counters(inspector, frame);
    lap_add_runs(&inspector->graphs, frame);
    lap_activities activities = lap_activities_of(frame);
    lap_series_add_time(&inspector->builds, &inspector->sampling,
                        lap_exactly(activities.ns[GPULAP_ACTIVITY_PIPELINE]), GPULAP_MEASURED);
    lap_hitches_add(inspector, frame, &activities);
    if (view->reason == GPULAP_REASON_NOT_SAMPLED)
        inspector->unsampled_frames++;
    else if (undisturbed)
        add_undisturbed(inspector, view);
    else
        add_sampled(inspector, frame, &activities, framed);
}
