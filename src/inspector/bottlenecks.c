/* Findings about where a frame's time goes. */
#include "inspector/inspector.h"

#include "timeline/prices.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    ENOUGH_FRAMES = 10,
    LEAST_GAP_NS = 100000
};

static double percent(int64_t part, int64_t whole) {
    return 100 * (double)part / (double)whole;
}

/* The most that stamps may have added to the frame time that the summary gives. */
static int64_t unmeasured_distortion(const gpulap_summary *summary) {
    return summary->distortion.ns == GPULAP_NO_TIME ? LAP_MAX(summary->distortion.high_ns, 0) : 0;
}

typedef struct cpu_times {
    int64_t interval, working; /* From frame to frame, and the part of that in no marked wait. */
} cpu_times;

static bool is_cpu_bound(gpulap_time gpu, cpu_times cpu) {
    return cpu.interval > 0 && percent(gpu.high_ns, cpu.interval) <= 60 &&
           percent(cpu.working, cpu.interval) >= 75;
}

/* Without the oldest sample, which may hold the program's start. */
static double mean_of(const lap_series *series) {
    double total = 0, count = 0;
    for (size_t age = 1; age < series->highs.count; age++) {
        double ns = lap_series_at(series, age);
        total += isnan(ns) ? 0 : ns;
        count += !isnan(ns);
    }
    return total / fmax(count, 1);
}

/* By totals: a few heavy frames can keep the GPU busy while the median one is light. */
static double busy_percent(const lap_inspector *inspector) {
    return 100 * mean_of(lap_frame_times(inspector)) / fmax(mean_of(&inspector->sampled_cpu), 1);
}

/* A limit must hold with gpulap's stamps, and without them too. */
static void find_bound(lap_inspector *inspector, cpu_times cpu) {
    static const lap_diagnosis gpu_bound = {
        "gpu-bound", "The GPU is the bottleneck.",
        "Start with the passes that take the largest share of frame time."};
    static const lap_advice profile = {
        .anyone = "Profile the CPU side, and look for sleeps, which count as CPU work here.",
        .library = "Profile the CPU side. Mark any waits with gpulap_end_activity, or they count "
                   "as CPU work.",
        .javascript = "Profile the JavaScript, and look for timers and other awaits, which count "
                      "as CPU work here."};
    const gpulap_summary *summary = &inspector->summary->view;
    const lap_diagnosis cpu_bound = {"cpu-bound", "The CPU is probably the bottleneck.",
                                     lap_advise(summary->info, profile)};
    lap_findings *findings = &inspector->summary->findings;
    lap_sampling *sampling = &inspector->sampling;
    gpulap_time own = summary->gpu.p50, stamped = own;
    cpu_times own_cpu = cpu;
    if (summary->stamped.count) {
        stamped = summary->stamped.p50;
        own_cpu = (cpu_times){lap_series_median(&inspector->stamping.intervals, sampling),
                              lap_series_median(&inspector->stamping.working, sampling)};
    }
    double busy = busy_percent(inspector);
    int64_t least_ns = own.low_ns - unmeasured_distortion(summary);
    char waiting[64] = "";
    double waiting_percent = 100 - percent(own_cpu.working, LAP_MAX(own_cpu.interval, 1));
    if (waiting_percent >= 1)
        snprintf(waiting, sizeof waiting, ", and the CPU waits for only %.0f%%", waiting_percent);
    /* A CPU that runs ahead unchecked has short intervals, and is not the limit. */
    bool gpu_is_busy = percent(stamped.low_ns, cpu.interval) >= 90;
    if (gpu_is_busy && least_ns < stamped.low_ns &&
        (double)least_ns < 0.9 * (double)own_cpu.working)
        return;
    if (gpu_is_busy && (own.ns > cpu.interval || summary->stamped.count))
        lap_add_finding(findings, gpu_bound,
                        "The GPU works for %s per frame, and the CPU has the next frame ready "
                        "before the GPU finishes.",
                        lap_duration(own.ns).text);
    else if (gpu_is_busy)
        lap_add_finding(findings, gpu_bound, "The GPU works for %s of each %s frame.",
                        lap_duration(own.ns).text, lap_duration(cpu.interval).text);
    else if (is_cpu_bound(own, own_cpu) && percent(stamped.high_ns, cpu.interval) <= 75 &&
             busy <= 60)
        lap_add_finding(findings, cpu_bound,
                        "The GPU work that gpulap sees fills %.0f%% of each %s frame%s.",
                        fmax(percent(own.high_ns, own_cpu.interval), busy),
                        lap_duration(own_cpu.interval).text, waiting);
}

