/* What a reader of a summary should know before trusting it. */
#ifndef LAP_FINDINGS_H
#define LAP_FINDINGS_H

#include "inspector/inspector.h"

typedef struct lap_finding {
    const char *id; /* Static, and stable between releases. */
    char message[320];
} lap_finding;

typedef struct lap_findings {
    lap_finding items[24 + LAP_REASON_COUNT];
    size_t count;
    lap_boundary rule;       /* What ended most frames. */
    uint64_t warm_up_frames; /* Timed frames before frame time settled; 0 if it began settled. */
    int64_t settled_p50_ns;  /* Frame time without them, or GPULAP_NO_TIME. */
} lap_findings;

/* The inspector must keep every sample, and have made the summary. */
void lap_find(lap_findings *findings, lap_inspector *inspector, const gpulap_summary *summary,
              bool complete);

/* Three significant digits and a unit. */
typedef struct lap_duration_text {
    char text[32];
} lap_duration_text;
lap_duration_text lap_duration(int64_t ns);

#endif
