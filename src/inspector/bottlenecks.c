/* Findings about where a frame's time goes. */
#include "inspector/inspector.h"

#include <inttypes.h>

enum {
    ENOUGH_FRAMES = 10,
    LEAST_GAP_NS = 100000
};

static double percent(int64_t part, int64_t whole) {
    return 100 * (double)part / (double)whole;
}

static void find_bound(lap_inspector *inspector, int64_t interval, int64_t waiting) {
    static const lap_diagnosis
        gpu_bound = {"gpu-bound", "The GPU is the limit.",
                     "Start with the passes that have the largest share."},
        cpu_bound = {
            "cpu-bound",
            "The CPU is the limit, unless it spends the time in a wait that is not marked.",
            "Profile the CPU side, or mark its waits with gpulap_end_activity."};
    const gpulap_summary *summary = &inspector->summary->view;
    gpulap_time gpu = summary->gpu.p50;
    int64_t working = interval - waiting;
    /* A CPU that runs ahead unchecked has short intervals, and is not the limit. */
    if (percent(gpu.low_ns, interval) >= 90)
        lap_add_finding(&inspector->summary->findings, gpu_bound,
                        "It works for %s a frame, and those frames take %s.",
                        lap_duration(gpu.ns).text, lap_duration(interval).text);
    else if (percent(gpu.high_ns, interval) <= 60 && percent(working, interval) >= 75)
        lap_add_finding(&inspector->summary->findings, cpu_bound,
                        "Timed frames take %s, the GPU works for %.0f%% of that, and the CPU is "
                        "seen waiting for %.0f%%.",
                        lap_duration(interval).text, percent(gpu.high_ns, interval),
                        percent(waiting, interval));
}

static void find_gaps(lap_inspector *inspector) {
    static const lap_diagnosis gaps = {"idle-gaps", "The GPU idles within a frame.",
                                       "Submit the work together and sooner, and look between the "
                                       "passes for copies and barriers."};
    const gpulap_summary *summary = &inspector->summary->view;
    int64_t span = summary->span.p50.ns, busy = summary->busy.p50.ns, idle = span - busy;
    if (summary->busy.count && idle >= LEAST_GAP_NS && percent(idle, span) >= 30)
        lap_add_finding(&inspector->summary->findings, gaps,
                        "No pass runs for %s of the %s from first pass to last; %s of that lies "
                        "between submits.",
                        lap_duration(idle).text, lap_duration(span).text,
                        lap_duration(LAP_MIN(idle, LAP_MAX(0, span - summary->gpu.p50.ns))).text);
}

void lap_find_bottlenecks(lap_inspector *inspector) {
    static const lap_diagnosis
        stall = {"blocking-wait", "The CPU waits for the whole queue each frame.",
                 "Wait for the frame before instead, and read results a frame late, so that CPU "
                 "and GPU overlap."},
        long_submit = {"long-submit", "A submit held the GPU for over 300 ms.",
                       "Split it: it freezes the desktop, and a driver may reset the device."};
    const gpulap_summary *summary = &inspector->summary->view;
    lap_findings *findings = &inspector->summary->findings;
    if (inspector->long_submits.frames)
        lap_add_finding(findings, long_submit,
                        "That happened in %" PRIu64
                        " frame%s. The longest took %s%s, in frame %" PRIu64 ".",
                        inspector->long_submits.frames, lap_plural(inspector->long_submits.frames),
                        summary->info->detail == GPULAP_DETAIL_FENCE ? "at least " : "",
                        lap_duration(inspector->long_submits.longest_ns).text,
                        inspector->long_submits.longest_frame);
    int64_t interval = lap_series_median(&inspector->sampled_cpu, &inspector->sampling);
    if (inspector->stalls.highs.count < ENOUGH_FRAMES || interval == 0)
        return;
    int64_t stalled = lap_series_median(&inspector->stalls, &inspector->sampling);
    if (lap_series_part(&inspector->stalls, &inspector->sampling, 0, inspector->stalls.highs.count,
                        20) > 0)
        lap_add_finding(findings, stall, "The waits take %s a frame, and those frames take %s.",
                        lap_duration(stalled).text, lap_duration(interval).text);
    if (summary->gpu.count < ENOUGH_FRAMES)
        return;
    find_bound(
        inspector, interval,
        LAP_MIN(stalled + lap_series_median(&inspector->waits, &inspector->sampling), interval));
    find_gaps(inspector);
}
