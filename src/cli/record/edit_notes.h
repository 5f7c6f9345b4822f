/* Brings what programs note of their edited shaders to the run's check. */
#ifndef LAP_RECORD_EDIT_NOTES_H
#define LAP_RECORD_EDIT_NOTES_H

#include "cli/shaders/check.h"

/* Reads the folder's notes from *offset on, and moves that past them. */
void lap_hear_edit_notes(lap_edit_check *check, const char *folder, long *offset);

#endif
