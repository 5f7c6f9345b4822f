#include "compare/tracks.h"

#include "base/hash.h"
#include "timeline/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whether a span with this reason was never meant to have a time. */
static bool is_left_out(gpulap_reason reason) {
    return reason == GPULAP_REASON_CPU_ONLY || reason == GPULAP_REASON_DETAIL ||
           reason == GPULAP_REASON_NO_TIMESTAMPS || reason == GPULAP_REASON_NO_ENCODER_STAMPS ||
           reason == GPULAP_REASON_NO_IN_PASS_STAMPS || reason == GPULAP_REASON_NO_WORK ||
           reason == GPULAP_REASON_NOT_SAMPLED || reason == GPULAP_REASON_FROZEN;
}

static void add_call(lap_tracks *tracks, uint32_t row, gpulap_time time, gpulap_reason reason) {
    lap_track *to = &tracks->rows.items[row];
    if (!to->open.touched)
        tracks->touched.items[tracks->touched.count++] = row;
    to->open.touched = true;
    to->never_stamped |= is_left_out(reason) && reason != GPULAP_REASON_NO_WORK;
    if (is_left_out(reason))
        return;
    to->open.calls++;
    to->has_short_calls |= lap_is_too_short(reason);
    if (reason != GPULAP_MEASURED && reason != GPULAP_REASON_REFERENCE)
        to->reason = reason;
    if (time.high_ns != GPULAP_NO_TIME) {
        to->open.ns += ((double)time.low_ns + (double)time.high_ns) / 2;
        to->open.blur_ns += (double)(time.high_ns - time.low_ns) / 2;
    } else if (reason == GPULAP_REASON_REFERENCE && row > 0) {
        to->open.ns = NAN;
    } else if (!lap_is_too_short(reason)) {
        to->open.has_hole = true;
    }
}

static bool close_frame(lap_track *of, uint32_t frame) {
    bool kept = true;
    if (of->open.has_hole) {
        of->holes++;
        of->whole_from = (size_t)frame + 1;
        if ((kept = LAP_RESERVE(&lap_heap, of->hole_frames, of->hole_frames.count + 1)))
            of->hole_frames.items[of->hole_frames.count++] = frame;
    } else if (of->open.calls) {
        lap_track_entry *entry =
            of->entries.count ? &of->entries.items[of->entries.count - 1] : NULL;
        if ((!entry || entry->frame != frame) && (entry = LAP_PUSH(&lap_heap, of->entries)))
            *entry = (lap_track_entry){.frame = frame};
        kept = entry != NULL;
        if (kept) {
            entry->ns += of->open.ns;
            entry->calls += of->open.calls;
            of->blur_ns += of->open.blur_ns;
        }
    }
    memset(&of->open, 0, sizeof of->open);
    return kept;
}

void lap_track_free(lap_track *track) {
    free(track->entries.items);
    free(track->hole_frames.items);
    *track = LAP_EMPTY_TRACK;
}

static void clear(lap_tracks *tracks) {
    for (; tracks->rows.count > 0; tracks->rows.count--)
        lap_track_free(&tracks->rows.items[tracks->rows.count - 1]);
    tracks->dropped_frames += tracks->frames.count;
    tracks->frames.count = 0;
}

/* The inspector shows no row for a graph's control run, and marks its spans with one that is out of
 * range. */
static void hide_controls(lap_tracks *tracks, const lap_inspector *inspector,
                          const lap_frame *frame) {
    for (size_t index = 0; index < frame->runs.count; index++) {
        uint32_t row = lap_row_of_control(inspector, frame, &frame->runs.items[index]);
        lap_track *track = &tracks->rows.items[row];
        if (row && !track->open.touched && track->whole_from != tracks->frames.count) {
            track->hidden++;
            track->whole_from = tracks->frames.count;
        }
    }
}

static void add_work(lap_track *to, const lap_workload *work) {
    double count =
        lap_is_known(work, LAP_WORKGROUPS) ? (double)work->amounts[LAP_WORKGROUPS] : INFINITY;
    to->workgroups[0] = fmin(to->workgroups[0], count);
    to->workgroups[1] = fmax(to->workgroups[1], count);
    lap_add_amounts(&to->work, work);
    to->counted_calls++;
}

