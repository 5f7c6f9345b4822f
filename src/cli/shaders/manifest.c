#include "cli/shaders/manifest.h"

#include "base/error.h"

#include <string.h>
#include <yajl/yajl_tree.h>

enum {
    /* Far more shaders than a program has. It also bounds how deeply YAJL recurses. */
    MAX_BRACKETS = 20000
};

static const gpulap_allocator heap = {0};

bool lap_list_shader(lap_manifest *manifest, const lap_listed_shader *shader) {
    lap_listed_shader *added = LAP_PUSH(&heap, manifest->shaders);
    if (added)
        *added = *shader;
    return added != NULL;
}

const lap_listed_shader *lap_listed_file(const lap_manifest *manifest, const char *name) {
    for (size_t index = 0; index < manifest->shaders.count; index++)
        if (strcmp(manifest->shaders.items[index].file, name) == 0)
            return &manifest->shaders.items[index];
    return NULL;
}

const lap_listed_shader *lap_listed_id(const lap_manifest *manifest, uint64_t id) {
    for (size_t index = 0; index < manifest->shaders.count; index++)
        if (manifest->shaders.items[index].id == id)
            return &manifest->shaders.items[index];
    return NULL;
}

void lap_manifest_free(lap_manifest *manifest) {
    lap_free(&heap, manifest->shaders.items);
}

static yajl_val member(yajl_val object, const char *key, yajl_type type) {
    return yajl_tree_get(object, (const char *[]){key, NULL}, type);
}

static bool read_text(yajl_val object, const char *key, char *text, size_t size) {
    yajl_val value = member(object, key, yajl_t_string);
    return value && (size_t)snprintf(text, size, "%s", value->u.string) < size;
}

static bool read_id(yajl_val object, const char *key, uint64_t *id) {
    lap_spelt_id spelt;
    return read_text(object, key, spelt.text, sizeof spelt.text) && lap_read_id(spelt.text, id);
}

/* Returns the member that is wrong, or NULL. A file must lie in the folder itself. */
static const char *read_shader(const lap_manifest *manifest, yajl_val from, lap_listed_shader *to) {
    if (!read_text(from, "file", to->file, sizeof to->file) || !*to->file || *to->file == '.' ||
        strpbrk(to->file, "/\\") || lap_listed_file(manifest, to->file))
        return "file";
    if (!read_id(from, "id", &to->id) || lap_listed_id(manifest, to->id))
        return "id";
    if (!read_id(from, "checksum", &to->checksum))
        return "checksum";
    if (!read_text(from, "language", to->language, sizeof to->language))
        return "language";
    if (!read_text(from, "stage", to->stage, sizeof to->stage))
        return "stage";
    return read_text(from, "entry_point", to->entry_point, sizeof to->entry_point) ? NULL
                                                                                   : "entry_point";
}

static bool read_document(lap_manifest *manifest, yajl_val root, gpulap_error *error) {
    yajl_val shaders = member(root, "shaders", yajl_t_array);
    if (!shaders)
        return lap_fail(error, GPULAP_ERROR_FILE, "it has no list of shaders");
    manifest->had_errors = member(root, "had_errors", yajl_t_true) != NULL;
    for (size_t index = 0; index < shaders->u.array.len; index++) {
        lap_listed_shader shader = {0};
        const char *wrong = read_shader(manifest, shaders->u.array.values[index], &shader);
        if (wrong)
            return lap_fail(error, GPULAP_ERROR_FILE,
                            "the \"%s\" of shader %zu is missing, invalid or repeated", wrong,
                            index + 1);
        if (!lap_list_shader(manifest, &shader))
            return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    }
    return true;
}

bool lap_parse_manifest(lap_manifest *manifest, const char *text, gpulap_error *error) {
    size_t brackets = 0;
    for (const char *at = text; *at; at++)
        brackets += *at == '{' || *at == '[';
    if (brackets > MAX_BRACKETS)
        return lap_fail(error, GPULAP_ERROR_LIMIT, "it lists over %d things", MAX_BRACKETS);
    char cause[256] = "";
    yajl_val root = yajl_tree_parse(text, cause, sizeof cause);
    if (!root)
        return lap_fail(error, GPULAP_ERROR_FILE, "its JSON is damaged (%.*s)",
                        (int)strcspn(cause, "\n"), cause);
    bool read = read_document(manifest, root, error);
    yajl_tree_free(root);
    return read;
}

void lap_json_manifest(lap_json *json, const lap_manifest *manifest) {
    lap_json_flag(json, "had_errors", manifest->had_errors);
    lap_json_open_list(json, "shaders");
    for (size_t index = 0; index < manifest->shaders.count; index++) {
        const lap_listed_shader *shader = &manifest->shaders.items[index];
        lap_json_open_object(json, NULL);
        lap_json_text(json, "file", shader->file);
        lap_json_text(json, "id", lap_spell_id(shader->id).text);
        lap_json_text(json, "checksum", lap_spell_id(shader->checksum).text);
        lap_json_text(json, "language", shader->language);
        lap_json_text(json, "stage", shader->stage);
        lap_json_text(json, "entry_point", shader->entry_point);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}
