/* Turns an inspector's rows into the public summary. */
#include "inspector/inspector.h"

#include "timeline/coarse.h"

#include <math.h>

enum {
    /* Room enough that a finding coming and going allocates nothing. */
    USUAL_FINDINGS = 16,
    FEWEST_HOLES = 4,
    FEW_FRAMES = 2,
    MANY_FRAMES = 10
};

static uint64_t calls_of(const lap_timings *timings) {
    uint64_t calls = 0;
    for (size_t reason = 0; reason < LAP_REASON_COUNT; reason++)
        calls += timings->reasons[reason];
    return calls;
}

/* Reference frames are no fault, so any other cause comes first. */
static gpulap_reason commonest_reason(const lap_timings *timings) {
    gpulap_reason commonest =
        timings->reasons[GPULAP_REASON_REFERENCE] ? GPULAP_REASON_REFERENCE : GPULAP_MEASURED;
    uint64_t most = 0;
    for (size_t reason = GPULAP_MEASURED + 1; reason < LAP_REASON_COUNT; reason++) {
        if (reason != GPULAP_REASON_REFERENCE && timings->reasons[reason] > most) {
            most = timings->reasons[reason];
            commonest = (gpulap_reason)reason;
        }
    }
    return commonest;
}

static lap_calls recent(const lap_inspector *inspector, const lap_tallies *tallies) {
    return lap_recent_calls(tallies, &inspector->sampling, inspector->sampled_frames);
}

/* The samples of the calls that the summary covers. */
static const lap_series *covered(lap_inspector *inspector, const lap_series *series,
                                 uint64_t calls) {
    return lap_series_newest(series, &inspector->sampling, (size_t)LAP_MIN(calls, SIZE_MAX),
                             &inspector->spare);
}

static lap_calls counted(const lap_inspector *inspector, const lap_tallies *tallies) {
    return inspector->summary->counts_from_start ? tallies->all : recent(inspector, tallies);
}

static void list_children(lap_inspector *inspector, uint32_t of, int32_t parent, uint32_t depth) {
    const lap_row *rows = inspector->rows.items;
    const gpulap_info *info = &inspector->summary->info;
    lap_sampling *sampling = &inspector->sampling;
    for (uint32_t child = rows[of].first_child; child; child = rows[child].next_sibling) {
        const lap_row *row = &rows[child];
        lap_calls tally = counted(inspector, &row->gpu.tallies);
        if (tally.calls == 0)
            continue;
        size_t index = inspector->summary->scopes.count++;
        inspector->summary->scope_rows.items[index] = child;
        lap_coarse_stats gpu = lap_series_coarse_stats(
            covered(inspector, &row->gpu.series, tally.calls - tally.references), sampling,
            info->resolution_ns);
        lap_coarse_stats cpu = lap_series_coarse_stats(covered(inspector, &row->cpu, tally.calls),
                                                       sampling, info->cpu_resolution_ns);
        uint64_t unmeasured = tally.calls - tally.measured;
        inspector->summary->scopes.items[index] = (gpulap_scope_summary){
            .name = lap_shown_name(&inspector->summary->shown_names, rows, child),
            .kind = row->kind,
            .parent = parent,
            .depth = depth,
            .source = row->source,
            .activity = row->activity,
            .reason = unmeasured == 0                  ? GPULAP_MEASURED
                      : unmeasured == tally.references ? GPULAP_REASON_REFERENCE
                                                       : commonest_reason(&row->gpu),
            .calls = tally.calls,
            .unmeasured = unmeasured,
            .references = tally.references,
            .recent_calls = recent(inspector, &row->gpu.tallies).calls,
            .gpu = gpu.stats,
            .cpu = cpu.stats,
            .gpu_mean = gpu.mean,
            .cpu_mean = cpu.mean,
        };
        gpulap_scope_summary *scope = &inspector->summary->scopes.items[index];
        lap_scope_work *work = lap_summarise_work(inspector, row->work, scope);
        if (work)
            work->rates = lap_rates_of(scope, &inspector->summary->info);
        list_children(inspector, child, (int32_t)index, depth + 1);
    }
}

static void list_counters(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    summary->counters.count = 0;
    for (size_t index = 0; index < inspector->counters.count; index++) {
        lap_counter_row row = inspector->counters.items[index];
        uint64_t frames = counted(inspector, &row.tallies).calls;
        row.series = *covered(inspector, &row.series, frames);
        if (frames > 0)
            summary->counters.items[summary->counters.count++] =
                lap_summarise_counter(&row, &inspector->sampling);
    }
}

/* Warm-up is left out: one shader compiled late can outweigh a whole run. */
static double settled_ns(const lap_inspector *inspector, const lap_timings *timings) {
    double ns = recent(inspector, &timings->tallies).framed_ns;
    for (size_t frame = 0; frame < LAP_MIN(inspector->summary->warm_up_frames, LAP_EARLY_FRAMES);
         frame++)
        ns -= timings->early_ns[frame];
    return ns;
}

