#include "cli/shaders/edit_set.h"

#include "cli/shaders/spirv_build.h"
#include "console/complaints.h"

#include <stdlib.h>
#include <string.h>

/* Takes over the text, which is the file's once it is filled in, or NULL if that is not text. */
static void make_edit(lap_edit_set *set, const lap_edited_file *file, char *text, lap_edit *edit) {
    edit->original = file->listed.id;
    snprintf(edit->name, sizeof edit->name, "%s", file->listed.file);
    edit->is_spirv = lap_is_spirv_file(file->listed.file);
    lap_content code = {text, text ? strlen(text) : 0};
    if (edit->is_spirv) {
        code = lap_build_spirv(file, text, set->folder->path, &set->failure);
        free(text);
    }
    edit->code = code.bytes;
    edit->size = code.size;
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
    bool whole = edits != NULL;
    for (size_t index = 0; whole && index < count && !*set->failure.text; index++) {
        const lap_edited_file *file = &folder->edited.items[index];
        char *text = NULL;
        if (lap_is_text_file(file->listed.file)) {
            text = fill ? fill(user, file->content.bytes) : strdup(file->content.bytes);
            whole = text != NULL;
        }
        if (whole)
            make_edit(set, file, text, &edits[index]);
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
    for (size_t index = 0; set->edits.items && index < set->folder->edited.count; index++)
        free((void *)set->edits.items[index].code);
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
