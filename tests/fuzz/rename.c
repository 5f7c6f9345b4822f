/* Any rule is refused with a cause, or gives a label a name that is not empty and is valid UTF-8.
 * The first line is the rule, and the rest the label. */
#include "timeline/renames.h"

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static lap_names names;
    static lap_renames renames;
    const char *text = size ? (const char *)data : "", *line_end = memchr(text, '\n', size);
    size_t length = line_end ? (size_t)(line_end - text) : size;
    char *rule = calloc(length + 1, 1), room[LAP_MAX_NAME_BYTES + 1];
    if (!rule)
        return 0;
    gpulap_error error = {0};
    renames.used = 0;
    if (!lap_add_rename(&renames, memcpy(rule, text, length), &error) && !*error.message)
        abort();
    lap_apply_renames(&names, &renames);
    length += line_end != NULL;
    lap_label name = lap_renamed(&names, (lap_label){text + length, size - length}, room);
    if (name.text == room &&
        (!*room || lap_clean_whole_text(room, strlen(room), NULL) != strlen(room)))
        abort();
    free(rule);
    return 0;
}
