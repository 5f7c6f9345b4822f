/* The option --rename, which several commands take. */
#ifndef LAP_CLI_RENAMES_H
#define LAP_CLI_RENAMES_H

#include "timeline/renames.h"

/* Those for every recording and baseline that the command reads. gpulap record has its own, which
 * it applies as it writes. */
extern lap_renames lap_reading_renames;

/* Returns 0, or complains and returns the exit status. */
int lap_take_rename(lap_renames *renames, const char *rule);

/* Once everything is read. Not for a command whose programs apply the rules too, unseen. */
void lap_tell_of_unused_renames(void);

#endif
