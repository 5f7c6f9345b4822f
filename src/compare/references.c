/* A reference frame has a frame time without the inner stamps' cost, and no times for its passes.
 * Here it gets the cost back, and the passes of the stamped frame that is most like it. Totals are
 * then whole, and alike however many frames were references. The cost is kept, for taking off. */
#include "compare/tracks.h"
#include "timeline/sort.h"

#include <math.h>
#include <stdlib.h>

enum {
    NEIGHBOURS = 12 /* On each side. */
};

typedef struct stamped_frame {
    uint64_t rows;
    double ns;
    uint32_t frame;
} stamped_frame;

typedef struct match {
    const stamped_frame *donor; /* NULL if no stamped frame has the same rows. */
    double unseen_ns;
} match;

/* Where light and heavy frames alternate, and the references happen to be of one kind, half of the
 * differences are the program's. The cost is then the lesser of the two that is not negative. */
static double middle_cost(lap_values *costs) {
    double median = lap_median(costs->items, costs->count);
    double low = lap_quantile(costs->items, costs->count, 0.35);
    double high = lap_quantile(costs->items, costs->count, 0.65);
    bool lopsided = fmax(median - low, high - median) > 10 * fmin(median - low, high - median);
    return fmax(!lopsided ? median : low >= 0 ? low : high, 0);
}

/* What stamps add for each pass; NaN if nothing shows it. The median of all the differences between
 * neighbours holds however the program's own frames vary. inspector/stamp_cost.c answers another
 * question: what to take out of a window's percentiles, and only where that is sure enough. A total
 * needs a figure from every run, however rough, and the spread between runs then allows for it. */
static bool find_cost(const lap_tracks *tracks, double *cost_ns) {
    const lap_track *whole = &tracks->rows.items[0];
    const lap_track_entry *times = whole->entries.items;
    lap_values costs = {0};
    for (size_t at = 0; at < whole->entries.count; at++) {
        const lap_tracked_frame *frame = &tracks->frames.items[times[at].frame];
        if (!frame->unstamped)
            continue;
        if (!LAP_RESERVE(&lap_heap, costs, costs.count + 2 * (size_t)NEIGHBOURS)) {
            free(costs.items);
            return false;
        }
        size_t end = LAP_MIN(at + NEIGHBOURS + 1, whole->entries.count);
        for (size_t beside = at - LAP_MIN(at, NEIGHBOURS); beside < end; beside++) {
            const lap_tracked_frame *other = &tracks->frames.items[times[beside].frame];
            if (!other->unstamped && other->rows == frame->rows && other->passes == frame->passes)
                costs.items[costs.count++] = (times[beside].ns - times[at].ns) / frame->unstamped;
        }
    }
    *cost_ns = costs.count ? middle_cost(&costs) : NAN;
    free(costs.items);
    return true;
}

static void restore_cost(lap_tracks *tracks, double cost_ns) {
    lap_track *whole = &tracks->rows.items[0];
    /* A submit's only pass keeps its stamps even in a reference frame. */
    double unstamped_share = 0;
    for (size_t at = 0; at < whole->entries.count; at++) {
        const lap_tracked_frame *frame = &tracks->frames.items[whole->entries.items[at].frame];
        whole->entries.items[at].ns += cost_ns * frame->unstamped;
        unstamped_share = fmax(unstamped_share, frame->unstamped / fmax(frame->passes, 1));
    }
    for (size_t row = 0; row < tracks->rows.count; row++) {
        lap_track *track = &tracks->rows.items[row];
        /* A group's first and last stamps are its own bounds. */
        double inner = (double)track->inner_passes;
        for (size_t at = 0; row > 0 && at < track->entries.count; at++)
            inner -= track->entries.items[at].calls;
        track->stamps_ns = cost_ns * unstamped_share * fmax(inner, 0);
    }
    tracks->has_references = true;
    tracks->pair_ns = cost_ns;
}

static bool comes_before(const void *first, const void *second) {
    const stamped_frame *a = first, *b = second;
    return a->rows != b->rows ? a->rows < b->rows : a->ns < b->ns;
}