static void add_spans(lap_tracks *tracks, const lap_inspector *inspector, const lap_frame *frame) {
    lap_tracked_frame *tracked = &tracks->frames.items[tracks->frames.count - 1];
    for (size_t index = 0; index < inspector->span_rows.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        uint32_t row = inspector->span_rows.items[index];
        if (span->kind == GPULAP_KIND_CPU || lap_is_bracket(&frame->view, span))
            continue;
        /* A control run's passes have no row, but their stamps cost as much. */
        row = row < tracks->rows.count ? row : 0;
        bool partly = lap_is_partly_stamped(&frame->view, span);
        if (row)
            add_call(tracks, row, span->gpu, partly ? GPULAP_REASON_REFERENCE : span->reason);
        if (row && span->workload)
            add_work(&tracks->rows.items[row], lap_workload_of(frame, span));
        if (!lap_counts_toward(&frame->view, span))
            continue;
        tracked->passes++;
        tracked->unstamped += span->reason == GPULAP_REASON_REFERENCE;
        do {
            row = inspector->rows.items[row].parent;
            tracks->rows.items[row].inner_passes++;
        } while (row);
    }
}

/* Mixed twice, so that rows 1 and 4 do not add up to rows 2 and 3. */
static uint64_t hash_row(uint32_t row) {
    return lap_hash_word(lap_hash_word(0, row), 0);
}

bool lap_track_frame(lap_tracks *tracks, const lap_inspector *inspector, const lap_frame *frame,
                     bool tail) {
    if (frame->view.reason == GPULAP_REASON_FROZEN ||
        (tail && (frame->view.reason != GPULAP_MEASURED || tracks->frames.count == 0 ||
                  frame->view.detail != tracks->detail)))
        return true;
    /* A budget, or bad stamps, can change the detail. Only the last one's times are kept. */
    if (frame->view.detail != tracks->detail)
        clear(tracks);
    tracks->detail = frame->view.detail;
    if (!LAP_RESERVE(&lap_heap, tracks->rows, inspector->rows.count) ||
        !LAP_RESERVE(&lap_heap, tracks->touched, inspector->rows.count) ||
        !LAP_RESERVE(&lap_heap, tracks->frames, tracks->frames.count + 1))
        return false;
    while (tracks->rows.count < inspector->rows.count)
        tracks->rows.items[tracks->rows.count++] = LAP_EMPTY_TRACK;
    if (!tail)
        tracks->frames.items[tracks->frames.count++] = (lap_tracked_frame){0};
    add_call(tracks, 0, frame->view.gpu, frame->view.reason);
    add_spans(tracks, inspector, frame);
    hide_controls(tracks, inspector, frame);
    bool kept = true;
    uint32_t index = (uint32_t)tracks->frames.count - 1;
    while (tracks->touched.count > 0) {
        uint32_t row = tracks->touched.items[--tracks->touched.count];
        tracks->frames.items[index].rows += hash_row(row);
        kept &= close_frame(&tracks->rows.items[row], index);
    }
    return kept;
}

static bool is_earlier(const void *first, const void *second) {
    return *(const uint32_t *)first < *(const uint32_t *)second;
}

static bool join_holes(lap_track *into, const lap_track *other) {
    size_t count = into->hole_frames.count + other->hole_frames.count;
    if (!LAP_RESERVE(&lap_heap, into->hole_frames, count))
        return false;
    uint32_t *frames = into->hole_frames.items;
    for (size_t at = 0; at < other->hole_frames.count; at++)
        frames[into->hole_frames.count + at] = other->hole_frames.items[at];
    lap_sort(frames, count, sizeof *frames, is_earlier);
    into->hole_frames.count = 0;
    for (size_t at = 0; at < count; at++)
        if (at == 0 || frames[at] != frames[at - 1])
            frames[into->hole_frames.count++] = frames[at];
    into->holes += other->holes - (count - into->hole_frames.count);
    return true;
}

