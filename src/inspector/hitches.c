#include "inspector/inspector.h"

#include "base/names.h"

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
                 .interval_ns = lap_awake_ns(frame),
                 .uploaded_bytes = activities->uploaded_bytes,
                 .pipeline_count = activities->pipelines,
                 .pipeline_ns = activities->ns[GPULAP_ACTIVITY_PIPELINE],
                 .upload_ns = sampled ? activities->ns[GPULAP_ACTIVITY_UPLOAD] : GPULAP_NO_TIME},
        .gpu_ns = {frame->view.gpu.low_ns, GPULAP_NO_TIME, GPULAP_NO_TIME},
        .interval_ns = {frame->view.cpu_ns},
        .mapped_bytes = activities->mapped_bytes};
    for (size_t index = 0; activities->pipelines && index < frame->spans.count; index++)
        if (frame->spans.items[index].activity == GPULAP_ACTIVITY_PIPELINE)
            add_pipeline(&alone.view, frame->spans.items[index].name);
    return alone;
}

static void add_earlier(lap_suspect *suspect, const lap_suspect *earlier, size_t back) {
    suspect->gpu_ns[back] = earlier->gpu_ns[0];
    suspect->interval_ns[back] = earlier->interval_ns[0];
    suspect->view.uploaded_bytes += earlier->view.uploaded_bytes;
    suspect->mapped_bytes += earlier->mapped_bytes;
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

static int64_t own_ns(const lap_spans *spans, size_t of) {
    int64_t ns = spans->items[of].cpu_ns;
    for (size_t index = of + 1;
         ns > 0 && index < spans->count && spans->items[index].parent >= (int32_t)of; index++)
        if (spans->items[index].parent == (int32_t)of)
            ns -= spans->items[index].cpu_ns;
    return ns;
}

static void add_scopes(lap_suspect *suspect, const lap_inspector *inspector,
                       const lap_frame *frame) {
    for (size_t index = 0; index < inspector->span_rows.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        uint32_t row = inspector->span_rows.items[index];
        if (span->kind != GPULAP_KIND_CPU || span->activity != GPULAP_ACTIVITY_OTHER ||
            row >= inspector->rows.count)
            continue;
        size_t least = 0;
        for (size_t place = 1; place < LAP_SUSPECT_SCOPES; place++)
            least = suspect->scopes[place].ns < suspect->scopes[least].ns ? place : least;
        int64_t ns = span->cpu_ns > suspect->scopes[least].ns ? own_ns(&frame->spans, index) : 0;
        if (ns > suspect->scopes[least].ns) {
            suspect->scopes[least].row = row;
            suspect->scopes[least].ns = ns;
        }
    }
}

void lap_hitches_add(lap_inspector *inspector, const lap_frame *frame,
                     const lap_activities *activities) {
    lap_hitches *hitches = &inspector->hitches;
    size_t window = inspector->sampling.window;
    uint64_t number = frame->view.number;
    bool watched = frame->ended_by != LAP_BY_CALL;
    hitches->counts_uploads |= watched || activities->uploaded_bytes > 0;
    hitches->marks_uploads |= watched || activities->ns[GPULAP_ACTIVITY_UPLOAD] > 0;
    hitches->marks_pipelines |=
        watched || activities->pipelines > 0 || activities->ns[GPULAP_ACTIVITY_PIPELINE] > 0;
    hitches->frames++;
    hitches->building_frames += activities->pipelines > 0;
    lap_watch_start_up(&hitches->start_up, frame, activities);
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
            add_earlier(&suspect, &hitches->recent[(number - back) % LAP_FRAMES_AROUND],
                        (size_t)back);
    add_scopes(&suspect, inspector, frame);
    if (hitches->count == 0)
        hitches->earliest = number;
    hitches->count += hitches->count < LAP_KEPT_HITCHES;
    memmove(&hitches->longest[at + 1], &hitches->longest[at],
            (hitches->count - 1 - at) * sizeof suspect);
    hitches->longest[at] = suspect;
}

/* Takes as much of the excess of `ns` over `usual` as is left to explain. */
static int64_t explain(int64_t ns, int64_t usual, int64_t *left) {
    if (ns == GPULAP_NO_TIME)
        return ns;
    ns = LAP_MIN(LAP_MAX(ns - usual, 0), *left);
    *left -= ns;
    return ns;
}

/* A CPU waits for earlier frames, so their excess carries on until a longer frame takes it up. */
static int64_t extra_gpu_ns(const lap_suspect *suspect, const gpulap_summary *summary) {
    double extra = 0;
    int64_t usual_ns = summary->gpu.p50.high_ns + LAP_MAX(summary->distortion.ns, 0);
    for (size_t back = LAP_FRAMES_AROUND; back-- > 0;) {
        extra += (double)LAP_MAX(0, suspect->gpu_ns[back] - usual_ns);
        if (back > 0)
            extra = fmax(
                0, extra - (double)LAP_MAX(0, suspect->interval_ns[back] - summary->cpu.p50.ns));
    }
    bool known = summary->gpu.count && (suspect->gpu_ns[0] != GPULAP_NO_TIME || extra > 0);
    return known ? llround(fmin(extra, 0x1p62)) : GPULAP_NO_TIME;
}

/* What is seldom seen has no usual time. */
static int64_t usual_of(lap_inspector *inspector, const lap_series *series) {
    return series->highs.count < ENOUGH_FRAMES ? 0
                                               : lap_series_median(series, &inspector->sampling);
}

static void blame_scope(gpulap_hitch *hitch, const lap_suspect *suspect, lap_inspector *inspector) {
    const lap_row *rows = inspector->rows.items;
    int64_t most = hitch->unexplained_ns / 10;
    for (size_t place = 0; place < LAP_SUSPECT_SCOPES && suspect->scopes[place].ns > 0; place++) {
        const lap_row *row = &rows[lap_surviving_row(rows, suspect->scopes[place].row)];
        int64_t usual = usual_of(inspector, &row->cpu);
        if (hitch->unexplained_ns > 0 && suspect->scopes[place].ns - usual > most) {
            most = suspect->scopes[place].ns - usual;
            hitch->scope = row->name;
        }
    }
    hitch->scope_ns = explain(hitch->scope ? most : GPULAP_NO_TIME, 0, &hitch->unexplained_ns);
}

static gpulap_hitch account(const lap_suspect *suspect, lap_inspector *inspector,
                            const int64_t *usual_ns) {
    const gpulap_summary *summary = &inspector->summary->view;
    gpulap_hitch hitch = suspect->view;
    bool unseen = summary->info->uploads_unseen;
    if (unseen || !inspector->hitches.counts_uploads ||
        suspect->mapped_bytes > hitch.uploaded_bytes)
        hitch.uploaded_bytes = NAN;
    if (unseen || !inspector->hitches.marks_uploads)
        hitch.upload_ns = GPULAP_NO_TIME;
    if (!inspector->hitches.marks_pipelines)
        hitch.pipeline_ns = GPULAP_NO_TIME;
    hitch.usual_ns = usual_ns[2];
    hitch.unexplained_ns = hitch.interval_ns - hitch.usual_ns;
    hitch.pipeline_ns = explain(hitch.pipeline_ns, usual_ns[0], &hitch.unexplained_ns);
    hitch.upload_ns = explain(hitch.upload_ns, usual_ns[1], &hitch.unexplained_ns);
    hitch.extra_gpu_ns = explain(extra_gpu_ns(suspect, summary), 0, &hitch.unexplained_ns);
    blame_scope(&hitch, suspect, inspector);
    bool rare = 4 * inspector->hitches.building_frames <= inspector->hitches.frames;
    bool compiled = hitch.pipeline_count && rare && lap_builds_unseen(summary->info);
    hitch.after_builds_ns =
        explain(compiled ? hitch.unexplained_ns : GPULAP_NO_TIME, 0, &hitch.unexplained_ns);
    const lap_shown_names *shown = &inspector->summary->shown_names;
    hitch.scope = lap_shown_name_for(shown, inspector->rows.items, hitch.scope);
    for (size_t at = 0; at < GPULAP_HITCH_PIPELINES; at++)
        hitch.pipelines[at] = lap_shown_name_for(shown, inspector->rows.items, hitch.pipelines[at]);
    return hitch;
}

static const char *next_step(const gpulap_hitch *hitch, const gpulap_info *info) {
    static const lap_advice look_closer = {
        .anyone =
            "Profile the CPU side of the slow frame, and check what else the machine was running.",
        .library = "Put CPU scopes around the rest of the frame's code, and check what else the "
                   "machine was running.",
        .javascript = "Profile the slow frame's JavaScript, look for garbage collection, and check "
                      "what else the machine was running."};
    const struct {
        int64_t ns;
        const char *step;
    } parts[] = {
        {hitch->unexplained_ns, lap_advise(info, look_closer)},
        {hitch->pipeline_ns, "Build pipelines before they are needed."},
        {hitch->after_builds_ns, "Build pipelines before they are needed, with "
                                 "createRenderPipelineAsync or createComputePipelineAsync."},
        {hitch->upload_ns, "Spread uploads over several frames."},
        {hitch->extra_gpu_ns, "Find the pass that took longer than usual in the slow frame."},
        {hitch->scope_ns, "Look at the CPU scope that took longer than usual in the slow frame."}};
    size_t largest = 0;
    for (size_t index = 1; index < LAP_COUNT(parts); index++)
        largest = parts[index].ns > parts[largest].ns ? index : largest;
    return parts[largest].step;
}

typedef struct sentence {
    char text[LAP_MAX_NAME_BYTES + 448];
} sentence;

/* Lists the causes that explain a twentieth or more of the extra time, largest first. */
static sentence describe_causes(const gpulap_hitch *hitch) {
    char scope[LAP_MAX_NAME_BYTES + 32];
    snprintf(scope, sizeof scope, "went to the CPU scope '%s'", hitch->scope ? hitch->scope : "");
    struct {
        int64_t ns;
        const char *fate;
    } causes[] = {{hitch->pipeline_ns, "went to building pipelines"},
                  {hitch->after_builds_ns, "probably went to compiling shaders"},
                  {hitch->upload_ns, "went to uploads"},
                  {hitch->extra_gpu_ns, "went to GPU work"},
                  {hitch->scope_ns, scope},
                  {hitch->unexplained_ns, "is unexplained"}};
    int64_t least_ns = (hitch->interval_ns - hitch->usual_ns) / 20;
    size_t count = 0;
    for (size_t index = 0; index < LAP_COUNT(causes); index++)
        count += causes[index].ns >= least_ns;
    sentence list = {""};
    for (size_t place = 0; place < count; place++) {
        size_t largest = 0, used = strlen(list.text);
        for (size_t index = 1; index < LAP_COUNT(causes); index++)
            largest = causes[index].ns > causes[largest].ns ? index : largest;
        snprintf(list.text + used, sizeof list.text - used, "%s%s %s",
                 place == 0           ? ""
                 : place + 1 == count ? " and "
                                      : ", ",
                 lap_duration(causes[largest].ns).text, causes[largest].fate);
        causes[largest].ns = 0;
    }
    return list;
}

/* Says nothing of what is not counted, nor of an upload too small to hold a frame up. */
static sentence describe_surroundings(const gpulap_hitch *hitch) {
    char built[LAP_MAX_NAME_BYTES + 64] = "", uploaded[64] = "";
    if (hitch->pipeline_count == 1)
        snprintf(built, sizeof built, "built the pipeline '%s'", hitch->pipelines[0]);
    else if (hitch->pipeline_count)
        snprintf(built, sizeof built, "built %" PRIu64 " pipelines (including '%s')",
                 hitch->pipeline_count, hitch->pipelines[0]);
    if (hitch->uploaded_bytes >= 100e3)
        snprintf(uploaded, sizeof uploaded, "uploaded %s", lap_bytes(hitch->uploaded_bytes).text);
    sentence result = {""};
    if (*built || *uploaded)
        snprintf(result.text, sizeof result.text, " Around that frame, the program %s%s%s.", built,
                 *built && *uploaded ? " and " : "", uploaded);
    return result;
}

/* `more` says that there may be more hitches than are listed. */
static void add_finding(lap_summary *summary, bool more) {
    const gpulap_hitch *worst = summary->hitches;
    size_t count = summary->view.hitch_count;
    char subject[96];
    if (count == 1 && !more)
        snprintf(subject, sizeof subject, "Frame %" PRIu64, worst->frame);
    else
        snprintf(subject, sizeof subject, "Frame %" PRIu64 ", the worst of %s%zu slow frames,",
                 worst->frame, more ? "at least " : "", count);
    lap_add_finding(&summary->findings,
                    (lap_diagnosis){"hitch",
                                    count == 1 && !more
                                        ? "One frame took far longer than the rest."
                                        : "Some frames took far longer than the rest.",
                                    next_step(worst, &summary->info)},
                    "%s took %s instead of the usual %s. Of the extra time, %s.%s", subject,
                    lap_duration(worst->interval_ns).text, lap_duration(worst->usual_ns).text,
                    describe_causes(worst).text, describe_surroundings(worst).text);
}

void lap_find_hitches(lap_inspector *inspector) {
    lap_hitches *hitches = &inspector->hitches;
    gpulap_summary *summary = &inspector->summary->view;
    const lap_series *intervals = &inspector->awake;
    lap_start_up *start_up = &inspector->summary->start_up;
    *start_up = lap_start_up_of(&hitches->start_up, hitches->frames, INFINITY);
    if (summary->cpu.count < ENOUGH_FRAMES || hitches->count == 0)
        return;
    int64_t median_ns = lap_series_median(intervals, &inspector->sampling);
    /* The third rules out a heavy frame that comes round often. */
    double usual = (double)median_ns;
    double limit =
        fmax(fmax(1.8 * usual, usual + LEAST_EXCESS_NS),
             1.5 * lap_series_part(intervals, &inspector->sampling, 0, intervals->highs.count, 80));
    const int64_t usual_ns[] = {usual_of(inspector, &inspector->builds),
                                usual_of(inspector, &inspector->uploads), median_ns};
    *start_up = lap_start_up_of(&hitches->start_up, hitches->frames, limit);
    size_t count = 0;
    for (const lap_suspect *suspect = hitches->longest;
         suspect < hitches->longest + hitches->count && (double)suspect->view.interval_ns > limit;
         suspect++)
        if (suspect->view.frame >= start_up->frames)
            inspector->summary->hitches[count++] = account(suspect, inspector, usual_ns);
    summary->hitch_count = count;
    if (count)
        add_finding(inspector->summary,
                    hitches->count == LAP_KEPT_HITCHES &&
                        (double)hitches->longest[LAP_KEPT_HITCHES - 1].view.interval_ns > limit);
}
