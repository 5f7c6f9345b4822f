/* Puts a cycle into words. */
#include "graph/planning.h"

#include <stdio.h>
#include <string.h>

static const gpulap_plan_edge *blocking_edge(const lap_planning *planning, const uint32_t *waiting,
                                             uint32_t node) {
    const gpulap_plan_edge *edge = &planning->edges.items[planning->first_edge[node]];
    while (!waiting[edge->from])
        edge++;
    return edge;
}

static void describe_step(const lap_model *model, uint32_t node, const gpulap_plan_edge *edge,
                          char *text, size_t size) {
    if (edge->kind == GPULAP_DEPENDENCY)
        snprintf(text, size, " -> '%s' (by a dependency)", lap_node_id(model, node));
    else
        snprintf(text, size, " -> '%s' (%s '%s')", lap_node_id(model, node),
                 edge->kind == GPULAP_READ_AFTER_WRITE ? "reads" : "overwrites",
                 lap_resource_id(model, edge->resource));
}

void lap_report_cycle(lap_planning *planning, uint32_t *waiting) {
    /* Each waiting node waits for another, so going back from any of them ends in a cycle. */
    lap_keyed *steps = planning->keyed;
    uint32_t node = 0, length = 0;
    while (!waiting[node])
        node++;
    for (; waiting[node] != LAP_NONE; node = blocking_edge(planning, waiting, node)->from) {
        waiting[node] = LAP_NONE;
        steps[length++] =
            (lap_keyed){blocking_edge(planning, waiting, node) - planning->edges.items, node};
    }
    for (; steps->item != node; steps++)
        length--;

    /* Only a dependency leads to an earlier node. Starting there keeps it in a path cut short. */
    uint32_t start = 0;
    while (planning->edges.items[steps[start].key].from < steps[start].item)
        start++;
    char *message = planning->error->message, step[2 * LAP_MAX_ID_BYTES + 32];
    static const char cut[] = " -> ...";
    lap_fail(planning->error, GPULAP_ERROR_ORDER, "%u nodes form a cycle: '%s'", length,
             lap_node_id(planning->model, planning->edges.items[steps[start].key].from));
    for (uint32_t taken = 0; taken < length; taken++) {
        lap_keyed next = steps[(start + length - taken) % length];
        describe_step(planning->model, next.item, &planning->edges.items[next.key], step,
                      sizeof step);
        size_t used = strlen(message), size = strlen(step);
        if (used + size + sizeof cut > sizeof planning->error->message) {
            memcpy(message + used, cut, sizeof cut);
            return;
        }
        memcpy(message + used, step, size + 1);
    }
}
