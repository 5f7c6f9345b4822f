#include "doctor/checks.h"

#include "base/platform.h"
#include "doctor/copying.h"
#include "doctor/rig.h"
#include "queue/choice.h"
#include "timeline/statistics.h"

#include <math.h>

enum {
    TRIES = 15,
    BRACKETS = 100,
    COSTED_PASSES = 128,
    /* Of the lightest load. Eight times as many stay under the 65,535 turns that lavapipe allows.
     */
    MOST_STEPS = 8000,
    LIGHTEST_LOAD_NS = GPULAP_MILLISECOND,
    LEAST_PACE_NS = 500 * GPULAP_MILLISECOND
};

static const gpulap_estimate unknown = {NAN, NAN, NAN};

static double wall_ns(lap_attempt attempt) {
    return (double)(attempt.seen_done_ns - attempt.submitted_ns);
}

static bool is_stamped(const gpulap_span *span) {
    return (span->source == GPULAP_SOURCE_PASS_STAMPS || span->source == GPULAP_SOURCE_LAP) &&
           span->gpu.high_ns != GPULAP_NO_TIME;
}

static double median_or_nan(double *values, size_t count) {
    return count > TRIES / 2 ? lap_median(values, count) : NAN;
}

/* The quickest of many, for the tightest hold on when its stamp was taken. The raw tick serves even
 * if a wrong period made the profiler distrust it. */
static lap_attempt bracket_stamp(lap_rig *rig, lap_examination *found) {
    lap_attempt best = {0};
    for (int tries = 0; tries < BRACKETS; tries++) {
        lap_attempt next = lap_attempt_work(rig, &(lap_work){0}, 1, 1, true);
        if (next.done && next.spans[0].end_tick && (!best.done || wall_ns(next) < wall_ns(best)))
            best = next;
        found->stamped |= is_stamped(&next.spans[0]);
        if (next.clock.uncertainty_ns != GPULAP_NO_TIME)
            found->offset_uncertainty_ns =
                fmin(found->offset_uncertainty_ns, (double)next.clock.uncertainty_ns);
    }
    return best;
}

static gpulap_estimate pace_between(lap_attempt first, lap_attempt last, const gpulap_info *info) {
    if (!first.done || !last.done)
        return unknown;
    double gpu_ns =
        (double)(int64_t)(last.spans[0].end_tick - first.spans[0].end_tick) * info->tick_ns;
    double step_ns = (double)LAP_MAX(info->resolution_ns, 0);
    double least_ns = (double)(last.submitted_ns - first.seen_done_ns);
    double most_ns = (double)(last.seen_done_ns - first.submitted_ns);
    return (gpulap_estimate){2 * gpu_ns / (least_ns + most_ns), (gpu_ns - step_ns) / most_ns,
                             (gpu_ns + step_ns) / least_ns};
}

static double whole_attempt_ns(lap_rig *rig, bool stamped) {
    int64_t began_ns = lap_now();
    return (double)(lap_attempt_work(rig, &(lap_work){0}, 1, COSTED_PASSES, stamped).seen_done_ns -
                    began_ns);
}

/* Encoding included, since most of it is paid there. */
static gpulap_estimate stamp_cost(lap_rig *rig) {
    double costs[2 * TRIES];
    for (size_t index = 0; index < LAP_COUNT(costs); index++) {
        bool first = index % 2;
        double difference = whole_attempt_ns(rig, first);
        difference -= whole_attempt_ns(rig, !first);
        costs[index] = (first ? difference : -difference) / (2 * COSTED_PASSES);
    }
    lap_estimate cost = lap_trimmed_mean(costs, LAP_COUNT(costs));
    double reach = lap_interval_half_width(cost, LAP_RISK);
    return (gpulap_estimate){cost.centre, cost.centre - reach, cost.centre + reach};
}

static uint32_t lightest_steps(lap_rig *rig, double floor_ns) {
    lap_work work = {.steps = 125, .wide = true};
    for (; work.steps < MOST_STEPS; work.steps *= 2) {
        double took = wall_ns(lap_attempt_work(rig, &work, 1, 1, false));
        if (fmin(took, wall_ns(lap_attempt_work(rig, &work, 1, 1, false))) - floor_ns >
            LIGHTEST_LOAD_NS)
            break;
    }
    return work.steps;
}

static double bend_in(const double ns[LAP_LOADS]) {
    const size_t last = LAP_LOADS - 1;
    double unit_ns = (ns[last] - ns[0]) / ((1 << last) - 1), bend = 0;
    for (size_t load = 1; load < last; load++)
        bend = LAP_MAX(bend, fabs((ns[0] + unit_ns * ((1 << load) - 1)) / ns[load] - 1));
    /* Time that hardly grows at all lies on a line too. */
    return ns[last] < 2 * ns[0] ? 1 : bend;
}

/* The loads take turns, so that a change of clock speed touches each alike. Nothing can make work
 * finish sooner, so the quickest try of each is the truest. */