/* In the order of list_children. Returns the index of the next scope. */
static size_t set_shares(lap_inspector *inspector, uint32_t of, size_t index, double frames_ns) {
    const lap_row *rows = inspector->rows.items;
    for (uint32_t child = rows[of].first_child; child; child = rows[child].next_sibling) {
        const lap_row *row = &rows[child];
        if (counted(inspector, &row->gpu.tallies).calls == 0)
            continue;
        gpulap_scope_summary *scope = &inspector->summary->scopes.items[index];
        double ns = settled_ns(inspector, &row->gpu);
        bool timed = scope->gpu.count || scope->gpu_mean.count;
        scope->share = timed && ns >= 1 && frames_ns >= 1 ? ns / frames_ns : NAN;
        /* A graph's nodes stand for its control runs too. */
        lap_calls tally = recent(inspector, &row->gpu.tallies);
        double shown = tally.control_ns > 0 ? 1 - tally.control_ns / tally.framed_ns : 1;
        index = set_shares(inspector, child, index + 1, frames_ns * shown);
    }
    return index;
}

/* The frame time that shares are of. What stamps add is left out, as far as it lay between the
 * passes and not within them. *left_out gets that part of it, as a fraction. */
static double shared_out_ns(lap_inspector *inspector, double *left_out) {
    const gpulap_summary *summary = &inspector->summary->view;
    lap_calls frames = recent(inspector, &inspector->frames.tallies);
    double ns = inspector->summary->mostly_holes ? 0 : settled_ns(inspector, &inspector->frames);
    *left_out = 0;
    if (summary->distortion.ns <= 0 || frames.framed_ns <= 0)
        return ns;
    const lap_series *stamped = &inspector->frames.series, *own = lap_frame_times(inspector);
    double added_ns = 0, idle_ns = frames.framed_ns;
    for (size_t age = 0; age < own->highs.count; age++)
        added_ns += fmax(lap_series_at(stamped, age) - lap_series_at(own, age), 0);
    for (size_t age = 0; age < inspector->busy.highs.count; age++)
        idle_ns -= fmax(lap_series_at(&inspector->busy, age), 0);
    double between_ns = fmax(fmin(added_ns, idle_ns), 0);
    *left_out = between_ns / fmax(added_ns, 1);
    return ns * (1 - between_ns / frames.framed_ns);
}

/* How many frames that time is of. */
static double frames_shared_out(const lap_inspector *inspector) {
    double frames = (double)recent(inspector, &inspector->frames.tallies).framed;
    for (size_t frame = 0; frame < LAP_MIN(inspector->summary->warm_up_frames, LAP_EARLY_FRAMES);
         frame++)
        frames -= inspector->frames.early_ns[frame] > 0;
    return frames;
}

/* A few frames, such as those of the start, must not pass for the run. */
static void withhold_if_untypical(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    gpulap_summary *view = &summary->view;
    lap_calls frames = recent(inspector, &inspector->frames.tallies);
    uint64_t holes = frames.calls - frames.measured;
    uint64_t worked = view->frames_seen - inspector->frames.reasons[GPULAP_REASON_NO_WORK];
    summary->mostly_holes = frames.measured > 0 && holes > frames.measured && holes >= FEWEST_HOLES;
    summary->too_few_timed = view->frames_timed > 0 && view->frames_timed <= FEW_FRAMES &&
                             worked >= MANY_FRAMES && !isnan(view->max_fps);
    if (summary->mostly_holes || summary->too_few_timed)
        view->max_fps = NAN;
    if (!summary->mostly_holes)
        return;
    view->gpu = view->sum = view->busy = view->span = view->stamped = view->reference =
        lap_series_stats(&(lap_series){0}, &inspector->sampling);
    view->gpu_mean = (gpulap_mean){0, LAP_NO_TIME};
    view->distortion = LAP_NO_TIME;
}

/* What ended most frames. The last frame ends with the program whatever the rule is. */
static lap_boundary commonest_boundary(const uint64_t *ended_by) {
    lap_boundary rule = ended_by[LAP_BY_EXIT] ? LAP_BY_EXIT : LAP_BY_CALL;
    uint64_t most = 0;
    for (lap_boundary boundary = LAP_BY_CALL; boundary < LAP_BY_EXIT; boundary++)
        if (ended_by[boundary] > most)
            most = ended_by[rule = boundary];
    return rule;
}

static void add_findings(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    summary->findings.sampling = &inspector->sampling;
    summary->findings.list.count = 0;
    lap_find_spoilers(inspector);
    lap_find_method(inspector);
    lap_find_distortion(inspector);
    lap_find_gaps(inspector);
    lap_find_drift(inspector);
    lap_find_bottlenecks(inspector);
    lap_find_hitches(inspector);
    lap_find_in_graphs(inspector);
}

