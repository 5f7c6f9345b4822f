/* Verdicts for scripts. docs/reference/compare.md lists the members. */
#include "compare/baseline.h"
#include "timeline/statistics.h"
#include "wording/output_words.h"
#include "wording/ranking.h"

#include <math.h>

static void put_figure(lap_json *json, const char *key, const lap_side_figures *figure,
                       bool per_run) {
    if (isnan(figure->ns.value)) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    double frames = per_run ? figure->frames : 1;
    lap_json_real(json, "ns", figure->ns.value / frames);
    lap_json_real(json, "low_ns", figure->ns.low / frames);
    lap_json_real(json, "high_ns", figure->ns.high / frames);
    lap_json_real(json, "frames", figure->frames);
    lap_json_real(json, "typical_ns", figure->typical_ns);
    lap_json_real(json, "start_ns", figure->start_ns);
    lap_json_real(json, "calls", figure->calls);
    lap_json_real(json, "absent", figure->absent);
    lap_json_real(json, "untimed", figure->untimed);
    lap_json_whole(json, "runs", (int64_t)figure->runs);
    lap_json_close_object(json);
}

static void put_verdict(lap_json *json, const lap_terms *terms, const lap_line *line) {
    const lap_judgement *judgement = &line->judgement;
    lap_json_real(json, "ratio", judgement->ratio.value);
    lap_json_real(json, "low", judgement->ratio.low);
    lap_json_real(json, "high", judgement->ratio.high);
    lap_json_real(json, "change_ns", lap_change_ns(judgement));
    lap_json_real(json, "at_most", judgement->at_most);
    lap_json_text(json, "verdict", terms->before ? lap_verdict_name(judgement->verdict) : NULL);
    lap_json_text(json, "reason", judgement->doubt ? lap_reason_text(terms, judgement).text : NULL);
    lap_json_text(json, "doubt", lap_doubt_name(judgement->doubt));
    lap_json_text(json, "cause", lap_cause_name(judgement->cause));
    lap_json_text(json, "basis", judgement->per_run ? "run" : "frame");
}

static void put_changes(lap_json *json, lap_trait_changes changes) {
    lap_json_text(json, "changed", changes.count ? lap_trait_names[changes.items[0].trait] : NULL);
    lap_json_open_list(json, "changes");
    for (size_t index = 0; index < changes.count; index++) {
        lap_json_open_object(json, NULL);
        lap_json_text(json, "what", lap_trait_names[changes.items[index].trait]);
        lap_json_text(json, "old", changes.items[index].before);
        lap_json_text(json, "new", changes.items[index].after);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

/* `terms` is NULL for a scope that only one side has. */
static void put_line(lap_json *json, const char *key, const lap_evidence *evidence,
                     const lap_terms *terms, const lap_line *line) {
    const lap_scope *scope = &evidence->scopes.items[line->scope];
    lap_json_open_object(json, key);
    lap_json_text(json, "name", scope->shown);
    if (line->scope != LAP_FRAME_SCOPE) {
        lap_json_text(json, "path", lap_scope_path(evidence, line->scope).text);
        lap_json_text(json, "kind", gpulap_kind_name(scope->kind));
    }
    if (terms && line->scope != LAP_FRAME_SCOPE) {
        uint32_t former = lap_former_scope(terms, line->scope);
        lap_json_text(json, "old_name",
                      terms->before ? evidence->scopes.items[former].shown : NULL);
        lap_json_text(json, "shader_name", lap_shader_name_on(evidence, terms->after, line->scope));
        put_changes(json, lap_changes_of(evidence, terms, line->scope));
    }
    if (terms)
        put_verdict(json, terms, line);
    lap_json_text(json, "gate", lap_gate_name(line->gate));
    put_figure(json, "old", &line->judgement.before, line->judgement.per_run);
    put_figure(json, "new", &line->judgement.after, line->judgement.per_run);
    lap_json_close_object(json);
}

static void put_lines(lap_json *json, const char *key, const lap_evidence *evidence,
                      const lap_terms *terms, const lap_lines *lines) {
    lap_json_open_list(json, key);
    for (size_t index = 0; index < lines->count; index++)
        put_line(json, NULL, evidence, terms, &lines->items[index]);
    lap_json_close_list(json);
}

static void put_side(lap_json *json, const char *key, const lap_side *side) {
    if (!side) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    lap_json_text(json, "label", side->label);
    lap_json_whole(json, "runs", (int64_t)side->runs.count);
    lap_json_method(json, &side->method);
    lap_json_close_object(json);
}

static void put_counts(lap_json *json, const lap_comparison *comparison) {
    static const char *const bases[] = {"total", "frame", "set-up", "frame"};
    lap_json_open_object(json, "counts");
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        const lap_count_row *count = &comparison->counts[kind];
        lap_json_open_object(json, lap_count_names[kind]);
        lap_json_real(json, "old", count->before);
        lap_json_real(json, "new", count->after);
        lap_json_text(json, "basis", bases[count->basis]);
        if (lap_is_partial(count))
            lap_json_flag(json, "partial", true);
        lap_json_text(json, "change",
                      comparison->terms.before ? lap_count_change_name(count->change) : NULL);
        lap_json_close_object(json);
    }
    lap_json_close_object(json);
}

static void put_comparison(lap_json *json, const lap_outcome *outcome, const lap_comparison *of) {
    static const char *const designs[] = {"alone", "interleaved", "apart", "one-run"};
    const lap_terms *terms = &of->terms;
    lap_json_text(json, "summary", lap_headline(outcome, of).text);
    lap_json_outputs(json, &terms->after->outputs);
    put_lines(json, "scopes", outcome->evidence, terms, &of->passes);
    put_line(json, "frame", outcome->evidence, terms, &of->frame);
    put_lines(json, "added", outcome->evidence, NULL, &of->added);
    put_lines(json, "removed", outcome->evidence, NULL, &of->removed);
    put_counts(json, of);
    put_side(json, "old", terms->before);
    put_side(json, "new", terms->after);
    lap_json_text(json, "design", designs[terms->design]);
    lap_json_real(json, "same_within", terms->margin);
    lap_json_real(json, "allowance", terms->allowance);
    lap_json_open_list(json, "notes");
    lap_each_note(outcome, of, lap_json_note, json);
    lap_json_close_list(json);
}

void lap_json_verdicts(lap_json *json, const lap_verdict_report *result) {
    const lap_outcome *outcome = result->outcome;
    put_comparison(json, outcome, outcome->comparisons.items);
    lap_json_open_list(json, "others");
    for (size_t index = 1; index < outcome->comparisons.count; index++) {
        lap_json_open_object(json, NULL);
        put_comparison(json, outcome, &outcome->comparisons.items[index]);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
    lap_json_ranking(json, result);
    lap_json_real(json, "confidence", 1 - LAP_RISK);
    lap_json_text(json, "gate", lap_gate_name(outcome->gate));
    lap_json_text(json, "gate_message", outcome->gate ? lap_gate_text(outcome).text : NULL);
    lap_json_text(json, "stopped", lap_ending_name(result->ending));
    lap_json_whole(json, "elapsed_ns", result->ending ? result->elapsed_ns : -1);
}
