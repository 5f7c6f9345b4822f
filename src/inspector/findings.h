/* Makes findings. Each file that looks for some has one function here. */
#ifndef LAP_INSPECTOR_FINDINGS_H
#define LAP_INSPECTOR_FINDINGS_H

#include "base/error.h"
#include "base/units.h"
#include "timeline/series.h"

#include <gpulap/findings.h>
#include <gpulap/summary.h>

typedef struct lap_finding {
    /* First. Its evidence is set when the list is whole, and so will not move. */
    gpulap_finding view;
    char evidence[1280];
    uint32_t scopes[4]; /* The indices of those that the evidence names. */
    size_t scope_count;
} lap_finding;

static inline const lap_finding *lap_whole_finding(const gpulap_finding *finding) {
    return (const lap_finding *)finding;
}

typedef struct lap_findings {
    lap_sampling *sampling;
    LAP_ARRAY(lap_finding) list;
} lap_findings;

/* The words that go with an id. Symptom and next step are static. */
typedef struct lap_diagnosis {
    const char *id, *symptom, *next_step;
} lap_diagnosis;

/* One piece of advice, in the words of each kind of program. Whatever names a function, a flag or a
 * command goes through this, since the reader may have no such thing. */
typedef struct lap_advice {
    const char *anyone; /* Names none. It stands in for each of the others that is NULL. */
    const char *library, *unmodified, *javascript;
} lap_advice;

const char *lap_advise(const gpulap_info *info, lap_advice advice);

LAP_PRINTF(3)
void lap_add_finding(lap_findings *findings, lap_diagnosis diagnosis, const char *evidence, ...);

/* Says that the newest finding names this scope. */
void lap_cite_scope(lap_findings *findings, size_t scope);

/* Its symptom, evidence and next step, one after another. */
typedef struct lap_message_text {
    char text[1792];
} lap_message_text;
lap_message_text lap_finding_message(const gpulap_finding *finding);

struct lap_inspector;
void lap_find_spoilers(struct lap_inspector *inspector);
void lap_find_method(struct lap_inspector *inspector);
void lap_find_distortion(struct lap_inspector *inspector);
void lap_find_gaps(struct lap_inspector *inspector);
void lap_find_drift(struct lap_inspector *inspector);
void lap_find_bottlenecks(struct lap_inspector *inspector);
void lap_find_in_work(struct lap_inspector *inspector);
void lap_find_in_memory(struct lap_inspector *inspector);
void lap_find_hitches(struct lap_inspector *inspector);
void lap_find_in_graphs(struct lap_inspector *inspector);

#endif
