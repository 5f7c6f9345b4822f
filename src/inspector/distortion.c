/* Findings on how much timing slowed the frame, against the frames that it left alone. */
#include "inspector/inspector.h"

#include <inttypes.h>
#include <math.h>

static const lap_diagnosis distortion = {
    "distortion", "Timing each dispatch changes how long the work takes.",
    "Use this run to compare dispatches with each other. For pass and frame times, record again "
    "with the detail 'spans'."};

/* NULL if no dispatch or draw was timed. */
static const char *method_of(const gpulap_summary *summary) {
    const char *method = NULL;
    for (size_t index = 0; index < summary->scope_count; index++) {
        gpulap_source source = gpulap_summary_scope(summary, index)->source;
        if (source == GPULAP_SOURCE_SPLIT_PASS)
            method = "split passes";
        else if (source == GPULAP_SOURCE_IN_PASS_STAMPS && !method)
            method = "timestamps inside passes";
    }
    return method;
}

typedef struct bounds {
    double low, high;
} bounds;

/* A coarse clock's steps widen the median's interval. */
static bounds median_bounds(const lap_series *series, const gpulap_stats *stats,
                            lap_sampling *sampling) {
    gpulap_time median = lap_series_median_interval(series, sampling);
    return (bounds){(double)LAP_MIN(median.low_ns, stats->p50.low_ns),
                    (double)LAP_MAX(median.high_ns, stats->p50.high_ns)};
}

static void give_ratio(lap_inspector *inspector, const char *method) {
    lap_findings *findings = &inspector->summary->findings;
    const gpulap_summary *summary = &inspector->summary->view;
    gpulap_time with = summary->gpu.p50, without = summary->undisturbed.p50;
    bounds over = median_bounds(&inspector->frames.series, &summary->gpu, &inspector->sampling);
    bounds under =
        median_bounds(&inspector->undisturbed, &summary->undisturbed, &inspector->sampling);
    double low = over.low / under.high, high = over.high / under.low;
    uint64_t frames = summary->undisturbed.count;
    if (under.low <= 0 || (low < 1 && high > 4 * low))
        lap_add_finding(findings, distortion,
                        "The overhead of %s is unknown, because frame times vary too much to "
                        "compare with the %" PRIu64
                        " undisturbed frame%s. The rows leave out undisturbed frames.",
                        method, frames, lap_plural(frames));
    else if (with.low_ns != with.high_ns || without.low_ns != without.high_ns)
        lap_add_finding(findings, distortion,
                        "With %s, the median frame took %.2f to %.2f times as long as the %" PRIu64
                        " undisturbed frame%s. The rows leave out undisturbed frames.",
                        method, low, high, frames, lap_plural(frames));
    else
        lap_add_finding(findings, distortion,
                        "With %s, the median frame took %s. That is %.2f times (%.2f to %.2f) the "
                        "%s of the %" PRIu64
                        " undisturbed frame%s. The rows leave out undisturbed frames.",
                        method, lap_duration(with.ns).text, (double)with.ns / (double)without.ns,
                        low, high, lap_duration(without.ns).text, frames, lap_plural(frames));
}

static void find_stamp_cost(lap_findings *findings, const gpulap_summary *summary) {
    static const lap_diagnosis
        measured = {"distortion",
                    "Timing each pass adds overhead, which has been subtracted from frame time.",
                    "Expect the times of short passes to be slightly too high."},
        estimated = {"distortion", "Frame time may include the overhead of timing each pass.",
                     "To measure frame time without the overhead, record over 100 frames with the "
                     "option 'every' unset, or use the detail 'frame'."};
    const lap_diagnosis undecided = {estimated.id, estimated.symptom,
                                     "To measure frame time without the overhead, record over 100 "
                                     "frames and set frames to end at each submit."};
    gpulap_time added = summary->distortion;
    if (added.ns > 0)
        lap_add_finding(findings, measured,
                        "Fully timed frames take %s (%s to %s) longer than reference frames, which "
                        "have timestamps only at the start and end of each submit.",
                        lap_duration(added.ns).text,
                        added.low_ns ? lap_duration(added.low_ns).text : "0",
                        lap_duration(added.high_ns).text);
    else if (added.ns == GPULAP_NO_TIME && added.high_ns != GPULAP_NO_TIME)
        lap_add_finding(
            findings, lap_whole_summary(summary)->rule == LAP_BY_SUBMIT ? undecided : estimated,
            "The overhead is estimated at up to %s per frame, from what a timestamp costs on an "
            "NVIDIA H100. %s",
            lap_duration(added.high_ns).text,
            summary->reference.count
                ? "This run's reference frames were too few or too varied to measure it."
                : "This run had no reference frames to measure it with.");
}

void lap_find_distortion(lap_inspector *inspector) {
    static const lap_diagnosis none = {
        "no-dispatches", "No dispatch or draw was timed.",
        "In C, encode dispatches and draws with the functions in gpulap/dispatches.h."};
    lap_findings *findings = &inspector->summary->findings;
    const gpulap_summary *summary = &inspector->summary->view;
    find_stamp_cost(findings, summary);
    if (summary->info->detail != GPULAP_DETAIL_DISPATCHES || summary->frames_timed == 0)
        return;
    const char *method = method_of(summary);
    if (!method)
        lap_add_finding(findings, none,
                        "Timing a draw needs timestamps inside passes, which this device %s.",
                        summary->info->in_pass_stamps ? "has" : "lacks");
    else if (summary->gpu.p50.low_ns > 0 && summary->undisturbed.p50.low_ns > 0)
        give_ratio(inspector, method);
    /* Had those submits been one frame, one left alone would have been a hole in it. */
    else if (inspector->undisturbed_frames == 0 && inspector->ended_by[LAP_BY_SUBMIT] >= 3 &&
             summary->frames_timed >= 3)
        lap_add_finding(
            findings, distortion,
            "The overhead of %s is unknown, because gpulap could not tell in advance that each "
            "submit is a frame. To measure the overhead, %s.",
            method,
            lap_advise(summary->info,
                       (lap_advice){
                           .anyone = "set frames to end at each submit",
                           .unmodified = "record with --frame-on submit",
                           .javascript =
                               "set frameOn: 'submit', or pass --frame-on submit to npx gpulap"}));
    else
        lap_add_finding(findings, distortion,
                        "The overhead of %s is unknown. Measuring it takes three frames with timed "
                        "dispatches, each longer than the clock's resolution.",
                        method);
}
