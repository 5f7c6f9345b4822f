#include "compare/tally.h"

#include <math.h>
#include <string.h>

static const struct {
    lap_count_kind kind;
    lap_quantity quantity;
} from_workloads[] = {{LAP_COUNT_WORKGROUPS, LAP_WORKGROUPS},
                      {LAP_COUNT_TRIANGLES, LAP_TRIANGLES},
                      {LAP_COUNT_PIXELS, LAP_PIXELS}};

/* Where there is a counter of passes, it replaces the count of rows: the layer joins those by their
 * stamps, which differ from run to run. */
static void count_counters(lap_tally *tally, const lap_frame *frame, double *counts) {
    static const lap_count_kind kinds[] = {LAP_COUNT_DISPATCHES, LAP_COUNT_DRAWS, LAP_COUNT_PASSES};
    for (size_t index = 0; index < frame->counters.count; index++) {
        gpulap_counter counter = frame->counters.items[index];
        for (size_t each = 0; each < LAP_COUNT(kinds); each++)
            if (strcmp(counter.name, lap_count_names[kinds[each]]) == 0)
                counts[kinds[each]] = counter.value;
        tally->lacks_draws |= counter.value > 0 && strcmp(counter.name, "uncounted draws") == 0;
    }
}

static void count_passes(lap_tally *tally, const lap_frame *frame, double *counts) {
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        if (span->kind != GPULAP_KIND_COMPUTE && span->kind != GPULAP_KIND_RENDER)
            continue;
        const lap_workload *work = lap_workload_of(frame, span);
        counts[LAP_COUNT_PASSES]++;
        tally->has_workloads |= work != NULL;
        for (size_t each = 0; each < LAP_COUNT(from_workloads); each++) {
            lap_count_kind kind = from_workloads[each].kind;
            lap_quantity quantity = from_workloads[each].quantity;
            counts[kind] += work ? (double)work->amounts[quantity] : 0;
            tally->counts[kind].partial |= !work || !lap_is_known(work, quantity);
        }
    }
}

/* A frame's memory is what it adds to the peak. So the total is the peak, and a leak is steady. */
static void count_holdings(lap_tally *tally, const lap_holdings *holdings, double *counts) {
    tally->has_holdings |= holdings->watched;
    tally->lacks_holdings |= !holdings->watched;
    for (lap_object_kind kind = 0; kind < LAP_OBJECT_KIND_COUNT; kind++)
        counts[LAP_COUNT_OBJECTS] += holdings->created[kind];
    uint64_t peak_bytes = LAP_MAX(tally->peak_bytes, holdings->peak_bytes);
    counts[LAP_COUNT_MEMORY] = (double)(peak_bytes - tally->peak_bytes);
    tally->peak_bytes = peak_bytes;
}

void lap_tally_frame(lap_tally *tally, const lap_frame *frame, bool tail) {
    lap_activities activities = lap_activities_of(frame);
    double counts[LAP_COUNT_KINDS] = {[LAP_COUNT_UPLOADS] = activities.uploaded_bytes,
                                      [LAP_COUNT_PIPELINES] = (double)activities.pipelines};
    count_passes(tally, frame, counts);
    count_counters(tally, frame, counts);
    count_holdings(tally, &frame->holdings, counts);
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        lap_run_count *count = &tally->counts[kind];
        bool steady = tally->frames == 1 || (tally->frames > 1 && count->steady == counts[kind]);
        count->total += counts[kind];
        if (!tail)
            count->steady = steady ? counts[kind] : NAN;
    }
    tally->frames += !tail;
}

/* Whether what made the recording does not look at such things. */
static bool is_unseen(const lap_tally *tally, const gpulap_info *info, lap_count_kind kind) {
    switch (kind) {
    case LAP_COUNT_UPLOADS:
        return info->uploads_unseen;
    case LAP_COUNT_PASSES:
        return tally->counts[kind].total == 0;
    case LAP_COUNT_WORKGROUPS:
    case LAP_COUNT_TRIANGLES:
    case LAP_COUNT_PIXELS:
        return !tally->has_workloads;
    case LAP_COUNT_OBJECTS:
    case LAP_COUNT_MEMORY:
        return !tally->has_holdings;
    default:
        return false;
    }
}

/* gpulap record counts everything, so there no count means none. A program that times itself has
 * only the counters that it chooses to. */
static bool is_incomplete(const lap_tally *tally, const gpulap_info *info, bool captured,
                          lap_count_kind kind) {
    bool none = !captured && tally->counts[kind].total == 0;
    if (info->frames_skipped || info->spans_skipped)
        return true;
    switch (kind) {
    case LAP_COUNT_DRAWS:
        return none || info->frames_unsampled || tally->lacks_draws;
    case LAP_COUNT_DISPATCHES:
        return none || info->frames_unsampled;
    case LAP_COUNT_UPLOADS:
    case LAP_COUNT_PIPELINES:
        return none;
    case LAP_COUNT_OBJECTS:
    case LAP_COUNT_MEMORY:
        return tally->lacks_holdings;
    default:
        return info->frames_unsampled;
    }
}

void lap_add_tally(lap_run *run, const lap_tally *tally, const lap_part *about, lap_boundary rule) {
    bool captured = *about->program && rule != LAP_BY_CALL;
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        lap_run_count count = tally->counts[kind], before = run->tallies[kind];
        count.unseen = is_unseen(tally, &about->info, kind);
        if (count.unseen || is_incomplete(tally, &about->info, captured, kind))
            count.total = count.steady = NAN;
        run->tallies[kind] = run->frames == 0 ? count
                                              : (lap_run_count){before.total + count.total, NAN,
                                                                before.unseen || count.unseen,
                                                                before.partial || count.partial};
    }
    run->frames += tally->frames;
}
