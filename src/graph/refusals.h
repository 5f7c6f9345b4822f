/* Refusals that no gpulap_error received. A graph has no log of its own, so it keeps them for
 * whichever inspectors it meets. */
#ifndef LAP_GRAPH_REFUSALS_H
#define LAP_GRAPH_REFUSALS_H

#include "library/inspector.h"

#include <gpulap/graph.h>

/* In the graph itself, since want of memory is among the causes. One more than an inspector lists,
 * so that it knows when there are more. */
typedef struct lap_refusals {
    lap_refusal items[LAP_KEPT_REFUSALS + 1];
    size_t count;
} lap_refusals;

/* A public call gives its own zeroed `unheard` to the work in place of a NULL error, and ends with
 * one of these. They do nothing if it is still GPULAP_OK, and the graph may be NULL.
 *
 * The first is for a declaration or a compile, whose lack lasts as long as the graph. */
void lap_keep_refusal(gpulap_graph *graph, const char *call, const gpulap_error *unheard);
/* This keeps it only if there is no inspector to tell. */
void lap_pass_refusal_on(gpulap_graph *graph, gpulap_inspector *inspector, const char *call,
                         const gpulap_error *unheard);

/* The inspector may be NULL. */
void lap_tell_kept_refusals(const gpulap_graph *graph, gpulap_inspector *inspector);

#endif
