#include "compare/digest.h"

#include "inspector/inspector.h"
#include "recording/format.h"
#include "recording/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One of the inspector's rows, frame by frame. Row 0 is the frame itself. */
typedef struct track {
    lap_values times;
    double calls, blur_ns; /* Added up over those frames. */
    uint64_t holes;        /* Frames in which some call had no time. */
    gpulap_reason reason;  /* Why, the last time. */
    bool has_short_calls;
    uint32_t scope;
    struct {
        double ns, calls, blur_ns;
        bool touched, has_hole;
    } open;
} track;

typedef struct part {
    lap_inspector *inspector; /* Gives each span its row, and knows the frame rule. */
    LAP_ARRAY(track) tracks;
    gpulap_detail detail;
    uint64_t frames, tracked_frames;
    lap_tally tallies[LAP_COUNT_KINDS];
} part;

typedef struct digestion {
    part parts[LAP_MAX_PARTS];
    LAP_ARRAY(uint32_t) touched;
    lap_values scratch;
    bool out_of_memory;
} digestion;

/* Whether a span with this reason was never meant to have a time. */
static bool is_left_out(gpulap_reason reason) {
    return reason == GPULAP_REASON_CPU_ONLY || reason == GPULAP_REASON_DETAIL ||
           reason == GPULAP_REASON_NO_TIMESTAMPS || reason == GPULAP_REASON_NO_ENCODER_STAMPS ||
           reason == GPULAP_REASON_NO_IN_PASS_STAMPS || reason == GPULAP_REASON_NO_WORK ||
           reason == GPULAP_REASON_NOT_SAMPLED || reason == GPULAP_REASON_FROZEN;
}

static void add_call(digestion *all, part *in, uint32_t row, gpulap_time time,
                     gpulap_reason reason) {
    if (row >= in->tracks.count || is_left_out(reason))
        return;
    track *to = &in->tracks.items[row];
    if (!to->open.touched)
        all->touched.items[all->touched.count++] = row;
    to->open.touched = true;
    to->open.calls++;
    if (reason != GPULAP_MEASURED)
        to->reason = reason;
    to->has_short_calls |= lap_is_too_short(reason);
    if (time.high_ns != GPULAP_NO_TIME) {
        to->open.ns += ((double)time.low_ns + (double)time.high_ns) / 2;
        to->open.blur_ns += (double)(time.high_ns - time.low_ns) / 2;
    } else if (!lap_is_too_short(reason)) {
        to->open.has_hole = true;
    }
}

static void close_frame(digestion *all, track *of) {
    double *time = of->open.has_hole ? NULL : LAP_PUSH(&lap_heap, of->times);
    all->out_of_memory |= !time && !of->open.has_hole;
    of->holes += of->open.has_hole;
    if (time) {
        *time = of->open.ns;
        of->calls += of->open.calls;
        of->blur_ns += of->open.blur_ns;
    }
    memset(&of->open, 0, sizeof of->open);
}

static void free_tracks(part *of) {
    for (; of->tracks.count > 0; of->tracks.count--)
        free(of->tracks.items[of->tracks.count - 1].times.items);
    of->tracked_frames = 0;
}

static void add_times(digestion *all, part *in, const lap_frame *frame) {
    /* A budget, or bad stamps, can change the detail. Only the last one's times are kept. */
    if (frame->view.detail != in->detail)
        free_tracks(in);
    in->detail = frame->view.detail;
    in->tracked_frames += frame->view.reason != GPULAP_REASON_FROZEN;
    const lap_inspector *inspector = in->inspector;
    if (!LAP_RESERVE(&lap_heap, in->tracks, inspector->rows.count) ||
        !LAP_RESERVE(&lap_heap, all->touched, inspector->rows.count)) {
        all->out_of_memory = true;
        return;
    }
    while (in->tracks.count < inspector->rows.count)
        in->tracks.items[in->tracks.count++] = (track){0};
    add_call(all, in, 0, frame->view.gpu, frame->view.reason);
    for (size_t index = 0; index < inspector->span_rows.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        if (inspector->span_rows.items[index] != 0)
            add_call(all, in, inspector->span_rows.items[index], span->gpu, span->reason);
    }
    for (; all->touched.count > 0; all->touched.count--)
        close_frame(all, &in->tracks.items[all->touched.items[all->touched.count - 1]]);
}

