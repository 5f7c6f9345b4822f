#include "inspector/amounts.h"

#include "timeline/sort.h"

static bool is_smaller(const void *first, const void *second) {
    return ((const lap_repeat *)first)->amount < ((const lap_repeat *)second)->amount;
}

/* Sorts them, joins those of one amount, and returns how many are left. */
static size_t join_equals(lap_repeat *repeats, size_t count) {
    size_t kept = 0;
    lap_sort(repeats, count, sizeof *repeats, is_smaller);
    for (size_t index = 0; index < count; index++)
        if (kept && repeats[kept - 1].amount == repeats[index].amount)
            repeats[kept - 1].calls += repeats[index].calls;
        else
            repeats[kept++] = repeats[index];
    return kept;
}

static bool make_room(lap_amounts *amounts, const lap_sampling *sampling) {
    size_t window = sampling->window, *count = &amounts->earlier.count;
    lap_repeat *items = amounts->earlier.items;
    if (*count < amounts->earlier.capacity)
        return true;
    if (window == 0) {
        *count = join_equals(items, *count);
    } else if (*count > window) {
        memmove(items, items + *count - window, window * sizeof *items);
        *count = window;
    }
    /* Half is left free, so that this is seldom needed. */
    return LAP_RESERVE(sampling->allocator, amounts->earlier, window ? 2 * window : 2 * *count + 1);
}

void lap_amounts_change(lap_amounts *amounts, lap_sampling *sampling, double amount) {
    if (amounts->latest.calls > 0 && make_room(amounts, sampling))
        amounts->earlier.items[amounts->earlier.count++] = amounts->latest;
    else if (amounts->latest.calls > 0)
        sampling->out_of_memory = true;
    amounts->latest = (lap_repeat){amount, 0};
}

void lap_amounts_append(lap_amounts *amounts, lap_sampling *sampling, const lap_amounts *other) {
    for (size_t index = 0; index <= other->earlier.count; index++) {
        lap_repeat next =
            index < other->earlier.count ? other->earlier.items[index] : other->latest;
        if (amounts->latest.amount != next.amount)
            lap_amounts_change(amounts, sampling, next.amount);
        amounts->latest.calls += next.calls;
    }
}

static const lap_repeat *at_rank(const lap_repeat *sorted, const lap_repeat *last, double rank) {
    while (sorted < last && rank > sorted->calls)
        rank -= sorted++->calls;
    return sorted;
}

static lap_usual_amount usual_among(const lap_repeat *sorted, size_t count, double calls) {
    const lap_repeat *last = &sorted[count - 1];
    double rank = ceil(calls / 2), unknown = last->amount == LAP_UNKNOWN_AMOUNT ? last->calls : 0;
    lap_usual_amount usual = {GPULAP_NO_COUNT, false,
                              1 - (sorted->amount == 0 ? sorted->calls / calls : 0)};
    /* The unknown ones may all lie above the rest, or all below. */
    const lap_repeat *middle = at_rank(sorted, last, rank);
    if (unknown < rank && middle == at_rank(sorted, last, rank - unknown) &&
        middle->amount != LAP_UNKNOWN_AMOUNT) {
        usual.median = (int64_t)middle->amount;
        usual.steady = 10 * middle->calls >= 9 * calls;
    }
    return usual;
}

lap_usual_amount lap_usual_amount_of(const lap_amounts *amounts, lap_sampling *sampling,
                                     uint64_t calls) {
    static const lap_usual_amount none = {.median = GPULAP_NO_COUNT};
    size_t window = sampling->window, earlier = amounts->earlier.count;
    double wanted = window ? (double)LAP_MIN(calls, window) : (double)INFINITY;
    lap_repeat latest = {amounts->latest.amount, fmin(amounts->latest.calls, wanted)};
    if (latest.calls == 0)
        return none;
    if (earlier == 0 || latest.calls == wanted)
        return usual_among(&latest, 1, latest.calls);
    if (!LAP_RESERVE(sampling->allocator, sampling->scratch, 2 * (window ? window : earlier + 1))) {
        sampling->out_of_memory = true;
        return none;
    }
    lap_repeat *repeats = (lap_repeat *)sampling->scratch.items;
    size_t count = 0;
    double taken = (repeats[count++] = latest).calls;
    for (; earlier > 0 && taken < wanted; taken += repeats[count++].calls) {
        repeats[count] = amounts->earlier.items[--earlier];
        repeats[count].calls = fmin(repeats[count].calls, wanted - taken);
    }
    return usual_among(repeats, join_equals(repeats, count), taken);
}
