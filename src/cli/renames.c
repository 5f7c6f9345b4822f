#include "cli/renames.h"

#include "console/complaints.h"

lap_renames lap_reading_renames;

int lap_take_rename(lap_renames *renames, const char *rule) {
    gpulap_error error;
    return lap_add_rename(renames, rule, &error)
               ? 0
               : lap_complain(LAP_EXIT_USAGE, "%s", error.message);
}

void lap_tell_of_unused_renames(void) {
    for (lap_rename rule = {0}; lap_next_rename(&lap_reading_renames, &rule);)
        if (!rule.was_used)
            lap_complain(0, "--rename '%s' renamed nothing; a pattern must match a whole label",
                         lap_spell_rename(rule).text);
}
