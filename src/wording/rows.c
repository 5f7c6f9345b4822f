/* The rows of a table of verdicts, which each form then lays out. */
#include "timeline/name_parts.h"
#include "wording/words.h"

#include <math.h>
#include <string.h>

typedef struct sheet {
    const lap_outcome *outcome;
    const lap_comparison *comparison;
    void (*take)(void *user, const lap_verdict_row *row);
    void *user;
} sheet;

static void put_heading(const sheet *to, const char *name, const char *const cells[LAP_CELLS]) {
    lap_verdict_row row = {.name = lap_say("%s", name), .tone = "neutral", .heading = true};
    row.path = row.name;
    for (size_t cell = 0; cell < LAP_CELLS; cell++)
        row.cells[cell] = lap_say("%s", cells[cell]);
    to->take(to->user, &row);
}

static lap_words ratio_text(double ratio) {
    return isnan(ratio) ? lap_say("—") : lap_say(ratio < 1e6 ? "%.3f" : "%.2e", ratio);
}

static void add_remark(lap_verdict_row *row, const char *remark) {
    if (*remark)
        row->remark = lap_say("%s%s%s", row->remark.text, *row->remark.text ? "; " : "", remark);
}

static void remark_on_gate(lap_verdict_row *row) {
    if (row->line->gate > LAP_PASSED)
        add_remark(row, lap_say("gate %s", lap_gate_name(row->line->gate)).text);
}

/* Changes that the two times hide: in calls a frame, and in which frames have the pass or a time.
 */
static void remark_on_frames(lap_verdict_row *row) {
    const lap_side_figures *before = &row->line->judgement.before,
                           *after = &row->line->judgement.after;
    if (fabs(after->calls / before->calls - 1) > 0.05)
        add_remark(
            row, lap_say("calls a frame went from %.3g to %.3g", before->calls, after->calls).text);
    if (fabs(after->absent - before->absent) > 0.1 ||
        row->line->judgement.cause == LAP_BY_SHARE_OF_FRAMES)
        add_remark(row, lap_say("it went from %.3g%% of the frames to %.3g%%",
                                100 * (1 - before->absent), 100 * (1 - after->absent))
                            .text);
    if (lap_is_patchy(&row->line->judgement))
        add_remark(row, lap_say("%.0f%% of a side's frames have no time",
                                100 * fmax(before->untimed, after->untimed))
                            .text);
}

static void remark_on_changes(const sheet *to, lap_verdict_row *row) {
    const lap_evidence *evidence = to->outcome->evidence;
    const lap_terms *terms = &to->comparison->terms;
    if (!terms->before)
        return;
    lap_trait_changes changes = lap_changes_of(evidence, terms, row->line->scope);
    add_remark(row, lap_changes_text(&changes).text);
    const lap_scope *scope = &evidence->scopes.items[row->line->scope];
    const char *was = lap_scope_name(evidence, lap_former_scope(terms, row->line->scope));
    /* A grid or a size has been told of. */
    if (strcmp(lap_split_row_name(was, scope->kind).shapeless.text,
               lap_split_row_name(scope->shown, scope->kind).shapeless.text) != 0)
        add_remark(row, lap_say("it was %s", was).text);
}

static lap_verdict_row row_of(const sheet *to, const lap_line *line) {
    const lap_evidence *evidence = to->outcome->evidence;
    lap_verdict_row row = {.name = lap_say("%s", lap_scope_name(evidence, line->scope)),
                           .path = lap_scope_path(evidence, line->scope),
                           .depth = evidence->scopes.items[line->scope].depth,
                           .line = line,
                           .tone = "neutral"};
    bool per_run = line->judgement.per_run, in_runs = to->comparison->frame.judgement.per_run;
    const lap_side_figures *figures[] = {&line->judgement.before, &line->judgement.after};
    for (size_t cell = LAP_OLD_CELL; cell <= LAP_NEW_CELL; cell++) {
        /* A pass that only one side has takes the heading's unit: a run or a frame. */
        bool lone = figures[!cell]->runs == 0;
        row.cells[cell] =
            lap_time_text(figures[cell]->ns.value * (lone && in_runs ? figures[cell]->frames : 1));
    }
    if (per_run != in_runs && figures[0]->runs && figures[1]->runs)
        add_remark(&row, per_run ? "for a run" : "for a frame");
    return row;
}

