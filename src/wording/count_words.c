#include "wording/count_words.h"

#include "base/units.h"

#include <math.h>
#include <string.h>

/* In the order in which they are shown. */
typedef enum standing {
    FAILS,
    UNDECIDED,
    FELL,
    CHANGED_UNGATED,
    UNCHANGED
} standing;

static lap_gate gate_on(const lap_outcome *outcome, const lap_comparison *of, lap_count_kind kind) {
    return lap_gate_on_count(&of->counts[kind], outcome->criteria->fail_on_more[kind]);
}

static standing standing_of(const lap_outcome *outcome, const lap_comparison *of,
                            lap_count_kind kind) {
    lap_gate gate = gate_on(outcome, of, kind);
    if (gate > LAP_PASSED)
        return gate == LAP_FAILED ? FAILS : UNDECIDED;
    if (of->counts[kind].change < LAP_FEWER)
        return UNCHANGED;
    return gate == LAP_PASSED ? FELL : CHANGED_UNGATED;
}

static standing first_standing(const lap_outcome *outcome, const lap_comparison *of) {
    return standing_of(outcome, of, lap_order_counts(outcome, of).kinds[0]);
}

lap_words lap_count_text(double count) {
    return isnan(count) ? lap_say("—") : lap_say(count == floor(count) ? "%.15g" : "%.2f", count);
}

bool lap_is_count_notable(const lap_outcome *outcome, const lap_comparison *of,
                          lap_count_kind kind) {
    return gate_on(outcome, of, kind) || of->counts[kind].change >= LAP_FEWER;
}

lap_count_order lap_order_counts(const lap_outcome *outcome, const lap_comparison *of) {
    lap_count_order order = {0};
    size_t placed = 0;
    for (standing each = FAILS; each <= UNCHANGED; each++)
        for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++)
            if (standing_of(outcome, of, kind) == each)
                order.kinds[placed++] = kind;
    return order;
}

bool lap_counts_lead(const lap_outcome *outcome, const lap_comparison *of) {
    return of->terms.before && lap_gates_counts(outcome->criteria) &&
           (outcome->criteria->fail_above < 0 || first_standing(outcome, of) == FAILS);
}

const char *lap_counts_verdict(const lap_outcome *outcome, const lap_comparison *of) {
    static const char *const names[] = {"more", "undecided", "fewer", "same", "same"};
    return names[first_standing(outcome, of)];
}

lap_words lap_count_against_gate(lap_count_kind kind, lap_count_change change) {
    bool one = kind == LAP_COUNT_MEMORY;
    const char *name = lap_count_names[kind];
    if (change == LAP_MORE)
        return lap_say("%s rose", name);
    if (change == LAP_VARIES)
        return lap_say("%s %s between runs, or with their length", name, one ? "varies" : "vary");
    if (change == LAP_UNCOUNTED)
        return lap_say("%s %s not fully counted on both sides", name, one ? "was" : "were");
    return lap_say("some %s are in indirect calls or other calls that cannot be counted", name);
}

/* Bytes are rounded, unless that would hide the change. */
static lap_words from_and_to(lap_count_kind kind, const lap_count_row *count) {
    static const char *const bases[] = {"", " per frame", " in set-up", " per frame"};
    bool in_bytes = kind == LAP_COUNT_MEMORY || kind == LAP_COUNT_UPLOADS;
    lap_amount from = lap_bytes(count->before), to = lap_bytes(count->after);
    if (in_bytes && strcmp(from.text, to.text) != 0)
        return lap_say("from %s to %s%s", from.text, to.text, bases[count->basis]);
    return lap_say("from %s to %s%s%s", lap_count_text(count->before).text,
                   lap_count_text(count->after).text, in_bytes ? " bytes" : "",
                   bases[count->basis]);
}

static const char *subject_of(lap_count_kind kind) {
    return kind == LAP_COUNT_PIXELS      ? "attachment pixels"
           : kind == LAP_COUNT_PIPELINES ? "pipeline builds"
           : kind == LAP_COUNT_OBJECTS   ? "objects created"
                                         : lap_count_names[kind];
}

lap_words lap_counts_clause(const lap_outcome *outcome, const lap_comparison *of) {
    lap_count_order order = lap_order_counts(outcome, of);
    lap_count_kind first = order.kinds[0];
    standing lead = standing_of(outcome, of, first);
    if (lead > FELL)
        return lap_say("no gated count changed");
    if (lead == UNDECIDED)
        return lap_count_against_gate(first, of->counts[first].change);
    size_t count = 1;
    while (count < LAP_COUNT_KINDS && standing_of(outcome, of, order.kinds[count]) == lead)
        count++;
    lap_words clause = lap_say("%s %s %s", subject_of(first), lead == FAILS ? "rose" : "fell",
                               from_and_to(first, &of->counts[first]).text);
    if (count > 3)
        return lap_say("%s, and %zu other counts %s too", clause.text, count - 1,
                       lead == FAILS ? "rose" : "fell");
    for (size_t place = 1; place < count; place++) {
        lap_count_kind kind = order.kinds[place];
        clause = lap_say("%s, %s%s %s", clause.text, place + 1 == count ? "and " : "",
                         subject_of(kind), from_and_to(kind, &of->counts[kind]).text);
    }
    return clause;
}
