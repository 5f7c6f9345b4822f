#include "watch/edits.h"

#include "timeline/catalog.h"

#include <stdio.h>
#include <string.h>

const lap_edit *lap_find_edit(lap_edits edits, uint64_t original) {
    for (size_t index = 0; index < edits.count; index++)
        if (edits.items[index].original == original)
            return &edits.items[index];
    return NULL;
}

lap_edit_report lap_write_edit_report(const lap_edit *edit, lap_edit_fate fate,
                                      const char *message) {
    lap_edit_report report;
    snprintf(report.text, sizeof report.text, "%c%s%s", fate, lap_spell_id(edit->original).text,
             message ? message : "");
    return report;
}

const char *lap_read_edit_report(const char *text, uint64_t *original, lap_edit_fate *fate) {
    *fate = (lap_edit_fate)*text;
    bool known = *fate == LAP_EDIT_SWAPPED || *fate == LAP_EDIT_REJECTED ||
                 *fate == LAP_EDIT_MISFIT || *fate == LAP_EDIT_SUSPECTED;
    return known ? lap_read_id(text + 1, original) : NULL;
}
