/* Pairs a row with its former self: one of the same kind, label and group, whatever became of the
 * shader's tag, the grid or the size in its name. docs/reference/compare.md gives the rules. */
#ifndef LAP_COMPARE_LINEAGE_H
#define LAP_COMPARE_LINEAGE_H

#include "compare/evidence.h"

/* Why a new row has no former self, though the old side may have run it. */
typedef enum lap_unpaired {
    LAP_NOT_UNPAIRED,
    LAP_ONE_OF_SEVERAL, /* Which old row it was would be a guess. */
    LAP_HAS_COUNTER     /* The old side has a row for each value of the counter in its label. */
} lap_unpaired;

/* What became of one scope between two sides. A name can pass from one row to another, so what
 * each side has under it is followed apart. */
typedef struct lap_lineage {
    bool current;    /* The new side's is listed. */
    uint32_t former; /* The old side's scope that it is compared with, or LAP_NO_SCOPE. */
    lap_unpaired unpaired;
    bool removed; /* The old side's is listed as that. */
} lap_lineage;

/* One for each scope, for the caller to free. The old side may be NULL. NULL when out of memory. */
lap_lineage *lap_trace_lineages(const lap_evidence *evidence, const lap_side *before,
                                const lap_side *after);

#endif