/* A frame with a hole has only part of its time, and so gets no entry. */
static bool join_entries(lap_track *into, const lap_track *other) {
    const lap_track_entry *own = into->entries.items, *more = other->entries.items;
    size_t own_count = into->entries.count, more_count = other->entries.count;
    size_t room = own_count + more_count + 1;
    lap_track sum = {.entries = {.items = calloc(room, sizeof *own), .capacity = room}};
    if (!sum.entries.items)
        return false;
    for (size_t at = 0, other_at = 0, hole = 0; at < own_count || other_at < more_count;) {
        bool is_own =
            other_at == more_count || (at < own_count && own[at].frame <= more[other_at].frame);
        lap_track_entry next = is_own ? own[at++] : more[other_at++];
        if (is_own && other_at < more_count && more[other_at].frame == next.frame) {
            next.calls += more[other_at].calls;
            next.ns += more[other_at++].ns;
        }
        while (hole < into->hole_frames.count && into->hole_frames.items[hole] < next.frame)
            hole++;
        if (hole == into->hole_frames.count || into->hole_frames.items[hole] != next.frame)
            sum.entries.items[sum.entries.count++] = next;
    }
    free(into->entries.items);
    into->entries = sum.entries;
    return true;
}

bool lap_join_tracks(lap_track *into, const lap_track *other) {
    into->blur_ns += other->blur_ns;
    into->inner_passes += other->inner_passes;
    into->hidden = LAP_MAX(into->hidden, other->hidden);
    into->whole_from = LAP_MAX(into->whole_from, other->whole_from);
    into->reason = other->reason == GPULAP_REASON_REFERENCE ? into->reason : other->reason;
    into->has_short_calls |= other->has_short_calls;
    into->never_stamped |= other->never_stamped;
    into->stamps_ns += other->stamps_ns;
    into->unseen_ns += other->unseen_ns;
    into->workgroups[0] = fmin(into->workgroups[0], other->workgroups[0]);
    into->workgroups[1] = fmax(into->workgroups[1], other->workgroups[1]);
    lap_add_amounts(&into->work, &other->work);
    into->counted_calls += other->counted_calls;
    return join_holes(into, other) && join_entries(into, other);
}

/* Frames whose rows differed only by a counter are alike after all. */
static void hash_rows_again(lap_tracks *tracks) {
    for (size_t frame = 0; frame < tracks->frames.count; frame++)
        tracks->frames.items[frame].rows = 0;
    for (uint32_t row = 0; row < tracks->rows.count; row++) {
        const lap_track *track = &tracks->rows.items[row];
        for (size_t at = 0; at < track->entries.count; at++)
            tracks->frames.items[track->entries.items[at].frame].rows += hash_row(row);
        for (size_t at = 0; at < track->hole_frames.count; at++)
            tracks->frames.items[track->hole_frames.items[at]].rows += hash_row(row);
    }
}

bool lap_settle_tracks(lap_tracks *tracks, const lap_row *rows) {
    lap_track *all = tracks->rows.items;
    bool joined = false;
    for (uint32_t row = 1; row < tracks->rows.count; row++) {
        if (!rows[row].identity.merged_into)
            continue;
        lap_track *survivor = &all[lap_surviving_row(rows, row)];
        uint64_t hidden = survivor->hidden + all[row].hidden;
        if (!lap_join_tracks(survivor, &all[row]))
            return false;
        /* Theirs were different frames. */
        survivor->hidden = hidden;
        lap_track_free(&all[row]);
        joined = true;
    }
    if (joined)
        hash_rows_again(tracks);
    for (uint32_t row = 1; row < tracks->rows.count; row++)
        all[row].hidden += all[rows[row].parent].hidden;
    return true;
}

static void outline(lap_total *total, const lap_track *from, const lap_level *level,
                    size_t tracked) {
    const lap_track_entry *entries = from->entries.items;
    size_t count = from->entries.count;
    total->ceases = entries[count - 1].frame < tracked / 2;
    for (size_t at = 0; at < count; at++) {
        size_t from_end = tracked - 1 - entries[at].frame;
        if (at < level->warm_up)
            total->start_ns += entries[at].ns - level->ns;
        else if (from_end >= tracked / 10)
            total->slowest_ns = fmax(total->slowest_ns, entries[at].ns);
        if (from_end < total->last_count)
            total->last[from_end] = (float)entries[at].ns;
    }
    total->start_ns = fmax(total->start_ns, 0);
    for (size_t index = 0; index < LAP_STRETCHES; index++) {
        size_t first = index * count / LAP_STRETCHES;
        size_t end = LAP_MAX((index + 1) * count / LAP_STRETCHES, first + 1);
        for (size_t at = first; at < end; at++)
            total->stretches[index] += entries[at].ns / (double)(end - first);
    }
}

