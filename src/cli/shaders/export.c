#include "cli/shaders/export.h"

#include "cli/shaders/file_names.h"
#include "cli/shaders/spirv_export.h"
#include "console/complaints.h"
#include "console/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const gpulap_allocator heap = {0};

typedef struct exporter {
    const char *folder;
    const lap_shader_costs *costs;
    lap_export *done;
    lap_manifest earlier; /* What the folder had. */
    lap_manifest kept;    /* Those of its files that stay. */
    lap_manifest edited;  /* Those of the kept files that are edits. */
    lap_manifest next;
} exporter;

/* A shader that --shaders swapped in goes by the one that it replaced. */
static uint64_t original_id(const lap_entry *shader) {
    return shader->replaces ? shader->replaces : shader->id;
}

static bool is_recorded(const lap_shader_costs *costs, uint64_t id) {
    for (size_t index = 0; index < costs->count; index++)
        if (original_id(costs->items[index].shader) == id)
            return true;
    return false;
}

static bool create_folder(const char *path) {
    if (lap_facts_of_path(path).type == LAP_FILE_FOLDER || lap_create_folder(path))
        return true;
    return lap_complain(false, "cannot make the folder %s: %s", path,
                        errno == EEXIST ? "a file has that name" : strerror(errno));
}

static bool keep_if_wanted(exporter *all, const lap_listed_shader *listed) {
    lap_content content;
    if (!lap_read_content(lap_shader_path_in(all->folder, listed->file).text, &content))
        return false;
    bool edited = (content.bytes && lap_checksum_of(listed->file, content) != listed->checksum) ||
                  lap_find_other_forms(all->folder, listed, &(lap_listed_shader){0}) > 0;
    bool kept = edited || (content.bytes && is_recorded(all->costs, listed->id));
    free(content.bytes);
    return ((!kept || lap_list_shader(&all->kept, listed)) &&
            (!edited || lap_list_shader(&all->edited, listed))) ||
           lap_complain(false, "out of memory");
}

static bool survey_folder(exporter *all) {
    bool found;
    lap_shader_path stray;
    if (lap_facts_of_path(all->folder).type != LAP_FILE_FOLDER)
        return true;
    if (!lap_load_manifest(all->folder, &all->earlier, &found) ||
        !lap_find_stray_file(all->folder, &all->earlier, &stray))
        return false;
    if (*stray.text)
        return lap_complain(false,
                            "%s was not written by gpulap shaders. Move it, or give -o a folder of "
                            "its own.",
                            stray.text);
    for (size_t index = 0; index < all->earlier.shaders.count; index++)
        if (!keep_if_wanted(all, &all->earlier.shaders.items[index]))
            return false;
    return true;
}

/* Takes the file's content over. */
static bool add_file(exporter *all, lap_exported_file file) {
    if (!LAP_RESERVE(&heap, all->done->files, all->done->files.count + 1) ||
        !lap_list_shader(&all->next, &file.listed)) {
        free(file.content.bytes);
        return lap_complain(false, "out of memory");
    }
    all->done->files.items[all->done->files.count++] = file;
    return true;
}

static lap_content copy_of_source(const lap_entry *shader) {
    return (lap_content){strdup(shader->code), strlen(shader->code)};
}

/* Returns the ending of the shader's file, or NULL if it has nothing that can be edited. */
static const char *content_of(exporter *all, lap_exported_file *file) {
    const lap_entry *shader = file->cost->shader;
    if (*lap_spirv_hex_of(shader))
        return lap_export_spirv(shader, &file->listed, &file->content, &all->done->note);
    if (!*shader->code || strcmp(shader->type, "wgsl") != 0)
        return NULL;
    file->content = copy_of_source(shader);
    return ".wgsl";
}

static bool plan_new_file(exporter *all, const lap_shader_cost *cost) {
    const lap_entry *shader = cost->shader;
    lap_exported_file file = {.cost = cost, .edited = shader->replaces != 0};
    lap_listed_shader *listed = &file.listed;
    snprintf(listed->language, sizeof listed->language, "%s", shader->type);
    snprintf(listed->stage, sizeof listed->stage, "%s", cost->stage->type);
    snprintf(listed->entry_point, sizeof listed->entry_point, "%s", cost->stage->name);
    const char *ending = content_of(all, &file);
    all->done->left_out += !ending;
    if (!ending)
        return true;
    if (!file.content.bytes)
        return lap_complain(false, "out of memory");
    const lap_listed_shader *earlier = lap_listed_id(&all->earlier, original_id(shader));
    listed->id = original_id(shader);
    listed->checksum = !file.edited ? lap_checksum_of(ending, file.content)
                       : earlier    ? earlier->checksum
                                    : 0;
    lap_name_shader_file(listed, cost, ending, &all->kept, &all->next);
    return add_file(all, file);
}

