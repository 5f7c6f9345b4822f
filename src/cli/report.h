/* A recording's summary, and the forms that it is printed in. */
#ifndef LAP_REPORT_H
#define LAP_REPORT_H

#include "inspector/findings.h"

#include <stdio.h>

/* One device of one program. */
typedef struct lap_part_report {
    const char *program;
    const gpulap_summary *summary;
    lap_findings findings;
    bool complete;
} lap_part_report;

typedef struct lap_report {
    const lap_part_report *parts;
    size_t part_count; /* At least one. */
} lap_report;

/* Write errors are left on the file. */
typedef void (*lap_report_printer)(FILE *file, const lap_report *report);
void lap_print_table(FILE *file, const lap_report *report);
void lap_print_json(FILE *file, const lap_report *report);
void lap_print_csv(FILE *file, const lap_report *report);

/* Reads the recording, "-" being standard input, and prints it or complains. Returns which. */
bool lap_report_on(const char *path, lap_report_printer print, FILE *output);

static inline bool lap_is_estimate(const gpulap_stats *stats) {
    return stats->p50.low_ns != stats->p50.high_ns || stats->p95.low_ns != stats->p95.high_ns;
}

#endif
