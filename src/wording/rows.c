/* The rows of a table of verdicts, which each form then lays out. */
#include "timeline/name_parts.h"
#include "wording/count_words.h"
#include "wording/output_words.h"

#include <math.h>
#include <string.h>

static lap_words ratio_text(double ratio) {
    return isnan(ratio) ? lap_say("—") : lap_say(ratio < 1e6 ? "%.3f" : "%.2e", ratio);
}

static void add_remark(lap_verdict_row *row, const char *remark) {
    if (*remark)
        row->remark = lap_say("%s%s%s", row->remark.text, *row->remark.text ? "; " : "", remark);
}

/* Changes that the two times hide: in calls a frame, and in which frames have the pass or a time.
 */
static void remark_on_frames(lap_verdict_row *row, const lap_judgement *judgement) {
    const lap_side_figures *before = &judgement->before, *after = &judgement->after;
    if (fabs(after->calls / before->calls - 1) > 0.05)
        add_remark(
            row,
            lap_say("calls per frame went from %.3g to %.3g", before->calls, after->calls).text);
    if (fabs(after->absent - before->absent) > 0.1 || judgement->cause == LAP_BY_SHARE_OF_FRAMES)
        add_remark(row, lap_say("the share of frames that run it went from %.3g%% to %.3g%%",
                                100 * (1 - before->absent), 100 * (1 - after->absent))
                            .text);
    if (lap_is_patchy(judgement))
        add_remark(row, lap_say("%.0f%% of one side's frames have no time",
                                100 * fmax(before->untimed, after->untimed))
                            .text);
}

static void remark_on_changes(lap_verdict_row *row, const lap_evidence *evidence,
                              const lap_terms *terms, uint32_t index) {
    lap_trait_changes changes = lap_changes_of(evidence, terms, index);
    add_remark(row, lap_changes_text(&changes).text);
    const lap_scope *scope = &evidence->scopes.items[index];
    const char *was = lap_scope_name(evidence, lap_former_scope(terms, index));
    /* A grid or a size has been told of. */
    if (strcmp(lap_split_row_name(was, scope->kind).shapeless.text,
               lap_split_row_name(scope->shown, scope->kind).shapeless.text) != 0)
        add_remark(row, lap_say("formerly %s", was).text);
}

static void describe_alone(lap_verdict_row *row, const lap_terms *terms,
                           const lap_judgement *judgement) {
    const lap_side_figures *figures = &judgement->after;
    bool shown = lap_shows_interval(terms, judgement);
    lap_range range = figures->ns;
    row->cells[LAP_INTERVAL_CELL] =
        !shown ? lap_say("—")
               : lap_say("%s to %s", lap_time_text(range.low).text, lap_time_text(range.high).text);
    if (!shown && !isnan(range.value) && figures->runs > 1)
        add_remark(row,
                   lap_say("its runs range from %s to %s", lap_time_text(figures->least_ns).text,
                           lap_time_text(figures->most_ns).text)
                       .text);
}

static void describe_change(lap_verdict_row *row, const lap_evidence *evidence,
                            const lap_comparison *of, const lap_line *line) {
    const lap_judgement *judgement = &line->judgement;
    row->tone = lap_verdict_name(judgement->verdict);
    row->cells[LAP_RATIO_CELL] = ratio_text(judgement->ratio.value);
    row->cells[LAP_INTERVAL_CELL] = lap_interval_text(judgement->ratio);
    row->cells[LAP_VERDICT_CELL] = lap_say("%s", row->tone);
    if (judgement->per_run != of->frame.judgement.per_run && judgement->before.runs &&
        judgement->after.runs)
        add_remark(row, judgement->per_run ? "per run" : "per frame");
    if (judgement->cause != LAP_BY_SHARE_OF_FRAMES)
        add_remark(row, lap_cause_text(judgement->cause));
    add_remark(row, lap_other_work_text(line, "it").text);
    remark_on_changes(row, evidence, &of->terms, line->scope);
    if (judgement->verdict == LAP_FASTER && of->terms.after->outputs.verdict > LAP_OUTPUTS_SAME)
        add_remark(row, lap_outputs_clause(&of->terms.after->outputs));
}