static void try_loads(lap_rig *rig, uint32_t steps, lap_examination *found) {
    double fenced_ns = NAN;
    for (int tries = 0; tries < TRIES; tries++) {
        for (size_t load = 0; load < LAP_LOADS; load++) {
            lap_work work = {.steps = steps << load, .wide = true};
            lap_attempt attempt = lap_attempt_work(rig, &work, 1, 1, found->stamped);
            if (found->stamped && attempt.spans[0].reason != GPULAP_MEASURED)
                continue;
            found->load_ns[load] =
                fmin(found->load_ns[load],
                     found->stamped ? (double)attempt.spans[0].gpu.ns : wall_ns(attempt));
            if (load == LAP_LOADS - 1)
                fenced_ns = fmin(fenced_ns, wall_ns(attempt));
        }
    }
    const double *ns = found->load_ns;
    found->bend = bend_in(ns);
    found->agreement = found->stamped ? ns[LAP_LOADS - 1] / fenced_ns : NAN;
}

/* The long pass is narrow, so as to leave the GPU room for the other. */
static void try_overlap(lap_rig *rig, lap_examination *found) {
    const lap_work works[] = {{.lane = 0, .steps = 8 * MOST_STEPS}, {.lane = 1}};
    double overlaps[TRIES], inherited[TRIES];
    size_t count = 0;
    for (int tries = 0; tries < TRIES; tries++) {
        lap_attempt attempt = lap_attempt_work(rig, works, 2, 1, true);
        const gpulap_span *first = &attempt.spans[0], *second = &attempt.spans[1];
        if (first->reason != GPULAP_MEASURED || !is_stamped(second))
            continue;
        double length = (double)first->gpu.ns;
        overlaps[count] =
            fmax(0, length - (double)(second->gpu_begin_ns - first->gpu_begin_ns)) / length;
        inherited[count++] = (double)second->gpu.high_ns / length;
    }
    found->overlap = median_or_nan(overlaps, count);
    found->inherited = median_or_nan(inherited, count);
}

/* The least disturbed of three, since another program would disturb them all. */
static lap_round_trips try_round_trips(lap_rig *rig, double idle_ns) {
    static lap_probe probe;
    lap_round_trips best = {NAN, NAN};
    for (int tries = 0; tries < 3; tries++) {
        lap_take_probe(rig, &probe);
        if (probe.count == 0)
            break;
        lap_round_trips trips = lap_weigh_trips(probe.trips_ns, probe.count, idle_ns);
        if (!(best.held <= trips.held))
            best = trips;
    }
    return best;
}

static void note_restraints(const lap_gpu *gpu, lap_examination *found) {
    lap_restraints restraints = lap_read_restraints(gpu);
    found->knows_restraints = restraints.known;
    found->throttled = restraints.throttled;
    found->power_capped = restraints.power_capped;
}

bool lap_examine(lap_rig *rig, unsigned gpu_number, bool gpu_named, lap_examination *found) {
    *found = (lap_examination){.pace = unknown,
                               .offset_uncertainty_ns = NAN,
                               .stamp_cost_ns = unknown,
                               .load_ns = {NAN, NAN, NAN, NAN},
                               .overlap = NAN,
                               .inherited = NAN};
    lap_gpu gpu;
    /* Work tells the device's GPU from the others that its process has open. */
    lap_attempt_work(rig, &(lap_work){0}, 1, 1, false);
    if (gpu_named)
        lap_open_gpu(&lap_this_system, gpu_number, &gpu);
    else
        lap_open_own_gpu(&lap_this_system, rig->gpu.name, rig->gpu.software, &gpu);
    int64_t load = lap_settled_load(&lap_this_system, &gpu, LAP_BUSY_PERCENT);
    found->busy_percent = load < 0 ? NAN : (double)load;
    found->trips = try_round_trips(rig, 0);
    /* Only the driver can vouch that slow round trips are the device's own. */
    if (lap_is_shared(found->trips) && found->trips.median_ns > LAP_SLOWEST_IDLE_NS &&
        load < LAP_BUSY_PERCENT && lap_stays_idle(&lap_this_system, &gpu))
        found->trips = try_round_trips(rig, found->trips.median_ns);

    lap_attempt first = bracket_stamp(rig, found);
    uint32_t steps = lightest_steps(rig, found->trips.median_ns);
    try_loads(rig, steps, found);
    note_restraints(&gpu, found);
    lap_nvml_close();
    if (found->stamped) {
        try_overlap(rig, found);
        found->stamp_cost_ns = stamp_cost(rig);
    }
    /* The GPU is kept at work, since some clocks stop when it sleeps. */
    while (first.done && !rig->failed && lap_now() - first.seen_done_ns < LEAST_PACE_NS)
        lap_attempt_work(rig, &(lap_work){.steps = steps}, 1, 1, false);
    lap_attempt last = bracket_stamp(rig, found);
    found->copying = lap_measure_copying(rig, fmax(found->trips.median_ns, 0));
    const gpulap_summary *live = gpulap_live(rig->profiler);
    if (!live || rig->failed)
        return false;
    found->info = *live->info;
    found->pace = pace_between(first, last, &found->info);
    return true;
}
