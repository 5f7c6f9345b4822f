/* The summaries of a recording, or of a running profiler, and the JSON that is made of them. */
#ifndef LAP_REPORT_REPORT_H
#define LAP_REPORT_REPORT_H

#include "base/json.h"
#include "inspector/inspector.h"

/* One device of one program. */
typedef struct lap_part_report {
    const char *program;
    const gpulap_summary *summary;
    bool complete;
    struct lap_history *history; /* Only the panels need it. */
} lap_part_report;

typedef struct lap_report {
    const lap_part_report *parts;
    size_t part_count; /* At least one. */
    bool omits_source; /* Shaders are then listed without it. */
    bool lists_all;    /* Its table folds nothing. */
    /* Of the panels' frames, only the newest whose passes were stamped has its spans. */
    bool outlines_frames;
} lap_report;

/* Whether its JSON has the source of some shader. */
bool lap_report_holds_source(const lap_report *report);

/* Adds the members of `gpulap report --json` to an open document. */
void lap_json_report(lap_json *json, const lap_report *report);

/* The same, and then the frames that the panels draw. */
void lap_json_panels(lap_json *json, const lap_report *report);

/* Adds to an open document the few figures of a page's small display. The part has a history with
 * a window. */
void lap_json_glance(lap_json *json, const lap_part_report *part);

#endif