static const stamped_frame *nearest_to(stamped_frame wanted, const stamped_frame *sorted,
                                       size_t count) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (comes_before(&sorted[middle], &wanted))
            low = middle + 1;
        else
            high = middle;
    }
    const stamped_frame *below =
        low > 0 && sorted[low - 1].rows == wanted.rows ? &sorted[low - 1] : NULL;
    const stamped_frame *above =
        low < count && sorted[low].rows == wanted.rows ? &sorted[low] : NULL;
    return below && (!above || wanted.ns - below->ns < above->ns - wanted.ns) ? below : above;
}

static void match_frames(const lap_tracks *tracks, stamped_frame *stamped, match *matches) {
    const lap_track *whole = &tracks->rows.items[0];
    const lap_tracked_frame *frames = tracks->frames.items;
    const lap_track_entry *end = whole->entries.items + whole->entries.count;
    size_t count = 0;
    double slowest_ns = 0;
    for (const lap_track_entry *time = whole->entries.items; time < end; time++)
        if (!frames[time->frame].unstamped) {
            stamped[count++] = (stamped_frame){frames[time->frame].rows, time->ns, time->frame};
            slowest_ns = fmax(slowest_ns, time->ns);
        }
    lap_sort(stamped, count, sizeof *stamped, comes_before);
    for (const lap_track_entry *time = whole->entries.items; time < end; time++) {
        if (!frames[time->frame].unstamped)
            continue;
        stamped_frame wanted = {.rows = frames[time->frame].rows, .ns = time->ns};
        const stamped_frame *donor = nearest_to(wanted, stamped, count);
        double seen_ns = donor ? donor->ns : slowest_ns;
        matches[time->frame] = (match){donor, time->ns > 1.1 * seen_ns ? time->ns - seen_ns : 0};
    }
}

static int by_frame(const void *first, const void *second) {
    uint32_t a = ((const lap_track_entry *)first)->frame;
    uint32_t b = ((const lap_track_entry *)second)->frame;
    return (a > b) - (a < b);
}

static void fill_track(lap_track *track, const match *matches) {
    lap_track_entry *entries = track->entries.items;
    double sum_ns = 0, calls = 0;
    size_t count = track->entries.count;
    for (size_t at = 0; at < count; at++)
        if (!isnan(entries[at].ns)) {
            sum_ns += entries[at].ns;
            calls += entries[at].calls;
        }
    if (calls == 0) {
        track->holes += track->never_stamped ? 0 : count;
        track->entries.count = 0;
        return;
    }
    for (lap_track_entry *entry = entries; entry < entries + count; entry++) {
        if (!isnan(entry->ns))
            continue;
        const match *found = &matches[entry->frame];
        const lap_track_entry *like =
            found->donor ? bsearch(&(lap_track_entry){.frame = found->donor->frame}, entries, count,
                                   sizeof *entries, by_frame)
                         : NULL;
        entry->ns =
            entry->calls * (like && !isnan(like->ns) ? like->ns / like->calls : sum_ns / calls);
        track->unseen_ns += found->unseen_ns;
    }
}

bool lap_fill_references(lap_tracks *tracks) {
    size_t count = tracks->frames.count;
    double cost_ns;
    if (count == 0)
        return true;
    if (!find_cost(tracks, &cost_ns))
        return false;
    if (!isnan(cost_ns))
        restore_cost(tracks, cost_ns);
    bool any = false;
    for (size_t index = 0; index < count; index++)
        any |= tracks->frames.items[index].unstamped > 0;
    stamped_frame *stamped = malloc(count * sizeof *stamped);
    match *matches = calloc(count, sizeof *matches);
    bool has_room = stamped && matches;
    if (has_room && any)
        match_frames(tracks, stamped, matches);
    for (size_t row = 1; has_room && row < tracks->rows.count; row++)
        fill_track(&tracks->rows.items[row], matches);
    free(stamped);
    free(matches);
    return has_room;
}
