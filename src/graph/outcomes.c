/* Which nodes run in one encoding, and which reads that leaves stale. */
#include "graph/graph.h"

static bool runs(const lap_compiled *compiled, uint32_t node) {
    return node < compiled->plan->public.scheduled_count &&
           compiled->encoded[node].outcome != GPULAP_SKIPPED;
}

static uint32_t list_stale_reads(const lap_compiled *compiled) {
    const lap_doubtful_write *writes = compiled->doubts.writes.items;
    for (size_t at = 0; at < compiled->doubts.writes.count; at++)
        compiled->writes_made[at] =
            runs(compiled, writes[at].node) ||
            (writes[at].previous != LAP_NONE && compiled->writes_made[writes[at].previous]);
    uint32_t count = 0;
    for (size_t at = 0; at < compiled->doubts.reads.count; at++) {
        const lap_doubtful_read *read = &compiled->doubts.reads.items[at];
        if (compiled->writes_made[read->write] || !runs(compiled, read->node))
            continue;
        const gpulap_stale_read *last = count ? &compiled->stale_reads[count - 1] : NULL;
        if (!last || last->reader != read->node || last->resource != read->resource)
            compiled->stale_reads[count++] =
                (gpulap_stale_read){read->node, writes[read->write].node, read->resource};
    }
    return count;
}

bool lap_decide_outcomes(gpulap_graph *graph, const gpulap_encode_options *options,
                         gpulap_error *error) {
    const lap_compiled *compiled = &graph->compiled;
    const lap_plan *plan = compiled->plan;
    gpulap_encoding *encoding = &graph->encoding;
    encoding->node_count = plan->public.scheduled_count;
    for (uint32_t index = 0; index < encoding->node_count; index++) {
        const gpulap_plan_node *node = &plan->nodes[index];
        const lap_behavior *behavior = &graph->behaviors.items[node->declared];
        gpulap_outcome outcome = GPULAP_EXECUTED;
        if (node->condition == GPULAP_GPU_CONDITION)
            outcome = GPULAP_GPU_RESOLVED;
        else if (node->condition &&
                 !lap_extras_of(graph, behavior)->predicate(behavior->user, options->parameters))
            outcome = GPULAP_SKIPPED;
        compiled->encoded[index] = (gpulap_encoded_node){
            .id = node->id, .kind = node->kind, .outcome = outcome, .cpu_ns = GPULAP_NO_TIME};
        encoding->skipped += outcome == GPULAP_SKIPPED;
    }
    encoding->executed = encoding->node_count - encoding->skipped;
    encoding->stale_read_count = list_stale_reads(compiled);
    const gpulap_stale_read *first = compiled->stale_reads;
    return !options->refuse_stale_reads || !encoding->stale_read_count ||
           LAP_REFUSE(error, STALE_READ,
                      "node '%s' reads '%s', but its writer '%s' is skipped. Give the reader the "
                      "same condition, or initialise the resource",
                      plan->nodes[first->reader].id, plan->resources[first->resource].id,
                      plan->nodes[first->writer].id);
}
