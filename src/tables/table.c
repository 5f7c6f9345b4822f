/* The report for people: a headline, the rows, and then graphs, hitches and findings. */
#include "plan/plan.h"
#include "tables/sections.h"
#include "tables/tables.h"
#include "text/escapes.h"
#include "text/wrapping.h"

#include <inttypes.h>
#include <math.h>

enum {
    HITCH_COLUMNS = 11,
    SHOWN_HITCHES = 5
};

static lap_amount duration_or_dash(int64_t ns) {
    return ns == GPULAP_NO_TIME ? (lap_amount){"—"} : lap_duration(ns);
}

static void put_right(lap_output *output, lap_amount amount) {
    lap_put_format(output, "%*s%s",
                   (int)(HITCH_COLUMNS - LAP_MIN(lap_text_columns(amount.text), HITCH_COLUMNS - 1)),
                   "", amount.text);
}

static void put_hitches(lap_output *output, const gpulap_summary *summary) {
    if (summary->hitch_count)
        lap_put(
            output,
            "\nHitch in frame       took  pipelines    uploads  extra GPU  CPU scope  no reason  "
            " uploaded  which\n");
    for (size_t index = 0; index < LAP_MIN(summary->hitch_count, SHOWN_HITCHES); index++) {
        const gpulap_hitch *hitch = gpulap_summary_hitch(summary, index);
        const int64_t times[] = {hitch->interval_ns,  hitch->pipeline_ns, hitch->upload_ns,
                                 hitch->extra_gpu_ns, hitch->scope_ns,    hitch->unexplained_ns};
        lap_put_format(output, "%-14" PRIu64, hitch->frame);
        for (size_t time = 0; time < LAP_COUNT(times); time++)
            put_right(output, duration_or_dash(times[time]));
        put_right(output, isnan(hitch->uploaded_bytes) ? (lap_amount){"—"}
                                                       : lap_bytes(hitch->uploaded_bytes));
        for (size_t at = 0; at < GPULAP_HITCH_PIPELINES && hitch->pipelines[at]; at++) {
            lap_put(output, at ? ", " : "  ");
            lap_put_escaped(output, hitch->pipelines[at]);
        }
        if (hitch->scope) {
            lap_put(output, hitch->pipelines[0] ? "; " : "  ");
            lap_put_escaped(output, hitch->scope);
        }
        lap_put(output, "\n");
    }
    if (summary->hitch_count > SHOWN_HITCHES)
        lap_put_format(output, "--json lists %zu more.\n", summary->hitch_count - SHOWN_HITCHES);
}

static void put_graphs(lap_output *output, const gpulap_summary *summary) {
    const gpulap_graph_summary *graph;
    for (size_t index = 0; (graph = gpulap_summary_graph(summary, index)); index++) {
        const gpulap_plan_memory *memory = &graph->plan->total;
        lap_put(output, "\nGraph ");
        lap_put_escaped(output, graph->plan->id);
        lap_put_format(output, ": %zu node%s, %" PRIu64 " encoding%s, %" PRIu64 " compile%s\n",
                       graph->node_count, lap_plural(graph->node_count), graph->encodings,
                       lap_plural(graph->encodings), graph->compiles, lap_plural(graph->compiles));
        lap_put_format(output, "  p50: CPU %s", duration_or_dash(graph->cpu.p50_ns).text);
        if (graph->span.count)
            lap_put_format(output, "; GPU %s", lap_duration(graph->span.p50_ns).text);
        if (graph->undisturbed_span.count)
            lap_put_format(output, "; GPU %s with its nodes untimed",
                           lap_duration(graph->undisturbed_span.p50_ns).text);
        lap_put(output, "\n");
        if (lap_used_count(memory))
            lap_put_format(output,
                           "  transients: %s in %s; no plan for this order takes under %s\n",
                           lap_bytes((double)lap_used_bytes(memory)).text,
                           lap_bytes((double)memory->physical_bytes).text,
                           lap_bytes((double)memory->lower_bound_bytes).text);
        if (memory->unused_count)
            lap_put_format(output,
                           "  never allocated: %s of transients that no scheduled node uses\n",
                           lap_bytes((double)memory->unused_bytes).text);
    }
}

static void put_part(lap_output *output, const lap_part_report *report) {
    const gpulap_summary *summary = report->summary;
    lap_put_headline(output, report);
    if (summary->frames_seen || summary->info->imported)
        lap_put_rows(output, summary);
    put_graphs(output, summary);
    put_hitches(output, summary);
    if (summary->finding_count)
        lap_put(output, "\n");
    for (size_t index = 0; index < summary->finding_count; index++)
        lap_put_note(output, lap_finding_message(gpulap_summary_finding(summary, index)).text);
}

void lap_put_table(lap_output *output, const lap_report *report) {
    for (size_t part = 0; part < report->part_count; part++) {
        if (report->part_count > 1)
            lap_put_format(output, "%sPart %zu of %zu: ", part ? "\n\n" : "", part + 1,
                           report->part_count);
        put_part(output, &report->parts[part]);
    }
}
