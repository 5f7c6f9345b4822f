#include "inspector/inspector.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    ENOUGH_FRAMES = 10,
    LEAST_EXCESS_NS = 4 * GPULAP_MILLISECOND
};

static void add_pipeline(gpulap_hitch *hitch, const char *name) {
    size_t at = 0;
    while (at < GPULAP_HITCH_PIPELINES && hitch->pipelines[at] && hitch->pipelines[at] != name)
        at++;
    if (at < GPULAP_HITCH_PIPELINES)
        hitch->pipelines[at] = name;
}

static lap_suspect describe(const lap_frame *frame, const lap_activities *activities) {
    bool sampled = frame->view.reason != GPULAP_REASON_NOT_SAMPLED;
    lap_suspect alone = {
        .view = {.frame = frame->view.number,
                 .interval_ns = frame->view.cpu_ns,
                 .uploaded_bytes = activities->uploaded_bytes,
                 .pipeline_count = activities->pipelines,
                 .pipeline_ns = activities->ns[GPULAP_ACTIVITY_PIPELINE],
                 .upload_ns = sampled ? activities->ns[GPULAP_ACTIVITY_UPLOAD] : GPULAP_NO_TIME},
        .gpu_ns = frame->view.gpu.low_ns};
    for (size_t index = 0; activities->pipelines && index < frame->spans.count; index++)
        if (frame->spans.items[index].activity == GPULAP_ACTIVITY_PIPELINE)
            add_pipeline(&alone.view, frame->spans.items[index].name);
    return alone;
}

static void add_earlier(lap_suspect *suspect, const lap_suspect *earlier) {
    suspect->gpu_ns = LAP_MAX(suspect->gpu_ns, earlier->gpu_ns);
    suspect->view.uploaded_bytes += earlier->view.uploaded_bytes;
    suspect->view.pipeline_count += earlier->view.pipeline_count;
    for (size_t at = 0; at < GPULAP_HITCH_PIPELINES && earlier->view.pipelines[at]; at++)
        add_pipeline(&suspect->view, earlier->view.pipelines[at]);
}

static void forget_before(lap_hitches *hitches, uint64_t frame) {
    size_t kept = 0;
    hitches->earliest = UINT64_MAX;
    for (size_t index = 0; index < hitches->count; index++) {
        uint64_t number = hitches->longest[index].view.frame;
        if (number >= frame) {
            hitches->longest[kept++] = hitches->longest[index];
            hitches->earliest = LAP_MIN(hitches->earliest, number);
        }
    }
    hitches->count = kept;
}

void lap_hitches_add(lap_hitches *hitches, const lap_frame *frame, const lap_activities *activities,
                     size_t window) {
    uint64_t number = frame->view.number;
    lap_suspect suspect = hitches->recent[number % LAP_FRAMES_AROUND] = describe(frame, activities);
    if (window && hitches->count && hitches->earliest + window <= number)
        forget_before(hitches, number - window + 1);
    /* The first frame holds the program's start, and an exit's frame its end. */
    if (number == 0 || frame->ended_by == LAP_BY_EXIT ||
        suspect.view.interval_ns <= LEAST_EXCESS_NS)
        return;
    size_t at = hitches->count;
    while (at > 0 && hitches->longest[at - 1].view.interval_ns < suspect.view.interval_ns)
        at--;
    if (at == LAP_KEPT_HITCHES)
        return;
    for (uint64_t back = 1; back < LAP_FRAMES_AROUND && back <= number; back++)
        if (hitches->recent[(number - back) % LAP_FRAMES_AROUND].view.frame == number - back)
            add_earlier(&suspect, &hitches->recent[(number - back) % LAP_FRAMES_AROUND]);
    if (hitches->count == 0)
        hitches->earliest = number;
    hitches->count += hitches->count < LAP_KEPT_HITCHES;
    memmove(&hitches->longest[at + 1], &hitches->longest[at],
            (hitches->count - 1 - at) * sizeof suspect);
    hitches->longest[at] = suspect;
}

/* Takes as much of `ns` as is left to explain. */
static int64_t explain(int64_t ns, int64_t *left) {
    if (ns == GPULAP_NO_TIME)
        return ns;
    ns = LAP_MIN(ns, *left);
    *left -= ns;
    return ns;
}

static gpulap_hitch account(const lap_suspect *suspect, const gpulap_summary *summary) {
    gpulap_hitch hitch = suspect->view;
    hitch.usual_ns = summary->cpu.p50.ns;
    hitch.unexplained_ns = hitch.interval_ns - hitch.usual_ns;
    bool gpu_known = hitch.upload_ns != GPULAP_NO_TIME && suspect->gpu_ns != GPULAP_NO_TIME &&
                     summary->gpu.count;
    hitch.pipeline_ns = explain(hitch.pipeline_ns, &hitch.unexplained_ns);
    hitch.upload_ns = explain(hitch.upload_ns, &hitch.unexplained_ns);
    hitch.extra_gpu_ns =
        explain(gpu_known ? LAP_MAX(0, suspect->gpu_ns - summary->gpu.p50.high_ns) : GPULAP_NO_TIME,
                &hitch.unexplained_ns);
    return hitch;
}

void lap_find_hitches(lap_inspector *inspector) {
    static const lap_diagnosis diagnosis = {"hitch", "Some frames took far longer than the rest.",
                                            "Build pipelines ahead, spread uploads over frames, "
                                            "and put CPU scopes around what is unexplained."};
    lap_hitches *hitches = &inspector->hitches;
    gpulap_summary *summary = &inspector->summary->view;
    const lap_series *intervals = &inspector->cpu;
    if (summary->cpu.count < ENOUGH_FRAMES || hitches->count == 0)
        return;
    /* The third rules out a heavy frame that comes round often. */
    double usual = (double)summary->cpu.p50.ns;
    double limit =
        fmax(fmax(1.8 * usual, usual + LEAST_EXCESS_NS),
             1.5 * lap_series_part(intervals, &inspector->sampling, 0, intervals->highs.count, 80));
    size_t count = 0;
    for (; count < hitches->count && (double)hitches->longest[count].view.interval_ns > limit;
         count++)
        inspector->summary->hitches[count] = account(&hitches->longest[count], summary);
    summary->hitch_count = count;
    if (count == 0)
        return;
    const gpulap_hitch *worst = inspector->summary->hitches;
    lap_add_finding(
        &inspector->summary->findings, diagnosis,
        "There %s %s%zu. Frame %" PRIu64 " took %s, against a usual %s, with %" PRIu64
        " pipeline%s built%s%s%s and %s "
        "uploaded around it; %s is unexplained.",
        count == 1 ? "was" : "were", count == LAP_KEPT_HITCHES ? "at least " : "", count,
        worst->frame, lap_duration(worst->interval_ns).text, lap_duration(worst->usual_ns).text,
        worst->pipeline_count, lap_plural(worst->pipeline_count),
        worst->pipeline_count ? " ('" : "", worst->pipeline_count ? worst->pipelines[0] : "",
        worst->pipeline_count > 1 ? "' and more)"
        : worst->pipeline_count   ? "')"
                                  : "",
        lap_bytes(worst->uploaded_bytes).text, lap_duration(worst->unexplained_ns).text);
}