/* The most of the frame time given that may be gaps of gpulap's own making. */
static int64_t own_gaps_within(lap_inspector *inspector) {
    const gpulap_summary *summary = &inspector->summary->view;
    if (summary->distortion.ns != GPULAP_NO_TIME)
        return summary->distortion.high_ns - summary->distortion.ns;
    /* A software device's stamps come with barriers, whose cost has no known bound. */
    if (summary->info->software)
        return summary->gpu.p50.ns;
    return lap_series_median(&inspector->stamping.inner_stamps, &inspector->sampling) *
           lap_high_prices(summary->info->cheap_stamps).stamp_ns;
}

/* Idle time that gpulap's stamps and readbacks may have made is not the program's. */
static void find_gaps(lap_inspector *inspector) {
    static const lap_diagnosis gaps = {
        "idle-gaps", "The GPU sits idle for part of each frame.",
        "Submit the frame's work earlier and in fewer submits, and look for copies, barriers and "
        "untimed passes between the timed ones."};
    const gpulap_summary *summary = &inspector->summary->view;
    lap_sampling *sampling = &inspector->sampling;
    int64_t span = summary->span.p50.ns, frame = summary->gpu.p50.ns;
    int64_t submits = lap_series_median(&inspector->stamping.submits, sampling);
    lap_prices most = lap_high_prices(summary->info->cheap_stamps);
    int64_t own_between = LAP_MAX(submits - 1, 0) * (most.readback_ns + 2 * most.stamp_ns);
    int64_t between = LAP_MAX(span - frame - own_between, 0);
    int64_t idle = between + LAP_MAX(frame - summary->busy.p50.ns - own_gaps_within(inspector), 0);
    char between_submits[96] = "";
    if (between)
        snprintf(between_submits, sizeof between_submits,
                 " The gaps between submits make up %s of that.", lap_duration(between).text);
    if (2 * summary->busy.count > summary->gpu.count && span > 0 && idle >= LEAST_GAP_NS &&
        percent(idle, span) >= 30)
        lap_add_finding(
            &inspector->summary->findings, gaps,
            "No timed pass runs for at least %s of the %s from the first pass to the last.%s",
            lap_duration(idle).text, lap_duration(span).text, between_submits);
}

static void find_long_submits(lap_inspector *inspector) {
    static const lap_diagnosis
        on_gpu = {"long-submit", "A submit held the GPU for over 300 ms.",
                  "Split the work into several submits. A long submit freezes the desktop, and the "
                  "driver may reset the device."},
        on_cpu = {"long-submit", "A submit took over 300 ms.",
                  "If the submit also takes this long on a real GPU, split it up, because it would "
                  "freeze the desktop."};
    const gpulap_info *info = inspector->summary->view.info;
    uint64_t count = inspector->long_submits.frames;
    lap_start_up start_up = lap_start_up_of(&inspector->hitches.start_up, inspector->hitches.frames,
                                            (double)LAP_LONG_SUBMIT_NS);
    /* A software device compiles shaders within the first submits. */
    if (count == 0 || (info->software && inspector->long_submits.latest_frame < start_up.frames))
        return;
    char others[80] = "";
    if (count > 1)
        snprintf(others, sizeof others, " In all, %" PRIu64 " frames had a long submit.", count);
    lap_add_finding(&inspector->summary->findings, info->software ? on_cpu : on_gpu,
                    "The longest submit was in frame %" PRIu64 " and took %s%s.%s",
                    inspector->long_submits.longest_frame,
                    info->detail == GPULAP_DETAIL_FENCE ? "at least " : "",
                    lap_duration(inspector->long_submits.longest_ns).text, others);
}

void lap_find_bottlenecks(lap_inspector *inspector) {
    static const lap_diagnosis stall = {
        "blocking-wait", "In every frame, the CPU waits for the GPU to finish all of its work.",
        "Wait for the previous frame instead, and read results one frame late, so that the CPU and "
        "the GPU work at the same time."};
    const gpulap_summary *summary = &inspector->summary->view;
    lap_findings *findings = &inspector->summary->findings;
    find_long_submits(inspector);
    int64_t interval = lap_series_median(&inspector->sampled_cpu, &inspector->sampling);
    if (inspector->stalls.highs.count < ENOUGH_FRAMES || interval == 0)
        return;
    int64_t stalled = lap_series_median(&inspector->stalls, &inspector->sampling);
    /* A wait for work that is long done, as before a fence is reused, holds nothing up. */
    if (percent(stalled, interval) >= 1 &&
        lap_series_part(&inspector->stalls, &inspector->sampling, 0, inspector->stalls.highs.count,
                        20) > 0)
        lap_add_finding(findings, stall, "The CPU waits for %s of each %s frame.",
                        lap_duration(stalled).text, lap_duration(interval).text);
    if (summary->gpu.count < ENOUGH_FRAMES)
        return;
    int64_t waiting = stalled + lap_series_median(&inspector->waits, &inspector->sampling);
    find_bound(inspector, (cpu_times){interval, LAP_MAX(interval - waiting, 0)});
    find_gaps(inspector);
}
