/* What a comparison's page says of a pass's shaders, and which source it holds. */
#ifndef LAP_WORDING_SHADER_CHANGES_H
#define LAP_WORDING_SHADER_CHANGES_H

#include "wording/forms.h"

/* The shaders whose source the page holds: only those that it shows a difference between. Starts
 * zeroed, but for the first member. */
typedef struct lap_page_sources {
    bool declined; /* By --no-source. */
    lap_entry_set taken;
    LAP_ARRAY(const lap_entry *) shaders;
} lap_page_sources;

/* Adds `stage_changes` and `shader_remark` to the row of a pass that both sides have. False when
 * out of memory. */
bool lap_json_shader_changes(lap_json *json, const lap_evidence *evidence, const lap_terms *terms,
                             uint32_t scope, lap_page_sources *sources);

/* Adds `shaders` and `holds_source`, and frees the list. */
void lap_json_sources(lap_json *json, lap_page_sources *sources);

#endif
