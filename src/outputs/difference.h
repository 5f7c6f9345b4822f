/* Compares the bytes of one output with those of its counterpart. */
#ifndef LAP_OUTPUTS_DIFFERENCE_H
#define LAP_OUTPUTS_DIFFERENCE_H

#include "outputs/result.h"
#include "outputs/run.h"

#define LAP_USUAL_TOLERANCE 1e-4

typedef struct lap_output_rules {
    double tolerance; /* Relative. With 0, every bit must be the same. */
    char letter;      /* Of the type that the user gave for values of unknown type; or 0. */
} lap_output_rules;

/* Of two, the later prevails. */
typedef enum lap_likeness {
    LAP_IDENTICAL,
    LAP_CLOSE,
    LAP_CLOSE_IF_FLOATS, /* But the values may be integers. */
    LAP_APART_IN_VALUES
} lap_likeness;

/* The types are those of the old output, and `new_bytes` has its size. Unless the two are
 * identical, it fills in the part of *difference that is about values. */
lap_likeness lap_compare_output(const lap_loaded_output *old, const unsigned char *new_bytes,
                                lap_output_rules rules, lap_output_difference *difference);

#endif
