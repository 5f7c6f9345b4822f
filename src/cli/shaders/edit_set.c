#include "cli/shaders/edit_set.h"

#include "console/complaints.h"

#include <stdlib.h>
#include <string.h>

/* The text is the file's once it is filled in. False when out of memory. */
static bool make_edit(lap_edit_set *set, const lap_edited_file *file, const char *text,
                      lap_edit *edit) {
    edit->original = file->listed.id;
    snprintf(edit->name, sizeof edit->name, "%s", file->listed.file);
    if (!text || strcmp(file->listed.language, "wgsl") != 0) {
        set->failure = lap_say("%s: only WGSL can be swapped in", file->path);
        return true;
    }
    edit->code = strdup(text);
    edit->size = strlen(text);
    return edit->code != NULL;
}

lap_edit_set *lap_make_edit_set(const lap_shader_folder *folder, lap_text_filler *fill,
                                const void *user) {
    size_t count = folder->edited.count;
    lap_edit_set *set = calloc(1, sizeof *set);
    if (!set)
        return NULL;
    lap_edit *edits = calloc(count + 1, sizeof *edits);
    set->folder = folder;
    set->edits.items = edits;
    set->texts = (char **)calloc(count + 1, sizeof *set->texts);
    bool whole = edits && set->texts;
    for (size_t index = 0; whole && index < count && !*set->failure.text; index++) {
        const lap_edited_file *file = &folder->edited.items[index];
        if (lap_is_text_file(file->listed.file)) {
            const char *text = file->content.bytes;
            set->texts[index] = fill ? fill(user, text) : strdup(text);
            whole = set->texts[index] != NULL;
        }
        whole = whole && make_edit(set, file, set->texts[index], &edits[index]);
    }
    set->edits.count = *set->failure.text ? 0 : count;
    if (whole)
        return set;
    lap_edit_set_free(set);
    return NULL;
}

void lap_edit_set_free(lap_edit_set *set) {
    if (!set)
        return;
    for (size_t index = 0; set->texts && set->edits.items && index < set->folder->edited.count;
         index++) {
        free(set->texts[index]);
        free((void *)set->edits.items[index].code);
    }
    free((void *)set->texts);
    free((void *)set->edits.items);
    free(set);
}

const lap_edit_set *lap_load_edits(const char *path) {
    static lap_shader_folder folder;
    static lap_edit_set *set;
    if (!lap_read_shader_folder(&folder, path))
        return NULL;
    lap_tell_if_unedited(&folder);
    set = lap_make_edit_set(&folder, NULL, NULL);
    if (set && !*set->failure.text)
        return set;
    lap_complain(0, "%s", set ? set->failure.text : "out of memory");
    return NULL;
}
