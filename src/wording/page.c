/* The data of a comparison's page: the JSON for scripts, and a view of each comparison in it.
 * web/panels/comparison-data.ts describes the members. */
#include "compare/spread.h"
#include "wording/count_words.h"
#include "wording/ranking.h"
#include "wording/shader_changes.h"

#include <math.h>

typedef struct page {
    lap_json *json;
    const lap_outcome *outcome;
    const lap_comparison *comparison;
    lap_page_sources *sources;
} page;

static void put_side_spread(lap_json *json, const char *key, const lap_side_spread *spread,
                            const lap_terms *terms, const lap_side *side, uint32_t scope) {
    if (spread->runs == 0) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    lap_json_open_list(json, "shares");
    for (size_t bin = 0; bin < LAP_SPREAD_BINS; bin++)
        lap_json_real(json, NULL, round(1e5 * spread->shares[bin]) / 1e5);
    lap_json_close_list(json);
    lap_json_real(json, "above", spread->above);
    lap_json_open_list(json, "run_means_ns");
    for (size_t run = 0; run < side->runs.count; run++) {
        const lap_sample *sample = lap_used_sample(terms, side, run, scope);
        if (sample)
            lap_json_real(json, NULL, round(lap_mean_when_run(sample)));
    }
    lap_json_close_list(json);
    lap_json_close_object(json);
}

static void put_spread(lap_json *json, const lap_terms *terms, uint32_t scope) {
    lap_spread spread = lap_spread_of(terms, scope);
    if (spread.step_ns == 0) {
        lap_json_text(json, "spread", NULL);
        return;
    }
    lap_json_open_object(json, "spread");
    lap_json_real(json, "from_ns", spread.from_ns);
    lap_json_real(json, "step_ns", spread.step_ns);
    put_side_spread(json, "old", &spread.before, terms, terms->before, scope);
    put_side_spread(json, "new", &spread.after, terms, terms->after, scope);
    lap_json_close_object(json);
}

/* The mean over the side's runs; NaN unless each that has the scope counted it. */
static double amount_on(const lap_side *side, uint32_t scope, lap_quantity quantity) {
    double sum = 0, runs = 0;
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *sample = lap_sample_in(&side->runs.items[run], scope);
        if (sample) {
            sum += sample->has_amounts ? sample->amounts[quantity] : NAN;
            runs++;
        }
    }
    return runs > 0 ? sum / runs : NAN;
}

static void put_work(lap_json *json, const lap_terms *terms, uint32_t scope) {
    lap_json_open_object(json, "work");
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++) {
        double before = amount_on(terms->before, lap_former_scope(terms, scope), quantity);
        double after = amount_on(terms->after, lap_current_scope(terms, scope), quantity);
        if (!(before > 0 || after > 0))
            continue;
        lap_json_open_object(json, lap_quantity_names[quantity]);
        lap_json_real(json, "old", before);
        lap_json_real(json, "new", after);
        lap_json_close_object(json);
    }
    lap_json_close_object(json);
}

static bool put_row(const page *to, const lap_ordered_line *entry) {
    lap_json *json = to->json;
    const lap_evidence *evidence = to->outcome->evidence;
    const lap_comparison *of = to->comparison;
    const lap_line *line = entry->line;
    const lap_scope *scope = &evidence->scopes.items[line->scope];
    lap_verdict_row row = lap_row_of(to->outcome, of, entry);
    lap_terms terms = entry->list == &of->removed ? lap_terms_for_removed(of->terms) : of->terms;
    lap_json_open_object(json, NULL);
    lap_json_text(json, "list",
                  !entry->list                 ? "frame"
                  : entry->list == &of->passes ? "scopes"
                  : entry->list == &of->added  ? "added"
                                               : "removed");
    lap_json_whole(json, "index", entry->list ? line - entry->list->items : 0);
    lap_json_text(json, "group",
                  scope->parent ? lap_scope_path(evidence, scope->parent).text : NULL);
    lap_json_flag(json, "leads", line == lap_leading_line(of));
    lap_json_flag(json, "quiet", terms.before && entry->prominence == LAP_QUIET);
    lap_json_real(json, "old_ns", entry->old_ns);
    lap_json_real(json, "new_ns", entry->new_ns);
    lap_json_real(json, "change_ns", entry->change_ns);
    double ratio = line->judgement.ratio.value;
    lap_json_text(json, "percentage", isnan(ratio) ? NULL : lap_change_text(ratio).text);
    lap_json_text(json, "interval", row.cells[LAP_INTERVAL_CELL].text);
    lap_json_text(json, "reason", row.reason.text);
    lap_json_text(json, "remark", row.remark.text);
    put_spread(json, &terms, line->scope);
    put_work(json, &terms, line->scope);
    bool has_shaders = terms.before && entry->list == &of->passes &&
                       scope->kind != GPULAP_KIND_GROUP && scope->kind != GPULAP_KIND_COPY;
    bool whole =
        !has_shaders || lap_json_shader_changes(json, evidence, &terms, line->scope, to->sources);
    lap_json_close_object(json);
    return whole;
}

