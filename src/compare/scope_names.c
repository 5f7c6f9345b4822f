#include "compare/evidence.h"
#include "timeline/namesakes.h"

#include <stdlib.h>

bool lap_choose_scope_names(lap_evidence *evidence, gpulap_error *error) {
    lap_scope *scopes = evidence->scopes.items;
    lap_namesakes namesakes = {0};
    bool whole = true;
    for (size_t side = 0; side < evidence->sides.count; side++)
        for (uint32_t scope = 1; whole && scope < evidence->scopes.count; scope++)
            whole = !lap_runs_with_scope(&evidence->sides.items[side], scope) ||
                    lap_add_namesakes(&namesakes, scopes[scope].name, side, &lap_heap);
    lap_settle_namesakes(&namesakes);
    for (uint32_t scope = 1; whole && scope < evidence->scopes.count; scope++)
        scopes[scope].shown = lap_intern(
            &evidence->names, lap_name_to_show(&namesakes, scopes[scope].name).text, SIZE_MAX);
    free(namesakes.items.items);
    return (whole && !lap_lost_names(&evidence->names)) || lap_out_of_memory(error);
}