static bool plan_kept_file(exporter *all, const lap_listed_shader *listed,
                           const lap_shader_cost *cost) {
    bool edited = lap_listed_id(&all->edited, listed->id) != NULL;
    return add_file(all, (lap_exported_file){.listed = *listed, .cost = cost, .edited = edited});
}

static bool plan_files(exporter *all) {
    for (size_t index = 0; index < all->costs->count; index++) {
        const lap_shader_cost *cost = &all->costs->items[index];
        const lap_listed_shader *kept = lap_listed_id(&all->kept, original_id(cost->shader));
        if (!lap_listed_id(&all->next, original_id(cost->shader)) &&
            !(kept ? plan_kept_file(all, kept, cost) : plan_new_file(all, cost)))
            return false;
    }
    if (all->next.shaders.count == 0)
        return lap_complain(false, "the recording has no shader source that can be edited. If it "
                                   "was made with --no-source, record again without that.");
    for (size_t index = 0; index < all->kept.shaders.count; index++) {
        const lap_listed_shader *kept = &all->kept.shaders.items[index];
        if (!lap_listed_id(&all->next, kept->id) && !plan_kept_file(all, kept, NULL))
            return false;
    }
    return true;
}

static void remove_stale_files(exporter *all) {
    for (size_t index = 0; index < all->earlier.shaders.count; index++) {
        const lap_listed_shader *listed = &all->earlier.shaders.items[index];
        if (lap_listed_id(&all->next, listed->id))
            continue;
        lap_shader_path path = lap_shader_path_in(all->folder, listed->file);
        all->done->removed += lap_facts_of_path(path.text).type != LAP_FILE_ABSENT;
        lap_remove_file(path.text);
        lap_remove_file(lap_original_path_in(all->folder, listed->id).text);
    }
}

/* In one step, since without it the edits are tied to nothing. */
static bool write_manifest(const exporter *all) {
    lap_shader_path path = lap_shader_path_in(all->folder, LAP_MANIFEST_NAME);
    lap_shader_path draft = lap_shader_path_in(all->folder, "." LAP_MANIFEST_NAME ".partial");
    lap_remove_file(draft.text);
    FILE *file = lap_open_file(draft.text, LAP_CREATE_NEW);
    if (file) {
        lap_json *json = lap_json_begin(file);
        lap_json_manifest(json, &all->next);
        lap_json_end(json);
    }
    bool written = file && lap_sync_file(file) && !ferror(file);
    if (file && fclose(file) == 0 && written && lap_move_file(draft.text, path.text))
        return true;
    lap_complain(0, "cannot write %s: %s", path.text, strerror(errno));
    lap_remove_file(draft.text);
    return false;
}

static bool keep_original(const char *folder, const lap_entry *shader) {
    lap_shader_path path = lap_original_path_in(folder, shader->id);
    bool is_spirv = *lap_spirv_hex_of(shader);
    if (shader->replaces || !(is_spirv || *shader->code) ||
        lap_facts_of_path(path.text).type != LAP_FILE_ABSENT)
        return true;
    lap_content module = is_spirv ? lap_module_of(shader) : copy_of_source(shader);
    bool kept = (module.bytes || lap_complain(false, "out of memory")) &&
                create_folder(lap_shader_path_in(folder, LAP_ORIGINALS_NAME).text) &&
                lap_create_content(path.text, module);
    free(module.bytes);
    return kept;
}

static bool write_file(const char *folder, const lap_exported_file *file) {
    if (file->cost && !keep_original(folder, file->cost->shader))
        return false;
    return !file->content.bytes ||
           lap_create_content(lap_shader_path_in(folder, file->listed.file).text, file->content);
}

/* In this order a failure leaves no file that the manifest lacks, or ties to the wrong shader. */
static bool write_files(exporter *all) {
    if (!create_folder(all->folder))
        return false;
    remove_stale_files(all);
    bool written = write_manifest(all);
    for (size_t index = 0; written && index < all->done->files.count; index++)
        written = write_file(all->folder, &all->done->files.items[index]);
    return written;
}

bool lap_export_shaders(lap_export *done, const char *folder, const lap_shader_costs *costs,
                        bool had_errors) {
    exporter all = {.folder = folder, .costs = costs, .done = done, .next.had_errors = had_errors};
    bool exported = survey_folder(&all) && plan_files(&all) && write_files(&all);
    lap_manifest_free(&all.earlier);
    lap_manifest_free(&all.kept);
    lap_manifest_free(&all.edited);
    lap_manifest_free(&all.next);
    return exported;
}

void lap_export_free(lap_export *done) {
    for (size_t index = 0; index < done->files.count; index++)
        free(done->files.items[index].content.bytes);
    lap_free(&heap, done->files.items);
}
