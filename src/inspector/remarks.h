/* What a graph has to say between its encodings' times: a refused alias, or a stale read. Each
 * travels as a CPU scope whose name is the evidence, so that no sampling leaves it out. */
#ifndef LAP_REMARKS_H
#define LAP_REMARKS_H

#include "inspector/findings.h"

enum {
    LAP_KEPT_REMARKS = 6
};

typedef struct lap_remark {
    gpulap_activity activity;
    const char *text; /* Interned. */
    uint64_t count, latest_frame;
} lap_remark;

/* Starts empty when zeroed. When it is full, a new one replaces the stalest. */
typedef struct lap_remarks {
    lap_remark items[LAP_KEPT_REMARKS];
    size_t count;
} lap_remarks;

void lap_add_remark(lap_remarks *remarks, gpulap_activity activity, const char *text,
                    uint64_t frame);

/* Leaves out stale reads from before this frame. */
void lap_find_remarks(const lap_remarks *remarks, lap_findings *findings, uint64_t first_frame);

#endif
