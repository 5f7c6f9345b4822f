/* Finds the nodes whose output nothing needs. */
#include "graph/planning.h"

/* A node that declares no write is there for some effect that the graph cannot see. */
static bool needed_for_itself(const lap_model *model, const lap_node *node) {
    bool writes = false;
    for (uint32_t index = 0; index < node->use_count; index++) {
        const lap_use *use = lap_use_of(model, node, index);
        if (use->writes && model->resources.items[use->resource].origin != GPULAP_TRANSIENT)
            return true;
        writes |= use->writes;
    }
    return node->keep || !writes;
}

bool lap_cull(lap_planning *planning) {
    size_t mark = planning->scratch.count;
    uint32_t *needed = LAP_SCRATCH(planning, planning->node_count, uint32_t);
    /* Ordering the whole graph first finds a cycle among nodes that would be culled. */
    if (planning->starved || !lap_order(planning, LAP_AS_DECLARED, needed))
        return false;
    uint32_t count = 0;
    for (uint32_t node = 0; node < planning->node_count; node++) {
        planning->culled[node] =
            !needed_for_itself(planning->model, &planning->model->nodes.items[node]);
        if (!planning->culled[node])
            needed[count++] = node;
    }
    /* A write may cover only a part, so it needs the write before it too. */
    for (uint32_t at = 0; at < count; at++)
        for (uint32_t index = planning->first_edge[needed[at]];
             index < planning->first_edge[needed[at] + 1]; index++) {
            const gpulap_plan_edge *edge = &planning->edges.items[index];
            if (edge->kind != GPULAP_WRITE_AFTER_READ && planning->culled[edge->from]) {
                planning->culled[edge->from] = false;
                needed[count++] = edge->from;
            }
        }
    planning->scheduled_count = count;
    return lap_drop_scratch(planning, mark);
}
