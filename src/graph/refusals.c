#include "graph/refusals.h"

#include "base/lives.h"
#include "graph/graph.h"

static lap_refusal describe(const gpulap_graph *graph, const char *call,
                            const gpulap_error *unheard) {
    return lap_describe_refusal(call, graph ? lap_id_text(&graph->model, graph->model.id) : NULL,
                                unheard);
}

void lap_keep_refusal(gpulap_graph *graph, const char *call, const gpulap_error *unheard) {
    if (!graph || unheard->status == GPULAP_OK)
        return;
    lap_refusal refusal = describe(graph, call, unheard);
    if (lap_life_of(graph->inspector, LAP_INSPECTOR_LIFE))
        lap_tell_refusal(graph->inspector, &refusal);
    lap_refusals *kept = &graph->refusals;
    for (size_t index = 0; index < kept->count; index++)
        if (strcmp(kept->items[index].text, refusal.text) == 0)
            return;
    if (kept->count < LAP_COUNT(kept->items))
        kept->items[kept->count++] = refusal;
}

void lap_pass_refusal_on(gpulap_graph *graph, gpulap_inspector *inspector, const char *call,
                         const gpulap_error *unheard) {
    if (!inspector) {
        lap_keep_refusal(graph, call, unheard);
    } else if (unheard->status != GPULAP_OK) {
        lap_refusal refusal = describe(graph, call, unheard);
        lap_tell_refusal(inspector, &refusal);
    }
}

void lap_tell_kept_refusals(const gpulap_graph *graph, gpulap_inspector *inspector) {
    for (size_t index = 0; graph && index < graph->refusals.count; index++)
        lap_tell_refusal(inspector, &graph->refusals.items[index]);
}
