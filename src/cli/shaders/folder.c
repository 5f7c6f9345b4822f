#include "cli/shaders/folder.h"

#include "base/platform.h"
#include "console/complaints.h"
#include "watch/edits.h"

#include <stdlib.h>
#include <string.h>

static const gpulap_allocator heap = {0};

/* Takes the content over. */
static bool add_edit(lap_shader_folder *folder, const lap_listed_shader *listed, const char *path,
                     lap_content content) {
    lap_edited_file *file = LAP_PUSH(&heap, folder->edited);
    if (file)
        *file = (lap_edited_file){.path = strdup(path), .listed = *listed, .content = content};
    else
        free(content.bytes);
    if (!file || !file->path)
        return lap_complain(false, "out of memory");
    if (folder->edited.count > LAP_MAX_EDITS)
        return lap_complain(false, "over %d files in %s are edited", LAP_MAX_EDITS, folder->path);
    if (lap_is_text_file(listed->file)) {
        if (strlen(content.bytes) != content.size ||
            lap_clean_whole_text(content.bytes, content.size, NULL) != content.size)
            return lap_complain(false, "%s is not UTF-8 text; save it in that encoding", path);
        lap_tidy_text(&file->content);
    }
    return lap_read_content(lap_original_path_in(folder->path, listed->id).text, &file->original);
}

/* A file that was deleted leaves its shader as it is. */
static bool read_file(lap_shader_folder *folder, const lap_listed_shader *listed) {
    lap_shader_path path = lap_shader_path_in(folder->path, listed->file);
    lap_content content;
    if (!lap_read_content(path.text, &content))
        return false;
    lap_listed_shader other;
    size_t others = lap_find_other_forms(folder->path, listed, &other);
    bool edited = content.bytes && lap_checksum_of(listed->file, content) != listed->checksum;
    if (edited && others == 0)
        return add_edit(folder, listed, path.text, content);
    free(content.bytes);
    if (others == 0)
        return true;
    path = lap_shader_path_in(folder->path, other.file);
    if (others + edited > 1)
        return lap_complain(false,
                            "%s and another file of that name are both edits of one shader. Keep "
                            "only one of them in the folder.",
                            path.text);
    return lap_read_content(path.text, &content) &&
           (!content.bytes || add_edit(folder, &other, path.text, content));
}

static bool read_files(lap_shader_folder *folder, const lap_manifest *manifest) {
    lap_shader_path stray;
    if (!lap_find_stray_file(folder->path, manifest, &stray))
        return false;
    if (*stray.text)
        return lap_complain(false,
                            "%s is not one of the files that gpulap shaders wrote, so it would "
                            "replace no shader. Save the edit under the original file's name, or "
                            "move this file out of the folder.",
                            stray.text);
    folder->original_had_errors = manifest->had_errors;
    for (size_t index = 0; index < manifest->shaders.count; index++)
        if (!read_file(folder, &manifest->shaders.items[index]))
            return false;
    return true;
}

bool lap_read_shader_folder(lap_shader_folder *folder, const char *path) {
    folder->path = path;
    lap_file_type type = lap_facts_of_path(path).type;
    if (type != LAP_FILE_FOLDER)
        return lap_complain(false, "--shaders needs a folder that gpulap shaders wrote, but %s %s",
                            path, type == LAP_FILE_ABSENT ? "does not exist" : "is a file");
    lap_manifest manifest = {0};
    bool found, read = lap_load_manifest(path, &manifest, &found);
    if (read && !found)
        read =
            lap_complain(false,
                         "%s has no " LAP_MANIFEST_NAME ", which ties its files to the "
                         "program's shaders. Make the folder with " LAP_COMMAND " shaders -o DIR.",
                         path);
    read = read && read_files(folder, &manifest);
    lap_manifest_free(&manifest);
    return read;
}

lap_words lap_name_edits(const lap_shader_folder *folder) {
    size_t count = folder->edited.count;
    return count == 1  ? lap_say("%s", folder->edited.items->path)
           : count > 1 ? lap_say("%s (%zu edits)", folder->path, count)
                       : lap_say("%s (nothing edited)", folder->path);
}

void lap_tell_if_unedited(const lap_shader_folder *folder) {
    if (folder->edited.count == 0)
        lap_complain(0, "nothing in %s has been edited, so every run uses the original shaders",
                     folder->path);
}

void lap_shader_folder_free(lap_shader_folder *folder) {
    for (size_t index = 0; index < folder->edited.count; index++) {
        lap_edited_file *file = &folder->edited.items[index];
        free(file->path);
        free(file->content.bytes);
        free(file->original.bytes);
    }
    lap_free(&heap, folder->edited.items);
}