static void add_counts(part *in, const lap_frame *frame, bool tail) {
    lap_activities activities = lap_activities_of(frame);
    double counts[LAP_COUNT_KINDS] = {
        [LAP_UPLOADS] = activities.uploaded_bytes, [LAP_PIPELINES] = (double)activities.pipelines};
    for (size_t index = 0; index < frame->counters.count; index++)
        for (lap_count_kind kind = LAP_DISPATCHES; kind <= LAP_DRAWS; kind++)
            if (strcmp(frame->counters.items[index].name, lap_count_names[kind]) == 0)
                counts[kind] = frame->counters.items[index].value;
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        lap_tally *tally = &in->tallies[kind];
        tally->total += counts[kind];
        if (!tail)
            tally->steady = in->frames == 1 || (in->frames > 1 && tally->steady == counts[kind])
                                ? counts[kind]
                                : NAN;
    }
}

static void take_frame(void *user, size_t number, const lap_frame *frame) {
    digestion *all = user;
    part *in = &all->parts[number];
    if (!in->inspector)
        in->inspector = lap_inspector_create(1, &lap_heap);
    all->out_of_memory |= !in->inspector;
    if (all->out_of_memory)
        return;
    /* A piece of an imported trace serves as a frame that has no time. */
    bool tail = lap_is_tail(frame) && frame->view.reason != GPULAP_REASON_NO_FRAMES;
    add_counts(in, frame, tail);
    if (tail)
        return;
    in->frames++;
    lap_inspector_add(in->inspector, frame);
    /* The dispatches detail times some frames in another way, and the two must not mix. */
    if (frame->view.reason != GPULAP_REASON_NOT_SAMPLED &&
        !lap_is_undisturbed(&frame->view, &in->inspector->times_dispatches))
        add_times(all, in, frame);
}

static bool sample_track(digestion *all, const part *in, const track *from, const gpulap_info *info,
                         lap_sample *sample) {
    size_t count = from->times.count;
    /* The frames that were timed may be the quick ones. */
    if (count <= from->holes) {
        sample->reason = from->reason;
        return true;
    }
    if (!LAP_RESERVE(&lap_heap, all->scratch, count))
        return false;
    sample->level = lap_level_of(from->times.items, count, all->scratch.items);
    sample->calls = from->calls / (double)count;
    double had = (double)(count + from->holes), frames = (double)in->frames;
    sample->absent = info->imported ? 0 : fmax(0, 1 - had / (double)in->tracked_frames);
    sample->untimed = 1 - (double)count / had * frames / (frames + (double)info->frames_skipped);
    /* A fence's time includes anything from none of the floor to all of it. */
    int64_t grain_ns =
        info->detail == GPULAP_DETAIL_FENCE ? info->fence_floor.high_ns / 2 : info->resolution_ns;
    sample->blur_ns = from->blur_ns / (double)count + sample->calls * (double)LAP_MAX(grain_ns, 0);
    if (grain_ns <= 0 && from->has_short_calls)
        sample->blur_ns = fmax(sample->blur_ns, sample->level.ns);
    return true;
}

static bool sample_part(digestion *all, part *from, const gpulap_info *info, uint32_t root,
                        lap_evidence *evidence, lap_run *run, gpulap_error *error) {
    const lap_row *rows = from->inspector->rows.items;
    for (size_t row = 0; row < from->tracks.count; row++) {
        track *each = &from->tracks.items[row];
        uint32_t parent = from->tracks.items[rows[row].parent].scope;
        each->scope = row == 0 ? root : parent;
        if (each->times.count + each->holes == 0)
            continue;
        if (row > 0 &&
            !(each->scope = lap_scope_of(evidence, parent, rows[row].name, rows[row].kind, error)))
            return false;
        lap_sample *sample = lap_place_sample(run, each->scope, error);
        if (!sample)
            return false;
        all->out_of_memory |= !sample_track(all, from, each, info, sample);
    }
    return true;
}

