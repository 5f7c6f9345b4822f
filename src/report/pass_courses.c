#include "report/pass_courses.h"

#include "timeline/sort.h"

#include <math.h>

enum {
    PACKED_AT_ONCE = 16
};

/* A frame in which one of the calls has no time has no sum. */
static void join_points(lap_point *sum, const lap_point *more) {
    sum->calls += more->calls;
    if (sum->reason == GPULAP_MEASURED && more->reason == GPULAP_MEASURED) {
        sum->low_ns = LAP_MIN(sum->low_ns + more->low_ns, LAP_LONGEST_POINT_NS);
        sum->high_ns = LAP_MIN(sum->high_ns + more->high_ns, LAP_LONGEST_POINT_NS);
        return;
    }
    if (sum->reason == GPULAP_MEASURED)
        sum->reason = more->reason;
    sum->low_ns = sum->high_ns = GPULAP_NO_TIME;
}

static bool add_point(lap_pass_course *pass, const lap_sampling *sampling, lap_point point) {
    lap_course *newer = &pass->newer;
    if (newer->count && newer->items[newer->count - 1].frame == point.frame) {
        join_points(&newer->items[newer->count - 1], &point);
        return true;
    }
    bool packs = !sampling->window && newer->count >= PACKED_AT_ONCE;
    return (!packs || lap_pack_course(&pass->older, newer, sampling->allocator)) &&
           lap_course_add(newer, sampling, point);
}

static lap_point untimed_point(const lap_frame *frame, gpulap_reason reason) {
    return (lap_point){frame->view.number, GPULAP_NO_TIME, GPULAP_NO_TIME, reason, 1};
}

static lap_point point_of(const lap_frame *frame, const gpulap_span *span) {
    gpulap_time time = span->kind == GPULAP_KIND_CPU ? lap_exactly(span->cpu_ns) : span->gpu;
    if (time.high_ns != GPULAP_NO_TIME)
        return (lap_point){frame->view.number, LAP_MIN(time.low_ns, LAP_LONGEST_POINT_NS),
                           LAP_MIN(time.high_ns, LAP_LONGEST_POINT_NS), GPULAP_MEASURED, 1};
    if (lap_is_partly_stamped(&frame->view, span))
        return untimed_point(frame, GPULAP_REASON_REFERENCE);
    bool tells_why = span->reason != GPULAP_MEASURED && span->reason != GPULAP_REASON_CPU_ONLY;
    return untimed_point(frame, tells_why ? span->reason : GPULAP_REASON_INCOMPLETE);
}

/* A graph's nodes did run in its control run, though they have no spans there. */
static bool mark_nodes(lap_pass_courses *passes, const lap_sampling *sampling,
                       const lap_frame *frame, uint32_t parent) {
    const lap_row *rows = passes->inspector->rows.items;
    for (uint32_t row = rows[parent].first_child; row; row = rows[row].next_sibling)
        if (!add_point(&passes->rows.items[row], sampling,
                       untimed_point(frame, GPULAP_REASON_REFERENCE)) ||
            !mark_nodes(passes, sampling, frame, row))
            return false;
    return true;
}

static bool add_control_runs(lap_pass_courses *passes, const lap_sampling *sampling,
                             const lap_frame *frame) {
    for (size_t index = 0; index < frame->runs.count; index++) {
        const lap_graph_run *run = &frame->runs.items[index];
        uint32_t row = lap_row_of_control(passes->inspector, frame, run);
        if (row && !(add_point(&passes->rows.items[row], sampling,
                               point_of(frame, &frame->spans.items[run->span])) &&
                     mark_nodes(passes, sampling, frame, row)))
            return false;
    }
    return true;
}

static bool make_room_for_rows(lap_pass_courses *passes, const lap_sampling *sampling) {
    size_t count = passes->inspector ? passes->inspector->rows.count : 0;
    if (!LAP_RESERVE(sampling->allocator, passes->rows, count))
        return false;
    while (passes->rows.count < count)
        passes->rows.items[passes->rows.count++] = (lap_pass_course){0};
    return true;
}

static bool add_frame(lap_pass_courses *passes, const lap_sampling *sampling,
                      const lap_frame *frame) {
    bool times_dispatches = passes->inspector->times_dispatches;
    bool lists_all = !frame->view.reference && !lap_is_undisturbed(&frame->view, &times_dispatches);
    return frame->view.reason == GPULAP_REASON_NOT_SAMPLED ||
           lap_course_add(
               &passes->frames, sampling,
               untimed_point(frame, lists_all ? GPULAP_MEASURED : GPULAP_REASON_REFERENCE));
}

bool lap_add_pass_times(lap_pass_courses *passes, const lap_sampling *sampling,
                        const lap_inspector *inspector, const lap_frame *frame) {
    passes->inspector = inspector;
    if (lap_is_tail(frame))
        return true;
    if (!make_room_for_rows(passes, sampling) || !add_frame(passes, sampling, frame))
        return false;
    for (size_t index = 0; index < inspector->span_rows.count; index++) {
        uint32_t row = inspector->span_rows.items[index];
        if (row && row < passes->rows.count &&
            !add_point(&passes->rows.items[row], sampling,
                       point_of(frame, &frame->spans.items[index])))
            return false;
    }
    return add_control_runs(passes, sampling, frame);
}

static size_t count_points(const lap_pass_course *pass) {
    return pass->older.count + pass->newer.count;
}

/* The course has room for them. */
static void append_points(lap_course *course, const lap_pass_course *pass) {
    lap_unpack_course(&pass->older, course);
    for (size_t index = 0; index < pass->newer.count; index++)
        course->items[course->count++] = pass->newer.items[index];
}

