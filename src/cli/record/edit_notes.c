#include "cli/record/edit_notes.h"

#include "channel/settings.h"
#include "cli/record/paths.h"

#include <stdio.h>
#include <stdlib.h>

void lap_hear_edit_notes(lap_edit_check *check, const char *folder, long *offset) {
    FILE *file = check->set ? fopen(lap_path_in(folder, LAP_NOTES_FILE).text, "rb") : NULL;
    if (!file)
        return;
    char *note = NULL;
    size_t size = 0;
    ssize_t length;
    /* A note without its NUL is still being written. */
    for (bool placed = fseek(file, *offset, SEEK_SET) == 0;
         placed && (length = getdelim(&note, &size, '\0', file)) > 0 && !note[length - 1];
         *offset += length)
        if (*note == LAP_NOTE_EDIT)
            lap_hear_edit_report(check, note + 1);
    free(note);
    fclose(file);
}
