/* Findings on how much timing slowed the frame, against the frames that it left alone. */
#include "inspector/inspector.h"

#include <inttypes.h>
#include <math.h>

static const lap_diagnosis distortion = {"distortion", "Timing each dispatch disturbs the work.",
                                         "Compare dispatches with each other, and take pass and "
                                         "frame times from the spans detail."};

/* NULL if no dispatch or draw was timed. */
static const char *method_of(const gpulap_summary *summary) {
    const char *method = NULL;
    for (size_t index = 0; index < summary->scope_count; index++) {
        gpulap_source source = gpulap_summary_scope(summary, index)->source;
        if (source == GPULAP_SOURCE_SPLIT_PASS)
            method = "split passes";
        else if (source == GPULAP_SOURCE_IN_PASS_STAMPS && !method)
            method = "stamps inside passes";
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
                        "It was done with %s. By how much is unknown: frame times vary too much to "
                        "tell from the %" PRIu64 " frame%s left without, which no row counts.",
                        method, frames, lap_plural(frames));
    else if (with.low_ns != with.high_ns || without.low_ns != without.high_ns)
        lap_add_finding(findings, distortion,
                        "With %s a frame took %.2f to %.2f times as long (p50) as the %" PRIu64
                        " frame%s left without, which no row counts.",
                        method, low, high, frames, lap_plural(frames));
    else
        lap_add_finding(findings, distortion,
                        "With %s a frame took %s (p50), %.2f times (%.2f to %.2f) the %s of the "
                        "%" PRIu64 " frame%s left without, which no row counts.",
                        method, lap_duration(with.ns).text, (double)with.ns / (double)without.ns,
                        low, high, lap_duration(without.ns).text, frames, lap_plural(frames));
}

static void find_stamp_cost(lap_findings *findings, const gpulap_summary *summary) {
    static const lap_diagnosis
        measured = {"distortion", "Stamping each pass lengthens the frame, so that is taken out.",
                    "Read short passes' times as a little high. An every of 1 stamps every frame."},
        estimated = {
            "distortion", "Stamping each pass may lengthen the frame.",
            "Take frame time from a run of over 100 frames, with no every of 1, or from the "
            "frame detail."};
    const lap_diagnosis undecided = {
        estimated.id, estimated.symptom,
        "Take frame time from a run of over 100 frames, with frames set to end at a submit."};
    gpulap_time added = summary->distortion;
    if (added.ns > 0)
        lap_add_finding(findings, measured,
                        "Frames with every stamp take %s (%s to %s) more than reference frames, "
                        "which are stamped only where each submit's work begins and ends.",
                        lap_duration(added.ns).text,
                        added.low_ns ? lap_duration(added.low_ns).text : "nothing",
                        lap_duration(added.high_ns).text);
    else if (added.ns == GPULAP_NO_TIME && added.high_ns != GPULAP_NO_TIME)
        lap_add_finding(
            findings, lap_whole_summary(summary)->rule == LAP_BY_SUBMIT ? undecided : estimated,
            "Frame time includes up to %s of that, an estimate from what a stamp costs "
            "on an NVIDIA H100. %s",
            lap_duration(added.high_ns).text,
            summary->reference.count ? "The reference frames are too few or too unlike to tell."
                                     : "No reference frame measured it.");
}

void lap_find_distortion(lap_inspector *inspector) {
    static const lap_diagnosis none = {"no-dispatches", "No dispatch or draw was timed.",
                                       "In C, encode them through gpulap/dispatches.h."};
    lap_findings *findings = &inspector->summary->findings;
    const gpulap_summary *summary = &inspector->summary->view;
    find_stamp_cost(findings, summary);
    if (summary->info->detail != GPULAP_DETAIL_DISPATCHES || summary->frames_timed == 0)
        return;
    const char *method = method_of(summary);
    if (!method)
        lap_add_finding(findings, none, "Draws need stamps inside passes, which the device %s.",
                        summary->info->in_pass_stamps ? "has" : "lacks");
    else if (summary->gpu.p50.low_ns > 0 && summary->undisturbed.p50.low_ns > 0)
        give_ratio(inspector, method);
    /* Had those submits been one frame, one left alone would have been a hole in it. */
    else if (inspector->undisturbed_frames == 0 && inspector->ended_by[LAP_BY_SUBMIT] >= 3 &&
             summary->frames_timed >= 3)
        lap_add_finding(
            findings, distortion,
            "It was done with %s. By how much is unknown: no submit is left without "
            "until it is known to be a frame. %s says so from the start.",
            method,
            lap_advise(summary->info,
                       (lap_advice){.anyone = "Ending each frame at a submit",
                                    .unmodified = "--frame-on submit",
                                    .javascript =
                                        "frameOn: 'submit', or npx gpulap's --frame-on submit,"}));
    else
        lap_add_finding(findings, distortion,
                        "It was done with %s. By how much is unknown: that takes three frames with "
                        "timed dispatches, each above the clock's step.",
                        method);
}