/* These need the shares, which in turn need the warm-up that the other findings show. */
static void finish_findings(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    lap_find_in_work(inspector);
    lap_find_in_memory(inspector);
    for (size_t index = 0; index < summary->findings.list.count; index++)
        summary->findings.list.items[index].view.evidence =
            summary->findings.list.items[index].evidence;
    summary->view.finding_count = summary->findings.list.count;
}

void lap_summary_free(lap_summary *summary, const gpulap_allocator *allocator) {
    lap_forget_graph_summaries(summary);
    lap_shown_names_free(&summary->shown_names, allocator);
    void *blocks[] = {summary->scopes.items,
                      summary->scope_rows.items,
                      summary->counters.items,
                      summary->findings.list.items,
                      summary->graphs.items,
                      summary->nodes.items,
                      summary->graph_counters.items,
                      summary->works.list.items,
                      (void *)summary->works.pipelines.items,
                      summary->kernels.list.items,
                      summary->kernels.uses.items,
                      (void *)summary->memory.labels.items};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(allocator, blocks[index]);
}

const gpulap_summary *lap_inspector_summary(lap_inspector *inspector, const gpulap_info *info) {
    return lap_summarise_into(inspector, info, &inspector->live);
}

const gpulap_summary *lap_summarise_into(lap_inspector *inspector, const gpulap_info *info,
                                         lap_summary *summary) {
    lap_settle_rows(inspector);
    inspector->summary = summary;
    summary->info = *info;
    summary->window = inspector->sampling.window;
    lap_sampling *sampling = &inspector->sampling;
    if (!LAP_RESERVE(sampling->allocator, summary->scopes, inspector->rows.count) ||
        !LAP_RESERVE(sampling->allocator, summary->scope_rows, inspector->rows.count) ||
        !LAP_RESERVE(sampling->allocator, summary->counters, inspector->counters.count) ||
        !LAP_RESERVE(sampling->allocator, summary->findings.list, USUAL_FINDINGS) ||
        !LAP_RESERVE(sampling->allocator, inspector->spare.highs, sampling->window) ||
        !lap_choose_shown_names(&summary->shown_names, inspector->rows.items, inspector->rows.count,
                                sampling->allocator) ||
        !lap_summarise_graphs(inspector) || !lap_begin_scope_works(inspector) ||
        !lap_summarise_memory(&summary->memory, &inspector->memory, sampling))
        return NULL;
    summary->info.spans_skipped += inspector->spans_without_row;
    summary->info.frames_unsampled = LAP_MAX(info->frames_unsampled, inspector->unsampled_frames);
    summary->scopes.count = 0;
    list_children(inspector, 0, -1, 0);
    list_counters(inspector);

    lap_timings frames = inspector->frames;
    frames.reasons[GPULAP_REASON_DROPPED] += info->frames_skipped;
    gpulap_reason fault = info->imported ? GPULAP_REASON_NO_FRAMES : commonest_reason(&frames);
    frames.reasons[GPULAP_REASON_NOT_SAMPLED] += summary->info.frames_unsampled;
    int64_t blur = lap_blur_of_sum(info->resolution_ns, inspector->most_passes);
    lap_coarse_stats gpu = lap_series_coarse_stats(&frames.series, sampling, blur);
    summary->view = (gpulap_summary){
        .info = &summary->info,
        .frames_seen = calls_of(&frames),
        .frames_timed = frames.reasons[GPULAP_MEASURED],
        .frames_dropped = frames.reasons[GPULAP_REASON_DROPPED],
        .reason = fault != GPULAP_MEASURED ? fault : commonest_reason(&frames),
        .gpu = gpu.stats,
        .gpu_mean = gpu.mean,
        .sum = lap_series_coarse_stats(&inspector->sum, sampling, blur).stats,
        .busy = lap_series_coarse_stats(&inspector->busy, sampling, blur).stats,
        .span = lap_series_coarse_stats(&inspector->span, sampling, info->resolution_ns).stats,
        .cpu = lap_series_stats(&inspector->cpu, sampling),
        .scope_count = summary->scopes.count,
        .counter_count = summary->counters.count,
        .clock = inspector->clock,
        .graph_count = summary->graphs.count,
        .undisturbed = lap_series_coarse_stats(&inspector->undisturbed, sampling, blur).stats,
    };
    lap_account_for_stamps(inspector, blur);
    summary->view.max_fps = lap_max_fps(lap_usual_frame_time(&summary->view));
    withhold_if_untypical(inspector);
    summary->rule = commonest_boundary(inspector->ended_by);
    if (summary->rule == LAP_BY_EXIT || summary->rule == LAP_BY_SIZE)
        summary->view.max_fps = NAN;
    add_findings(inspector);
    double left_out, frames_ns = shared_out_ns(inspector, &left_out);
    set_shares(inspector, 0, 0, frames_ns);
    lap_take_stamps_out_of_groups(inspector, left_out);
    if (!lap_total_kernels(&summary->kernels, &summary->view,
                           frames_ns / frames_shared_out(inspector), sampling->allocator))
        return NULL;
    finish_findings(inspector);
    return &summary->view;
}
