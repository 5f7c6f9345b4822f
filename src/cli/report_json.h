/* What the files of the JSON report share. Each adds members to an open object. */
#ifndef LAP_REPORT_JSON_H
#define LAP_REPORT_JSON_H

#include "cli/json.h"

#include <gpulap/inspector.h>

void lap_json_reason(yajl_gen json, const char *key, gpulap_reason reason);
void lap_json_counter(yajl_gen json, const gpulap_counter_summary *counter);
void lap_json_graph(yajl_gen json, const gpulap_graph_summary *graph);

#endif
