/* Sides and their runs as a file. docs/baselines.md describes the format. */
#ifndef LAP_BASELINE_H
#define LAP_BASELINE_H

#include "base/json.h"
#include "compare/evidence.h"

#define LAP_BASELINE_MARK "gpulap-baseline"

enum {
    LAP_BASELINE_VERSION = 1
};

/* The sides from `first` on, which are one bench's. Write errors are left on the file. */
void lap_write_baseline(FILE *file, const lap_evidence *evidence, size_t first);

/* As members of an open object. */
void lap_json_method(lap_json *json, const lap_method *method);

typedef enum lap_baseline_reading {
    LAP_NOT_A_BASELINE,
    LAP_BAD_BASELINE, /* The cause is in *error. */
    LAP_GOOD_BASELINE
} lap_baseline_reading;

/* Adds its sides. The file must be able to seek. */
lap_baseline_reading lap_read_baseline(lap_evidence *evidence, FILE *file, gpulap_error *error);

#endif