static void drop_points(lap_pass_course *pass, const gpulap_allocator *allocator) {
    lap_free(allocator, pass->older.bytes.items);
    lap_free(allocator, pass->newer.items);
    pass->older = (lap_packed_course){0};
    pass->newer = (lap_course){0};
}

/* Leaves all of them unpacked, to be put in order. */
static bool move_points(lap_pass_course *into, lap_pass_course *from,
                        const lap_sampling *sampling) {
    lap_course *course = &into->newer;
    if (!LAP_RESERVE(sampling->allocator, *course, count_points(into) + count_points(from)))
        return false;
    lap_unpack_course(&into->older, course);
    into->older = (lap_packed_course){.bytes = into->older.bytes};
    into->older.bytes.count = 0;
    append_points(course, from);
    into->in_disorder = true;
    drop_points(from, sampling->allocator);
    return true;
}

static bool earlier(const void *first, const void *second) {
    return ((const lap_point *)first)->frame < ((const lap_point *)second)->frame;
}

static void put_in_order(lap_pass_course *pass, size_t window) {
    lap_course *course = &pass->newer;
    lap_sort(course->items, course->count, sizeof *course->items, earlier);
    size_t last = 0;
    for (size_t index = 1; index < course->count; index++)
        if (course->items[index].frame == course->items[last].frame)
            join_points(&course->items[last], &course->items[index]);
        else
            course->items[++last] = course->items[index];
    course->count = last + 1;
    size_t start = lap_course_start(course, window);
    course->count -= start;
    memmove(course->items, course->items + start, course->count * sizeof *course->items);
    pass->in_disorder = false;
}

/* The inspector merges rows when it finds that their labels differ only in a counter. */
static bool follow_merges(lap_pass_courses *passes, const lap_sampling *sampling) {
    lap_pass_course *rows = passes->rows.items;
    bool moved = true;
    for (uint32_t row = 1; moved && row < passes->rows.count; row++) {
        uint32_t survivor = lap_surviving_row(passes->inspector->rows.items, row);
        if (survivor != row && rows[row].newer.count)
            moved = move_points(&rows[survivor], &rows[row], sampling);
    }
    for (uint32_t row = 1; row < passes->rows.count; row++)
        if (rows[row].in_disorder && rows[row].newer.items)
            put_in_order(&rows[row], sampling->window);
    return moved;
}

/* So that writing the JSON cannot fail for want of it. */
static bool make_room_for_statistics(lap_pass_courses *passes, const lap_sampling *sampling) {
    const gpulap_allocator *allocator = passes->spare_sampling.allocator = sampling->allocator;
    size_t longest = 2 * sampling->window;
    for (size_t row = 0; row < passes->rows.count; row++)
        longest = LAP_MAX(longest, count_points(&passes->rows.items[row]));
    return LAP_RESERVE(allocator, passes->unpacked, longest) &&
           LAP_RESERVE(allocator, passes->spare.highs, longest) &&
           LAP_RESERVE(allocator, passes->spare.lows, longest) &&
           LAP_RESERVE(allocator, passes->spare_sampling.scratch, 2 * longest);
}

static bool costlier(const void *first, const void *second) {
    const lap_ranked_pass *a = first, *b = second;
    return a->share != b->share ? a->share > b->share : a->row < b->row;
}

bool lap_settle_pass_courses(lap_pass_courses *passes, const lap_sampling *sampling,
                             const gpulap_summary *summary) {
    if (!passes->inspector)
        return true;
    size_t count = summary->scope_count;
    if (!make_room_for_rows(passes, sampling) || !follow_merges(passes, sampling) ||
        !make_room_for_statistics(passes, sampling) ||
        !LAP_RESERVE(sampling->allocator, passes->ranking, count))
        return false;
    for (size_t row = 0; row < passes->rows.count; row++)
        passes->rows.items[row].scope = 0;
    for (uint32_t scope = 0; scope < count; scope++) {
        uint32_t row = lap_whole_summary(summary)->scope_rows.items[scope];
        double share = gpulap_summary_scope(summary, scope)->share;
        passes->rows.items[row].scope = scope + 1;
        passes->ranking.items[scope] = (lap_ranked_pass){isnan(share) ? -1 : share, row};
    }
    lap_sort(passes->ranking.items, count, sizeof *passes->ranking.items, costlier);
    for (uint32_t rank = 0; rank < count; rank++)
        passes->rows.items[passes->ranking.items[rank].row].rank = rank;
    return true;
}

int64_t lap_scope_of_row(const lap_pass_courses *passes, uint32_t row) {
    if (row >= passes->rows.count)
        return -1;
    uint32_t survivor = lap_surviving_row(passes->inspector->rows.items, row);
    return (int64_t)passes->rows.items[survivor].scope - 1;
}

const lap_course *lap_points_of_pass(lap_pass_courses *passes, const lap_pass_course *pass) {
    passes->unpacked.count = 0;
    append_points(&passes->unpacked, pass);
    return &passes->unpacked;
}

void lap_free_pass_courses(lap_pass_courses *passes, const gpulap_allocator *allocator) {
    for (size_t row = 0; row < passes->rows.count; row++)
        drop_points(&passes->rows.items[row], allocator);
    lap_series_free(&passes->spare, allocator);
    void *blocks[] = {passes->rows.items, passes->frames.items, passes->ranking.items,
                      passes->unpacked.items, passes->spare_sampling.scratch.items};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(allocator, blocks[index]);
}