static void put_judged(const sheet *to, const lap_line *line) {
    const lap_terms *terms = &to->comparison->terms;
    const lap_judgement *judgement = &line->judgement;
    lap_verdict_row row = row_of(to, line);
    row.name = lap_name_with_shader(to->outcome->evidence, terms, line->scope, row.name.text);
    row.path = lap_name_with_shader(to->outcome->evidence, terms, line->scope, row.path.text);
    /* A filter may have left its group out, and an indent would then point to another. */
    if (to->comparison->ignored) {
        row.name = row.path;
        row.depth = 0;
    }
    lap_range range = terms->before ? judgement->ratio : judgement->after.ns;
    row.cells[LAP_INTERVAL_CELL] =
        terms->before || isnan(range.low)
            ? lap_interval_text(range)
            : lap_say("%s to %s", lap_time_text(range.low).text, lap_time_text(range.high).text);
    if (!terms->before && isnan(range.low) && !isnan(range.value) && judgement->after.runs > 1)
        add_remark(&row, lap_say("its runs range from %s to %s",
                                 lap_time_text(judgement->after.least_ns).text,
                                 lap_time_text(judgement->after.most_ns).text)
                             .text);
    add_remark(&row, lap_reason_text(terms, judgement).text);
    if (terms->before) {
        row.tone = lap_verdict_name(judgement->verdict);
        row.cells[LAP_RATIO_CELL] = ratio_text(range.value);
        row.cells[LAP_VERDICT_CELL] = lap_say("%s", row.tone);
    }
    if (judgement->cause != LAP_BY_SHARE_OF_FRAMES)
        add_remark(&row, lap_cause_text(judgement->cause));
    remark_on_changes(to, &row);
    remark_on_frames(&row);
    remark_on_gate(&row);
    to->take(to->user, &row);
}

static void put_lone(const sheet *to, const lap_lines *lines, const char *word) {
    for (size_t index = 0; index < lines->count; index++) {
        lap_verdict_row row = row_of(to, &lines->items[index]);
        row.name = row.path;
        row.depth = 0;
        row.removed = lines == &to->comparison->removed;
        row.cells[LAP_VERDICT_CELL] = lap_say("%s", word);
        remark_on_gate(&row);
        to->take(to->user, &row);
    }
}

static lap_words count_text(double count) {
    return isnan(count) ? lap_say("—") : lap_say(count == floor(count) ? "%.15g" : "%.2f", count);
}

static void put_counts(const sheet *to) {
    static const char *const names[] = {"dispatches",      "draws",
                                        "bytes uploaded",  "pipeline builds",
                                        "passes",          "workgroups",
                                        "triangles",       "attachment pixels",
                                        "objects created", "bytes of memory"},
                             *const bases[] = {"in all", "a frame", "in set-up",
                                               "a frame, on average"};
    bool headed = false;
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        const lap_count_row *count = &to->comparison->counts[kind];
        if (!lap_gate_on_count(count, to->outcome->criteria->fail_on_more[kind]) &&
            count->change < LAP_FEWER)
            continue;
        if (!headed)
            put_heading(to, "Exact counts", (const char *[]){"old", "new", "", "", "change"});
        headed = true;
        bool peak = kind == LAP_COUNT_MEMORY && count->basis == LAP_IN_ALL;
        lap_verdict_row row = {
            .name = lap_say("%s %s", names[kind], peak ? "at the peak" : bases[count->basis]),
            .tone = count->change == LAP_MORE    ? "slower"
                    : count->change == LAP_FEWER ? "faster"
                                                 : "neutral"};
        row.path = row.name;
        row.cells[LAP_OLD_CELL] = count_text(count->before);
        row.cells[LAP_NEW_CELL] = count_text(count->after);
        row.cells[LAP_VERDICT_CELL] = lap_say("%s", lap_count_change_name(count->change));
        if (lap_is_partial(count))
            add_remark(&row, "without indirect or other uncounted work");
        to->take(to->user, &row);
    }
}

void lap_each_row(const lap_outcome *outcome, const lap_comparison *comparison,
                  void (*take)(void *user, const lap_verdict_row *row), void *user) {
    sheet to = {outcome, comparison, take, user};
    put_heading(&to, comparison->frame.judgement.per_run ? "GPU time a run" : "GPU time a frame",
                (const char *[]){"old", comparison->terms.before ? "new" : "time", "ratio",
                                 "99% interval", "verdict"});
    put_judged(&to, &comparison->frame);
    for (size_t index = 0; index < comparison->passes.count; index++)
        put_judged(&to, &comparison->passes.items[index]);
    put_lone(&to, &comparison->added, "added");
    put_lone(&to, &comparison->removed, "removed");
    put_counts(&to);
}
