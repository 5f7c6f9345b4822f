/* What the doctor makes of its measurements. */
#ifndef LAP_DOCTOR_OPINION_H
#define LAP_DOCTOR_OPINION_H

#include "doctor/checks.h"

#include <stdio.h>

typedef enum lap_grade {
    LAP_GOOD,
    LAP_UNCHECKED,
    LAP_CAUTION,
    LAP_BAD
} lap_grade;

typedef struct lap_check {
    const char *id, *title;
    lap_grade grade;
    char message[400];
} lap_check;

typedef struct lap_opinion {
    lap_check checks[12];
    size_t count;
    gpulap_detail detail;
    const char *why;      /* That detail. */
    const char *summary;  /* How far to trust times taken now. */
    bool keeps_bandwidth; /* It is fit to set kernels against. */
} lap_opinion;

void lap_form_opinion(lap_opinion *opinion, const lap_examination *found);

void lap_print_opinion(FILE *file, const lap_examination *found, const lap_opinion *opinion);
void lap_print_opinion_json(FILE *file, const lap_examination *found, const lap_opinion *opinion);

#endif
