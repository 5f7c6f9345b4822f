#include "cli/shaders/files.h"

#include "base/hash.h"
#include "console/complaints.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_BYTES = 64 << 20
};

lap_shader_path lap_shader_path_in(const char *folder, const char *name) {
    lap_shader_path path;
    size_t length = strlen(folder);
    bool has_slash = length > 0 && folder[length - 1] == '/';
    snprintf(path.text, sizeof path.text, "%s%s%s", folder, has_slash ? "" : "/", name);
    return path;
}

lap_shader_path lap_original_path_in(const char *folder, uint64_t id) {
    return lap_shader_path_in(lap_shader_path_in(folder, LAP_ORIGINALS_NAME).text,
                              lap_spell_id(id).text);
}

bool lap_read_content(const char *path, lap_content *content) {
    *content = (lap_content){0};
    lap_file_facts facts = lap_facts_of_path(path);
    if (facts.type != LAP_FILE_ABSENT && facts.type != LAP_FILE_REGULAR)
        return lap_complain(false, "cannot read %s: it is not a regular file", path);
    if (facts.size > MAX_FILE_BYTES)
        return lap_complain(false, "cannot read %s: it is over %d MiB", path, MAX_FILE_BYTES >> 20);
    FILE *file = lap_open_file(path, LAP_OPEN_TO_READ);
    if (!file)
        return errno == ENOENT || lap_complain(false, "cannot read %s: %s", path, strerror(errno));
    char *bytes = calloc((size_t)facts.size + 1, 1);
    size_t size = bytes ? fread(bytes, 1, (size_t)facts.size, file) : 0;
    int failure = !bytes ? ENOMEM : ferror(file) ? errno : 0;
    fclose(file);
    if (failure) {
        free(bytes);
        return lap_complain(false, "cannot read %s: %s", path, strerror(failure));
    }
    *content = (lap_content){bytes, size};
    return true;
}

bool lap_create_content(const char *path, lap_content content) {
    FILE *file = lap_open_file(path, LAP_CREATE_NEW);
    bool written = file && fwrite(content.bytes, 1, content.size, file) == content.size;
    if (file && fclose(file) == 0 && written)
        return true;
    lap_complain(0, "cannot write %s: %s", path, strerror(errno));
    if (file)
        lap_remove_file(path);
    return false;
}

bool lap_is_text_file(const char *name) {
    const char *ending = strrchr(name, '.');
    return !ending || strcasecmp(ending, ".spv") != 0;
}

static const char *const spirv_endings[] = {".spv",  ".spvasm", ".glsl", ".comp", ".vert",
                                            ".frag", ".geom",   ".tesc", ".tese"};

static const char *ending_among(const char *name, const char *const *endings, size_t count) {
    const char *ending = strrchr(name, '.');
    for (size_t index = 0; ending && index < count; index++)
        if (strcasecmp(ending, endings[index]) == 0)
            return ending;
    return NULL;
}

bool lap_is_spirv_file(const char *name) {
    return ending_among(name, spirv_endings, LAP_COUNT(spirv_endings)) != NULL;
}

const char *lap_shader_ending_of(const char *name) {
    static const char *const others[] = {".wgsl", ".hlsl", ".slang"};
    return lap_is_spirv_file(name) ? strrchr(name, '.')
                                   : ending_among(name, others, LAP_COUNT(others));
}

static size_t bom_bytes(lap_content text) {
    return strncmp(text.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

static bool begins_crlf(const char *at) {
    return at[0] == '\r' && at[1] == '\n';
}

void lap_tidy_text(lap_content *text) {
    size_t kept = 0;
    for (size_t at = bom_bytes(*text); at < text->size; at++)
        if (!begins_crlf(text->bytes + at))
            text->bytes[kept++] = text->bytes[at];
    text->bytes[text->size = kept] = '\0';
}

uint64_t lap_checksum_of(const char *name, lap_content content) {
    if (!lap_is_text_file(name))
        return lap_hash_bytes(content.bytes, content.size);
    while (content.size > 0 && isspace((unsigned char)content.bytes[content.size - 1]))
        content.size--;
    uint64_t hash = LAP_EMPTY_HASH;
    for (size_t at = bom_bytes(content); at < content.size; at++)
        if (!begins_crlf(content.bytes + at))
            hash = lap_hash_more(hash, content.bytes + at, 1);
    return hash;
}

bool lap_load_manifest(const char *folder, lap_manifest *manifest, bool *found) {
    lap_shader_path path = lap_shader_path_in(folder, LAP_MANIFEST_NAME);
    lap_content text;
    bool readable = lap_read_content(path.text, &text);
    *found = text.bytes != NULL;
    if (!*found)
        return readable;
    gpulap_error error;
    bool parsed = lap_parse_manifest(manifest, text.bytes + bom_bytes(text), &error);
    free(text.bytes);
    return parsed || lap_complain(false, "cannot read %s: %s", path.text, error.message);
}

bool lap_ending_names_stage(const char *ending) {
    static const char *const endings[] = {".vert", ".frag", ".geom", ".tesc", ".tese"};
    return ending_among(ending, endings, LAP_COUNT(endings)) != NULL;
}

size_t lap_shared_name_length(const char *file) {
    const char *ending = strrchr(file, '.');
    return !ending || lap_ending_names_stage(ending) ? strlen(file) : (size_t)(ending - file);
}

/* False if the shader is not SPIR-V, or the nth form is its own. Beside blur.comp, blur.frag is
 * another shader's file. */
static bool name_form(const lap_listed_shader *listed, size_t nth, lap_listed_shader *form) {
    if (!lap_is_spirv_file(listed->file) ||
        (lap_ending_names_stage(spirv_endings[nth]) && strcmp(listed->stage, "compute") == 0))
        return false;
    *form = *listed;
    char *ending = form->file + lap_shared_name_length(form->file);
    size_t room = sizeof form->file - (size_t)(ending - form->file);
    return (size_t)snprintf(ending, room, "%s", spirv_endings[nth]) < room &&
           strcmp(form->file, listed->file) != 0;
}

size_t lap_find_other_forms(const char *folder, const lap_listed_shader *listed,
                            lap_listed_shader *first) {
    size_t count = 0;
    lap_listed_shader form;
    for (size_t nth = 0; nth < LAP_COUNT(spirv_endings); nth++)
        if (name_form(listed, nth, &form) &&
            lap_facts_of_path(lap_shader_path_in(folder, form.file).text).type != LAP_FILE_ABSENT &&
            count++ == 0)
            *first = form;
    return count;
}

static bool is_other_form(const lap_manifest *manifest, const char *name) {
    lap_listed_shader form;
    for (size_t index = 0; index < manifest->shaders.count; index++)
        for (size_t nth = 0; nth < LAP_COUNT(spirv_endings); nth++)
            if (name_form(&manifest->shaders.items[index], nth, &form) &&
                strcmp(form.file, name) == 0)
                return true;
    return false;
}

/* A backup such as blur.wgsl~ or blur.wgsl.orig has lost a shader's ending. */
bool lap_find_stray_file(const char *folder, const lap_manifest *manifest, lap_shader_path *stray) {
    *stray->text = '\0';
    DIR *listing = opendir(folder);
    if (!listing)
        return lap_complain(false, "cannot read %s: %s", folder, strerror(errno));
    for (const struct dirent *entry; !*stray->text && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (*name != '.' && lap_shader_ending_of(name) && !lap_listed_file(manifest, name) &&
            !is_other_form(manifest, name))
            *stray = lap_shader_path_in(folder, name);
    }
    closedir(listing);
    return true;
}
