/* What a check of outputs has found, in words and as JSON. */
#ifndef LAP_WORDING_OUTPUT_WORDS_H
#define LAP_WORDING_OUTPUT_WORDS_H

#include "wording/words.h"

/* Each of these is NULL or empty if no check was asked for. */

/* To go beside a verdict: "the output differs". */
const char *lap_outputs_clause(const lap_output_result *result);
/* A clause that says why they are unchecked. It is also empty if they are not. */
lap_words lap_unchecked_reason(const lap_output_result *result);
/* Whole sentences, which leave the differences to the next function. */
lap_words lap_outputs_summary(const lap_output_result *result);

/* Whole sentences: which output differs, by how much, and where. */
lap_words lap_difference_text(const lap_output_result *result, size_t index);

/* Adds the members "outputs" and "output_check" to an open object. */
void lap_json_outputs(lap_json *json, const lap_output_result *result);

#endif
