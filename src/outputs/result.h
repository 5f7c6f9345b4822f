/* What a check of one command's outputs against another's has found. */
#ifndef LAP_OUTPUTS_RESULT_H
#define LAP_OUTPUTS_RESULT_H

typedef enum lap_output_verdict {
    LAP_OUTPUTS_NOT_ASKED, /* As for the command that the others are checked against. */
    LAP_OUTPUTS_SAME,
    LAP_OUTPUTS_UNCHECKED,
    LAP_OUTPUTS_DIFFERENT
} lap_output_verdict;

typedef struct lap_output_result {
    lap_output_verdict verdict;
} lap_output_result;

#endif
