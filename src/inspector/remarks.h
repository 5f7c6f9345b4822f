/* What a graph has to say between its encodings' times: a refused alias, a stale read, or a refusal
 * that no gpulap_error received. Each travels as a CPU scope whose name is the evidence, so that no
 * sampling leaves it out. */
#ifndef LAP_INSPECTOR_REMARKS_H
#define LAP_INSPECTOR_REMARKS_H

#include "base/names.h"
#include "inspector/findings.h"

#include <gpulap/inspector.h>
#include <string.h>

enum {
    LAP_KEPT_REMARKS = 6,
    LAP_KEPT_REFUSALS = 8
};

typedef struct lap_remark {
    gpulap_activity activity;
    const char *text; /* Interned. */
    uint64_t count, latest_frame;
} lap_remark;

/* Starts empty when zeroed. */
typedef struct lap_remarks {
    lap_remark items[LAP_KEPT_REMARKS]; /* When these are full, a new one replaces the stalest. */
    size_t count;
    /* The first ones stay, since later ones often follow from them. The last says that there are
     * more. Interned. */
    const char *refusals[LAP_KEPT_REFUSALS + 1];
    size_t refusal_count;
} lap_remarks;

void lap_add_remark(lap_remarks *remarks, gpulap_activity activity, const char *text,
                    uint64_t frame);

/* Whether lap_add_remark would keep this refusal. */
bool lap_is_new_refusal(const lap_remarks *remarks, const char *refusal);

/* Leaves out stale reads from before this frame. */
void lap_find_remarks(const lap_remarks *remarks, lap_findings *findings, uint64_t first_frame);

/* The evidence of a refusal that no gpulap_error received. */
typedef struct lap_refusal {
    char text[LAP_MAX_NAME_BYTES + 1];
} lap_refusal;

/* `call` is the public function's name. The graph's id may be NULL. */
lap_refusal lap_describe_refusal(const char *call, const char *graph, const gpulap_error *error);

#endif
