/* A recording's summary, and the forms that it is printed in. */
#ifndef LAP_REPORT_H
#define LAP_REPORT_H

#include "inspector/inspector.h"

#include <stdio.h>

/* One device of one program. */
typedef struct lap_part_report {
    const char *program;
    const gpulap_summary *summary;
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

/* Its symptom, evidence and next step, one after another. */
typedef struct lap_message_text {
    char text[1280];
} lap_message_text;
lap_message_text lap_finding_message(const gpulap_finding *finding);

static inline bool lap_is_estimate(const gpulap_stats *stats) {
    return stats->p50.low_ns != stats->p50.high_ns || stats->p95.low_ns != stats->p95.high_ns;
}

#endif
