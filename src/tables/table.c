/* The report for people: a headline, the rows, what lies behind them, and findings. */
#include "base/platform.h"
#include "plan/plan.h"
#include "tables/sections.h"
#include "tables/tables.h"
#include "text/wrapping.h"

#include <inttypes.h>

static lap_amount duration_or_dash(int64_t ns) {
    return ns == GPULAP_NO_TIME ? (lap_amount){"—"} : lap_duration(ns);
}

static void put_graphs(lap_output *output, const gpulap_summary *summary) {
    const gpulap_graph_summary *graph;
    for (size_t index = 0; (graph = gpulap_summary_graph(summary, index)); index++) {
        const gpulap_plan_memory *memory = &graph->plan->total;
        char line[256], gpu[2][96] = {"", ""};
        lap_put(output, "\n");
        lap_put_sentence(
            output, "Graph %s: %zu node%s, %" PRIu64 " encoding%s, %" PRIu64 " compile%s",
            graph->plan->id, graph->node_count, lap_plural(graph->node_count), graph->encodings,
            lap_plural(graph->encodings), graph->compiles, lap_plural(graph->compiles));
        if (graph->span.count)
            snprintf(gpu[0], sizeof gpu[0], "; GPU %s", lap_duration(graph->span.p50_ns).text);
        if (graph->undisturbed_span.count)
            snprintf(gpu[1], sizeof gpu[1], "; GPU %s with its nodes untimed",
                     lap_duration(graph->undisturbed_span.p50_ns).text);
        snprintf(line, sizeof line, "p50: CPU %s%s%s", duration_or_dash(graph->cpu.p50_ns).text,
                 gpu[0], gpu[1]);
        lap_put_indented(output, 2, line);
        snprintf(line, sizeof line,
                 "transients: %s of resources in %s of memory; this node order needs at least %s",
                 lap_bytes((double)lap_used_bytes(memory)).text,
                 lap_bytes((double)memory->physical_bytes).text,
                 lap_bytes((double)memory->lower_bound_bytes).text);
        if (lap_used_count(memory))
            lap_put_indented(output, 2, line);
        snprintf(line, sizeof line, "never allocated: %s of transients that no scheduled node uses",
                 lap_bytes((double)memory->unused_bytes).text);
        if (memory->unused_count)
            lap_put_indented(output, 2, line);
    }
}

static void put_sections(lap_output *output, const lap_table *table) {
    const gpulap_summary *summary = table->summary;
    bool folded = table->ranking.folded > 0;
    if (summary->frames_seen || summary->info->imported)
        lap_put_rows(output, table);
    folded |= lap_put_kernels(output, table);
    lap_put_works(output, table);
    folded |= lap_put_memory(output, table);
    put_graphs(output, summary);
    lap_put_start_up(output, summary);
    folded |= lap_put_hitches(output, table);
    if (folded)
        lap_put(output, "\n" LAP_COMMAND " report --all lists every row.\n");
}

static void put_part(lap_output *output, const lap_report *report, size_t part) {
    const gpulap_summary *summary = report->parts[part].summary;
    lap_table table = {.summary = summary, .folds = !report->lists_all};
    lap_put_headline(output, report, part);
    if (lap_rank_scopes(&table.ranking, summary, table.folds))
        put_sections(output, &table);
    else
        lap_put(output, "\nThere is not enough memory to list the rows.\n");
    lap_free_ranking(&table.ranking);
    if (summary->finding_count)
        lap_put(output, "\n");
    for (size_t index = 0; index < summary->finding_count; index++)
        lap_put_note(output, lap_finding_message(gpulap_summary_finding(summary, index)).text);
}

void lap_put_table(lap_output *output, const lap_report *report) {
    for (size_t part = 0; part < report->part_count; part++) {
        lap_put(output, part ? "\n\n" : "");
        put_part(output, report, part);
    }
}