/* gpulap record counts everything, so there no count means none. A program that times itself counts
 * only what it chooses to. */
static void tally_part(const part *from, const lap_part *about, lap_boundary rule, lap_run *run) {
    bool captured = *about->program && rule != LAP_BY_CALL, first = run->frames == 0;
    bool whole = !about->info.frames_skipped && !about->info.spans_skipped;
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        lap_tally tally = from->tallies[kind];
        bool sampled = kind <= LAP_DRAWS && about->info.frames_unsampled;
        if (!whole || sampled || !(captured || tally.total > 0))
            tally = (lap_tally){NAN, NAN};
        run->tallies[kind] =
            first ? tally : (lap_tally){run->tallies[kind].total + tally.total, NAN};
    }
    run->frames += from->frames;
}

/* What differs between the parts is listed. */
static void add_word(lap_names *names, const char **list, const char *word) {
    char both[2 * LAP_MAX_NAME_BYTES + 4];
    if (*list && strstr(*list, word))
        return;
    snprintf(both, sizeof both, "%s%s%s", *list ? *list : "", *list ? " + " : "", word);
    *list = lap_intern(names, both, SIZE_MAX);
}

static void describe_part(lap_names *names, const gpulap_info *info, lap_boundary rule,
                          lap_method *method) {
    add_word(names, &method->device, info->device);
    add_word(names, &method->driver, info->driver);
    add_word(names, &method->backend, info->backend);
    add_word(names, &method->detail, info->imported ? "unknown" : gpulap_detail_name(info->detail));
    add_word(names, &method->frame_rule, lap_boundary_name(rule));
    method->software |= info->software;
}

static bool make_run(digestion *all, const lap_recording *recording, lap_evidence *evidence,
                     lap_run *run, lap_method *method, gpulap_error *error) {
    unsigned used = 0;
    for (size_t index = 0; index < recording->parts.count && !all->out_of_memory; index++) {
        const lap_part *about = &recording->parts.items[index];
        part *each = &all->parts[index];
        run->conditions[LAP_CUT_SHORT] |= !about->complete || about->info.device_lost;
        if (each->frames == 0)
            continue;
        uint32_t root = LAP_FRAME_SCOPE;
        if ((++used > 1 && !(root = lap_scope_of_part(evidence, used, error))) ||
            !sample_part(all, each, &about->info, root, evidence, run, error))
            return false;
        const gpulap_summary *summary = lap_inspector_summary(each->inspector, &about->info);
        all->out_of_memory |= !summary;
        lap_boundary rule = summary ? lap_whole_summary(summary)->rule : LAP_BY_CALL;
        tally_part(each, about, rule, run);
        describe_part(&evidence->names, &about->info, rule, method);
    }
    if (all->out_of_memory)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    return used > 0 || lap_fail(error, GPULAP_ERROR_FILE, "it holds no frame");
}

bool lap_digest(lap_evidence *evidence, lap_side *side, FILE *file, gpulap_error *error) {
    digestion *all = calloc(1, sizeof *all);
    if (!all)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    lap_run run = {0};
    lap_method method = {0};
    lap_recording *recording = lap_read_recording(file, take_frame, all, error);
    bool added = recording && make_run(all, recording, evidence, &run, &method, error) &&
                 lap_add_run(side, &run, method, error);
    lap_run_free(&run);
    for (part *each = all->parts; each < all->parts + LAP_MAX_PARTS; each++) {
        free_tracks(each);
        free(each->tracks.items);
        lap_inspector_destroy(each->inspector);
    }
    lap_recording_free(recording);
    free(all->touched.items);
    free(all->scratch.items);
    free(all);
    return added;
}
