/* Findings about a program's objects: memory that keeps growing, and what each frame makes anew. */
#include "inspector/inspector.h"

#include <inttypes.h>

enum {
    ENOUGH_FRAMES = 16,
    /* The run is cut into this many steps, and the first ones are left to warm-up. */
    STEPS = 8,
    WARM_STEPS = 2,
    LEAST_GROWTH_BYTES = 1000000,
    NAMED_LABELS = 3,
    LABEL_BYTES = 120
};

static size_t first_point(const lap_memory_use *use, size_t step) {
    return use->point_count * step / STEPS;
}

/* Its least and most bytes. */
static lap_memory_point range_of(const lap_memory_use *use, size_t step) {
    lap_memory_point range = use->points[first_point(use, step)];
    for (size_t point = first_point(use, step); point < first_point(use, step + 1); point++)
        range = lap_join_memory_points(range, use->points[point]);
    return range;
}

/* A sawtooth comes back to its floor, and a cache slows down as it fills. A leak does neither. */
static bool grows_steadily(const lap_memory_use *use) {
    lap_memory_point first = range_of(use, WARM_STEPS), before = first, last = first;
    for (size_t step = WARM_STEPS + 1; step < STEPS; step++) {
        before = last;
        last = range_of(use, step);
        if (last.least_bytes <= before.least_bytes || last.most_bytes <= before.most_bytes)
            return false;
    }
    uint64_t growth = last.least_bytes - first.least_bytes, steps = STEPS - WARM_STEPS - 1;
    return growth >= LEAST_GROWTH_BYTES && last.least_bytes > first.most_bytes &&
           2 * steps * (last.least_bytes - before.least_bytes) >= growth &&
           2 * steps * (last.most_bytes - before.most_bytes) >= growth;
}

typedef double label_measure(const lap_memory_use *use, const lap_label_use *label);

static double growth_of(const lap_memory_use *use, const lap_label_use *label) {
    return (double)label->account.bytes -
           (double)lap_label_bytes_at(use, label, first_point(use, WARM_STEPS));
}

/* Objects a frame, at least, over the last half of the run or more. */
static double turnover_of(const lap_memory_use *use, const lap_label_use *label) {
    return ((double)label->account.created - (double)label->created_marks[0]) / (double)use->frames;
}

typedef struct label_list {
    char text[NAMED_LABELS * (LABEL_BYTES + 48)];
} label_list;

/* Those of the `kinds` (a bit for each) that measure most, down to `least`, as "buffers 'a',
 * textures without a label". */
static label_list name_labels(const lap_memory_use *use, unsigned kinds, label_measure *measure,
                              double least) {
    const lap_label_use *named[NAMED_LABELS + 1] = {0};
    for (const lap_label_use *label = use->labels.items;
         label && label < use->labels.items + use->labels.count; label++) {
        size_t at = NAMED_LABELS;
        double amount = measure(use, label);
        if (amount < least || !(kinds & LAP_BIT(label->account.kind)))
            continue;
        for (; at > 0 && (!named[at - 1] || amount > measure(use, named[at - 1])); at--)
            named[at] = named[at - 1];
        named[at] = label;
    }
    label_list list = {"objects with many different labels"};
    for (size_t at = 0, used = 0; at < NAMED_LABELS && named[at]; at++) {
        const lap_account *account = &named[at]->account;
        char label[LABEL_BYTES];
        lap_fit_name(label, sizeof label, account->label, strlen(account->label));
        used += (size_t)snprintf(list.text + used, sizeof list.text - used,
                                 *label ? "%s%s '%s'" : "%s%s without a label%s", at ? ", " : "",
                                 lap_object_kind_names[account->kind], label);
    }
    return list;
}

static bool find_growth(lap_summary *summary, const lap_memory_use *use) {
    static const lap_advice free_them = {
        .anyone = "Reuse these objects, or destroy each one when its work is done.",
        .javascript = "Reuse these objects, or call destroy() on each one when its work is done."};
    const lap_memory_point *from = &use->points[first_point(use, WARM_STEPS)];
    const lap_memory_point *to = &use->points[use->point_count - 1];
    if (!grows_steadily(use) || to->bytes <= from->bytes)
        return false;
    double growth = (double)(to->bytes - from->bytes);
    char dropped[160] = "";
    if (to->dropped_bytes)
        snprintf(dropped, sizeof dropped,
                 " Of the total, %s was dropped without a call to destroy(), and may not have been "
                 "freed.",
                 lap_bytes((double)to->dropped_bytes).text);
    lap_add_finding(&summary->findings,
                    (lap_diagnosis){"memory-growth", "GPU memory use grows steadily.",
                                    lap_advise(&summary->info, free_them)},
                    "After frame %" PRIu64
                    ", memory use rose by %s per frame and reached %s. The growth is in %s.%s",
                    from->frame, lap_bytes(growth / (double)(to->frame - from->frame)).text,
                    lap_bytes((double)to->bytes).text,
                    name_labels(use, ~0U, growth_of, growth / 10).text, dropped);
    return true;
}

/* A buffer or two for reading back, and a view and bind groups for each pass, are how WebGPU is
 * meant to be used. A leak's objects have their own finding. */
static void find_turnover(lap_summary *summary, const lap_memory_use *use, bool leaks) {
    static const int64_t fewest[] = {[LAP_OBJECT_BUFFER] = 3,
                                     [LAP_OBJECT_TEXTURE] = 1,
                                     [LAP_OBJECT_PIPELINE] = 1,
                                     [LAP_OBJECT_SHADER] = 1};
    char counts[LAP_COUNT(fewest) * 40] = "";
    size_t used = 0;
    unsigned labelled = 0; /* The kinds that are kept by label. */
    for (lap_object_kind kind = leaks ? LAP_OBJECT_PIPELINE : 0; kind < LAP_COUNT(fewest); kind++) {
        lap_usual_amount created = summary->memory.created[kind];
        const char *name = lap_object_kind_names[kind];
        if (created.median < fewest[kind] || created.nonzero_share < 0.9)
            continue;
        labelled |= kind <= LAP_OBJECT_TEXTURE ? LAP_BIT(kind) : 0;
        used += (size_t)snprintf(counts + used, sizeof counts - used, "%s%" PRId64 " %.*s",
                                 used ? ", " : "", created.median,
                                 (int)strlen(name) - (created.median == 1), name);
    }
    if (used == 0)
        return;
    lap_add_finding(&summary->findings,
                    (lap_diagnosis){"objects-each-frame",
                                    "The program creates new GPU objects in every frame.",
                                    "Create these objects once, and reuse them."},
                    "A typical frame creates %s%s%s.", counts, labelled ? ". Look at " : "",
                    labelled ? name_labels(use, labelled, turnover_of, 0.25).text : "");
}

void lap_find_in_memory(lap_inspector *inspector) {
    const lap_memory_use *use = inspector->summary->memory.use;
    if (use && use->frames >= ENOUGH_FRAMES)
        find_turnover(inspector->summary, use, find_growth(inspector->summary, use));
}
