/* What the files of the JSON report share. Each adds members to an open object. */
#ifndef LAP_REPORT_MEMBERS_H
#define LAP_REPORT_MEMBERS_H

#include "report/report.h"

#include <gpulap/inspector.h>

void lap_json_reason(lap_json *json, const char *key, gpulap_reason reason);
/* These two give null if there were no samples. */
void lap_json_stats(lap_json *json, const char *key, const gpulap_stats *stats);
void lap_json_mean(lap_json *json, const char *key, gpulap_mean mean);
void lap_json_counter(lap_json *json, const gpulap_counter_summary *counter);
void lap_json_graph(lap_json *json, const gpulap_graph_summary *graph);
void lap_json_work(lap_json *json, const gpulap_scope_summary *scope);
void lap_json_shaders(lap_json *json, const lap_report *report);
void lap_json_kernels(lap_json *json, const lap_report *report);
void lap_json_memory(lap_json *json, const lap_memory_summary *memory);
struct lap_kept_frame;
void lap_json_frame(lap_json *json, const struct lap_kept_frame *kept, const lap_part_report *part);
/* The time if there is one, its bounds if they differ, and its reason if it has one. */
void lap_json_time(lap_json *json, const char *key, gpulap_time time, gpulap_reason reason);

#endif
