/* The public functions that look into a summary. */
#include "inspector/inspector.h"

#include <string.h>

const gpulap_scope_summary *gpulap_summary_scope(const gpulap_summary *summary, size_t index) {
    return summary && index < summary->scope_count
               ? &lap_whole_summary(summary)->scopes.items[index]
               : NULL;
}

const gpulap_counter_summary *gpulap_summary_counter(const gpulap_summary *summary, size_t index) {
    return summary && index < summary->counter_count
               ? &lap_whole_summary(summary)->counters.items[index]
               : NULL;
}

const gpulap_scope_summary *gpulap_summary_find(const gpulap_summary *summary, const char *name) {
    const gpulap_scope_summary *scope;
    for (size_t index = 0; name && (scope = gpulap_summary_scope(summary, index)); index++)
        if (strcmp(scope->name, name) == 0)
            return scope;
    return NULL;
}

const gpulap_finding *gpulap_summary_finding(const gpulap_summary *summary, size_t index) {
    return summary && index < summary->finding_count
               ? &lap_whole_summary(summary)->findings.list.items[index].view
               : NULL;
}

const gpulap_hitch *gpulap_summary_hitch(const gpulap_summary *summary, size_t index) {
    return summary && index < summary->hitch_count ? &lap_whole_summary(summary)->hitches[index]
                                                   : NULL;
}

const gpulap_finding *gpulap_summary_finds(const gpulap_summary *summary, const char *id) {
    const gpulap_finding *finding;
    for (size_t index = 0; id && (finding = gpulap_summary_finding(summary, index)); index++)
        if (strcmp(finding->id, id) == 0)
            return finding;
    return NULL;
}

const gpulap_graph_summary *gpulap_summary_graph(const gpulap_summary *summary, size_t index) {
    return summary && index < summary->graph_count
               ? &lap_whole_summary(summary)->graphs.items[index].view
               : NULL;
}

const gpulap_node_summary *gpulap_graph_summary_node(const gpulap_graph_summary *graph,
                                                     size_t index) {
    return graph && index < graph->node_count ? &((const lap_graph_summary *)graph)->nodes[index]
                                              : NULL;
}

const gpulap_counter_summary *gpulap_graph_summary_counter(const gpulap_graph_summary *graph,
                                                           size_t index) {
    return graph && index < graph->counter_count
               ? &((const lap_graph_summary *)graph)->counters[index]
               : NULL;
}
