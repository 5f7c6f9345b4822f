/* Sides and their runs as a file. docs/reference/baselines.md describes the format. */
#ifndef LAP_COMPARE_BASELINE_H
#define LAP_COMPARE_BASELINE_H

#include "base/json.h"
#include "compare/evidence.h"

#define LAP_BASELINE_MARK "gpulap-baseline"

enum {
    LAP_BASELINE_VERSION = 1
};

/* Adds to an open, indented document the sides from `first` on, which are one bench's. */
void lap_json_baseline(lap_json *json, const lap_evidence *evidence, size_t first);

/* As members of an open object. */
void lap_json_method(lap_json *json, const lap_timing_method *method);

/* Tells a baseline from a recording, which can be far too large to hold whole. Starts zeroed. */
typedef struct lap_baseline_scan {
    bool is_baseline; /* It is an object whose "format" is the mark. */
    size_t matched;   /* Bytes of that member, so far. */
    size_t bytes;
    int depth, deepest;
    bool quoted, escaped;
} lap_baseline_scan;

/* Takes the text in pieces of any size. Returns false once it needs no more of them. */
bool lap_scan_for_baseline(lap_baseline_scan *scan, const char *bytes, size_t length);

/* Whether the baseline is small and shallow enough to be read. If not, *error says why. */
bool lap_baseline_fits(const lap_baseline_scan *scan, gpulap_error *error);

/* Adds the sides of a baseline that fits, or fails with the cause in *error. */
bool lap_read_baseline(lap_evidence *evidence, const char *text, gpulap_error *error);

#endif