lap_verdict_row lap_row_of(const lap_outcome *outcome, const lap_comparison *comparison,
                           const lap_ordered_line *entry) {
    const lap_evidence *evidence = outcome->evidence;
    const lap_terms *terms = &comparison->terms;
    const lap_line *line = entry->line;
    lap_verdict_row row = {.name = lap_scope_path(evidence, line->scope), .tone = "neutral"};
    row.cells[LAP_OLD_CELL] = lap_time_text(entry->old_ns);
    row.cells[LAP_NEW_CELL] = lap_time_text(entry->new_ns);
    if (entry->list == &comparison->added || entry->list == &comparison->removed) {
        row.cells[LAP_VERDICT_CELL] =
            lap_say(entry->list == &comparison->added ? "added" : "removed");
    } else {
        row.name = lap_name_with_shader(evidence, terms, line->scope, row.name.text);
        row.reason = lap_reason_text(terms, &line->judgement);
        if (terms->before)
            describe_change(&row, evidence, comparison, line);
        else
            describe_alone(&row, terms, &line->judgement);
        remark_on_frames(&row, &line->judgement);
    }
    return row;
}

lap_verdict_row lap_row_of_count(const lap_comparison *comparison, lap_count_kind kind) {
    static const char *const names[] = {"dispatches",      "draws",
                                        "bytes uploaded",  "pipeline builds",
                                        "passes",          "workgroups",
                                        "triangles",       "attachment pixels",
                                        "objects created", "bytes of memory"},
                             *const bases[] = {"in total", "per frame", "in set-up",
                                               "per frame, on average"};
    const lap_count_row *count = &comparison->counts[kind];
    bool peak = kind == LAP_COUNT_MEMORY && count->basis == LAP_IN_ALL;
    lap_verdict_row row = {
        .name = lap_say("%s %s", names[kind], peak ? "at the peak" : bases[count->basis]),
        .tone = count->change == LAP_MORE    ? "slower"
                : count->change == LAP_FEWER ? "faster"
                                             : "neutral"};
    row.cells[LAP_OLD_CELL] = lap_count_text(count->before);
    row.cells[LAP_NEW_CELL] = lap_count_text(count->after);
    row.cells[LAP_VERDICT_CELL] = lap_say("%s", lap_count_change_name(count->change));
    if (lap_is_partial(count))
        add_remark(&row, "without indirect or other uncounted work");
    return row;
}

static lap_verdict_row heading_of(const char *name, const char *const cells[LAP_CELLS]) {
    lap_verdict_row row = {.name = lap_say("%s", name), .tone = "neutral", .heading = true};
    for (size_t cell = 0; cell < LAP_CELLS; cell++)
        row.cells[cell] = lap_say("%s", cells[cell]);
    return row;
}

static void each_time_row(const lap_outcome *outcome, const lap_comparison *comparison,
                          void (*take)(void *user, const lap_verdict_row *row), void *user) {
    lap_verdict_row row =
        heading_of(comparison->frame.judgement.per_run ? "GPU time per run (mean)"
                                                       : "GPU time per frame (mean)",
                   (const char *[]){"old", comparison->terms.before ? "new" : "time", "ratio",
                                    "99% interval", "verdict"});
    take(user, &row);
    lap_ordered_line frame = lap_frame_line(comparison);
    for (size_t place = 0; place <= comparison->order.count; place++) {
        const lap_ordered_line *entry = place ? &comparison->order.items[place - 1] : &frame;
        row = lap_row_of(outcome, comparison, entry);
        lap_words rest = row.remark;
        row.remark = row.reason;
        add_remark(&row, rest.text);
        if (entry->line->gate > LAP_PASSED)
            add_remark(&row, lap_say("gate %s", lap_gate_name(entry->line->gate)).text);
        take(user, &row);
    }
}

static void each_count_row(const lap_outcome *outcome, const lap_comparison *comparison,
                           void (*take)(void *user, const lap_verdict_row *row), void *user) {
    lap_count_order order = lap_order_counts(outcome, comparison);
    bool headed = false;
    for (size_t place = 0; place < LAP_COUNT_KINDS; place++) {
        lap_count_kind kind = order.kinds[place];
        if (!lap_is_count_notable(outcome, comparison, kind))
            continue;
        lap_verdict_row row =
            heading_of("Exact counts", (const char *[]){"old", "new", "", "", "change"});
        if (!headed)
            take(user, &row);
        headed = true;
        row = lap_row_of_count(comparison, kind);
        take(user, &row);
    }
}

void lap_each_row(const lap_outcome *outcome, const lap_comparison *comparison,
                  void (*take)(void *user, const lap_verdict_row *row), void *user) {
    bool counts_lead = lap_counts_lead(outcome, comparison);
    if (counts_lead)
        each_count_row(outcome, comparison, take, user);
    each_time_row(outcome, comparison, take, user);
    if (!counts_lead)
        each_count_row(outcome, comparison, take, user);
}