static void mark_progress(lap_total *total, const lap_track *from, double sum_ns, size_t tracked) {
    const lap_track_entry *entry = from->entries.items, *end = entry + from->entries.count;
    double done_ns = 0;
    for (size_t index = 0; sum_ns > 0 && index < LAP_MILESTONES; index++) {
        double frames = (double)((index + 1) * tracked) / LAP_MILESTONES;
        for (; entry < end && entry->frame + 1 <= frames; entry++)
            done_ns += entry->ns;
        double begun_ns = entry < end ? entry->ns * fmax(frames - entry->frame, 0) : 0;
        total->progress[index] = (done_ns + begun_ns) / sum_ns;
    }
}

/* A fence's time includes anything from none of the floor to all of it. */
static double blur_of(const lap_track *from, const gpulap_info *info, double calls, double ns) {
    int64_t grain_ns =
        info->detail == GPULAP_DETAIL_FENCE ? info->fence_floor.high_ns / 2 : info->resolution_ns;
    double blur_ns =
        from->blur_ns / (double)from->entries.count + calls * (double)LAP_MAX(grain_ns, 0);
    return grain_ns <= 0 && from->has_short_calls ? fmax(blur_ns, ns) : blur_ns;
}

bool lap_sample_track(const lap_tracks *tracks, const lap_track *from, uint64_t frames,
                      const gpulap_info *info, lap_sample *sample) {
    size_t count = from->entries.count, tracked = tracks->frames.count;
    sample->has_amounts = from->counted_calls > 0;
    for (lap_quantity quantity = 0; sample->has_amounts && quantity < LAP_QUANTITY_COUNT;
         quantity++)
        sample->amounts[quantity] =
            lap_is_known(&from->work, quantity)
                ? (double)from->work.amounts[quantity] / (double)from->counted_calls
                : NAN;
    /* The frames that were timed may be the quick ones. */
    if (count <= from->holes) {
        sample->reason = from->reason;
        return true;
    }
    double *times = malloc(2 * count * sizeof *times), sum_ns = 0, calls = 0;
    if (!times)
        return false;
    for (size_t at = 0; at < count; at++) {
        sum_ns += times[at] = from->entries.items[at].ns;
        calls += from->entries.items[at].calls;
    }
    sample->level = lap_level_of(times, count, times + count);
    free(times);

    /* A trace has no frames, so a time is that of one outermost scope. */
    double had = (double)(count + from->holes), mean_ns = sum_ns / (double)count;
    double seen = info->imported ? had : fmax(had, (double)tracked - (double)from->hidden);
    double lost = (double)info->frames_skipped / (double)(frames + info->frames_skipped) +
                  (double)tracks->dropped_frames / (double)(tracks->dropped_frames + tracked);
    sample->calls = calls / (double)count;
    sample->blur_ns = blur_of(from, info, sample->calls, mean_ns);
    sample->absent = 1 - had / seen;
    sample->untimed = 1 - (double)count / had * fmax(1 - lost, 0);
    sample->total = (lap_total){.frames = info->imported ? count : frames + info->frames_skipped,
                                .ns = mean_ns * had / seen,
                                .stamps_ns = tracks->has_references ? from->stamps_ns / seen : NAN,
                                .pair_ns = tracks->pair_ns,
                                .unseen_ns = from->unseen_ns / seen};
    if (sample->total.frames == tracked && !from->hidden && !info->imported)
        sample->total.last_count = LAP_MIN(tracked - from->whole_from, LAP_LAST_FRAMES);
    outline(&sample->total, from, &sample->level, tracked);
    mark_progress(&sample->total, from, sum_ns, tracked);
    sample->total.ceases &= !info->imported;
    return true;
}

void lap_tracks_free(lap_tracks *tracks) {
    clear(tracks);
    free(tracks->rows.items);
    free(tracks->frames.items);
    free(tracks->touched.items);
}
