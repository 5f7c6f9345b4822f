/* Finds which tags (shader_tag.h) people need to see: those of pipelines that share their name with
 * another. */
#ifndef LAP_TIMELINE_NAMESAKES_H
#define LAP_TIMELINE_NAMESAKES_H

#include "base/memory.h"
#include "timeline/shader_tag.h"

/* Starts zeroed. Add every row's name, settle it, and then ask. */
typedef struct lap_namesakes {
    LAP_ARRAY(struct lap_namesake) items;
} lap_namesakes;

/* Only names of one `set` are namesakes: a shader before an edit is none of itself after. False
 * when out of memory. */
bool lap_add_namesakes(lap_namesakes *all, const char *name, size_t set,
                       const gpulap_allocator *allocator);
void lap_settle_namesakes(lap_namesakes *all);

/* The name with only the tags that are needed. Different names of one set stay different. */
lap_name_text lap_name_to_show(const lap_namesakes *all, const char *name);

#endif
