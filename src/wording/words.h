/* What every form of output says, as plain text. It can hold users' names, so each form escapes it.
 */
#ifndef LAP_WORDING_WORDS_H
#define LAP_WORDING_WORDS_H

#include "base/error.h"
#include "compare/order.h"
#include "compare/traits.h"
#include "wording/forms.h"

#define LAP_LONG_RUN_ADVICE "raise --max-time, or end each run sooner with --frames or --duration"

typedef struct lap_words {
    char text[1280];
} lap_words;

/* As printf. Text that does not fit is cut between characters. */
LAP_PRINTF(1) lap_words lap_say(const char *format, ...);

/* For a clause of gpulap's own, which begins with a small letter. */
lap_words lap_capitalized(const char *clause);

const char *lap_verdict_name(lap_verdict verdict);
/* Names for JSON. Each is NULL for the value that means "none". */
const char *lap_doubt_name(lap_doubt doubt);
const char *lap_cause_name(lap_cause cause);
const char *lap_gate_name(lap_gate gate);
const char *lap_ending_name(lap_bench_ending ending);

const char *lap_count_change_name(lap_count_change change);

/* The scope's name; and that name after those of the groups above it. */
const char *lap_scope_name(const lap_evidence *evidence, uint32_t scope);
lap_words lap_scope_path(const lap_evidence *evidence, uint32_t scope);

/* The name, and then in brackets that of the shader which the scope runs on the new side. */
lap_words lap_name_with_shader(const lap_evidence *evidence, const lap_terms *terms, uint32_t scope,
                               const char *name);

/* In what a scope that is compared ran. The text is empty if there are none. */
lap_trait_changes lap_changes_of(const lap_evidence *evidence, const lap_terms *terms,
                                 uint32_t scope);
lap_words lap_changes_text(const lap_trait_changes *changes);

/* Such as "it ran fewer invocations", for a line that has other work; else empty. */
lap_words lap_other_work_text(const lap_line *line, const char *subject);

/* A dash for NaN. */
lap_words lap_time_text(double ns);
/* Such as +1.2%. */
lap_words lap_change_text(double ratio);

/* Such as +1.2% to +1.5%. */
lap_words lap_interval_text(lap_range ratio);
/* Whether a row shows figures for its interval; and whether any row does. */
bool lap_shows_interval(const lap_terms *terms, const lap_judgement *judgement);
bool lap_shows_intervals(const lap_comparison *of);
/* Empty if the cause is the typical frame, which is what a reader assumes. */
const char *lap_cause_text(lap_cause cause);

/* The pass, or the frame, that the headline is about. */
const lap_line *lap_leading_line(const lap_comparison *of);
/* What changed most, from what time to what, and by what percentage; or how the counts changed. */
lap_words lap_headline(const lap_outcome *outcome, const lap_comparison *comparison);
/* What suggests that work was left undone. Empty if nothing does. */
lap_words lap_fault_text(const lap_outcome *outcome, const lap_comparison *of);

/* Why there is no verdict, or what `same` means. Empty if there is nothing to add. */
lap_words lap_reason_text(const lap_terms *terms, const lap_judgement *judgement);

/* The old side's label, which says that it is the baseline if the new side has the same. */
lap_words lap_old_label(const lap_terms *terms);

/* The device and the method; and those with the runs. */
lap_words lap_device_text(const lap_timing_method *method);
lap_words lap_method_text(const lap_comparison *comparison);
/* Each is empty if there was no bench, or no gate. */
lap_words lap_ending_text(const lap_verdict_report *result);
lap_words lap_gate_text(const lap_outcome *outcome);

enum {
    LAP_OLD_CELL,
    LAP_NEW_CELL,
    LAP_RATIO_CELL,
    LAP_INTERVAL_CELL,
    LAP_VERDICT_CELL,
    LAP_CELLS
};

/* A row of a table. With one side, there is no old time, ratio or verdict, and the interval is of
 * the time. */
typedef struct lap_verdict_row {
    lap_words name, cells[LAP_CELLS]; /* A pass's name comes after those of its groups. */
    lap_words reason, remark;         /* For its verdict; and on anything else. */
    const char *tone;                 /* A verdict's name, or "neutral". */
    bool heading;
} lap_verdict_row;

lap_verdict_row lap_row_of(const lap_outcome *outcome, const lap_comparison *comparison,
                           const lap_ordered_line *entry);
lap_verdict_row lap_row_of_count(const lap_comparison *comparison, lap_count_kind kind);

/* The frame and the passes in their order, and before or after them the notable counts. Here a
 * remark also holds the reason and the gate. */
void lap_each_row(const lap_outcome *outcome, const lap_comparison *comparison,
                  void (*take)(void *user, const lap_verdict_row *row), void *user);

static inline bool lap_has_cell(const lap_comparison *comparison, size_t cell) {
    return comparison->terms.before || cell == LAP_NEW_CELL || cell == LAP_INTERVAL_CELL;
}

/* How far to trust the verdicts. */
void lap_each_note(const lap_outcome *outcome, const lap_comparison *comparison,
                   void (*take)(void *user, const char *id, const char *message), void *user);
/* Takes each of those into an open list. */
void lap_json_note(void *json, const char *id, const char *message);

#endif