static void put_counts(const page *to) {
    lap_json *json = to->json;
    lap_json_open_list(json, "counts");
    lap_count_order order = lap_order_counts(to->outcome, to->comparison);
    for (size_t place = 0; place < LAP_COUNT_KINDS; place++) {
        lap_count_kind kind = order.kinds[place];
        const lap_count_row *count = &to->comparison->counts[kind];
        bool notable = lap_is_count_notable(to->outcome, to->comparison, kind);
        if (!notable && !(count->before > 0 || count->after > 0))
            continue;
        lap_verdict_row row = lap_row_of_count(to->comparison, kind);
        lap_json_open_object(json, NULL);
        lap_json_text(json, "id", lap_count_names[kind]);
        lap_json_text(json, "name", row.name.text);
        lap_json_text(json, "remark", row.remark.text);
        lap_json_flag(json, "quiet", !notable);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

static bool put_view(const page *to) {
    lap_json *json = to->json;
    const lap_comparison *of = to->comparison;
    lap_json_open_object(json, NULL);
    lap_json_text(json, "method", lap_method_text(of).text);
    lap_json_text(json, "old_label", of->terms.before ? lap_old_label(&of->terms).text : NULL);
    lap_json_text(json, "counts_lead",
                  lap_counts_lead(to->outcome, of) ? lap_counts_verdict(to->outcome, of) : NULL);
    lap_json_flag(json, "has_intervals", lap_shows_intervals(of));
    lap_json_text(json, "gate", lap_gate_name(of->gate));
    lap_json_open_list(json, "rows");
    lap_ordered_line frame = lap_frame_line(of);
    bool whole = put_row(to, &frame);
    for (size_t index = 0; whole && index < of->order.count; index++)
        whole = put_row(to, &of->order.items[index]);
    lap_json_close_list(json);
    put_counts(to);
    lap_json_close_object(json);
    return whole;
}

static void put_ranking_texts(void *json, const lap_verdict_row *row) {
    if (row->heading)
        return;
    lap_json_open_object(json, NULL);
    lap_json_text(json, "percentage", row->cells[LAP_RATIO_CELL].text);
    lap_json_text(json, "interval", row->cells[LAP_INTERVAL_CELL].text);
    lap_json_close_object(json);
}

lap_page_result lap_json_verdict_page(lap_json *json, const lap_verdict_report *result,
                                      bool omits_source) {
    const lap_outcome *outcome = result->outcome;
    lap_page_sources sources = {.declined = omits_source};
    bool whole = true;
    lap_json_verdicts(json, result);
    lap_json_open_list(json, "views");
    for (size_t index = 0; whole && index < outcome->comparisons.count; index++)
        whole = put_view(&(page){json, outcome, &outcome->comparisons.items[index], &sources});
    lap_json_close_list(json);
    lap_json_open_list(json, "ranking_texts");
    if (result->ranking)
        lap_each_ranked_row(result, put_ranking_texts, json);
    lap_json_close_list(json);
    lap_json_text(json, "ending", lap_ending_text(result).text);
    lap_json_text(json, "gpulap", GPULAP_VERSION);
    lap_page_result made = {.whole = whole, .holds_source = sources.shaders.count > 0};
    lap_json_sources(json, &sources);
    return made;
}
