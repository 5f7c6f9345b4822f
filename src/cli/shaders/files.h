/* The files in a folder of shaders. Each call may block on the disk, and complains if it fails. */
#ifndef LAP_CLI_SHADERS_FILES_H
#define LAP_CLI_SHADERS_FILES_H

#include "base/files.h"
#include "cli/shaders/manifest.h"

#define LAP_MANIFEST_NAME "gpulap-shaders.json"

typedef struct lap_shader_path {
    char text[LAP_PATH_BYTES + 300];
} lap_shader_path;

lap_shader_path lap_shader_path_in(const char *folder, const char *name);

/* The untouched copy of a shader. A SPIR-V edit is checked against it, and a page finds a three.js
 * shader by it when the names in the code have changed. */
#define LAP_ORIGINALS_NAME ".originals"
lap_shader_path lap_original_path_in(const char *folder, uint64_t id);

/* On the heap, for the caller to free. A NUL follows the bytes. */
typedef struct lap_content {
    char *bytes;
    size_t size;
} lap_content;

/* The bytes are NULL if there is no such file, which is no failure. */
bool lap_read_content(const char *path, lap_content *content);

/* Fails if the file exists, and leaves no part of one. */
bool lap_create_content(const char *path, lap_content content);

/* Whether a file of this name holds text. */
bool lap_is_text_file(const char *name);

/* Whether a file of this name is built into SPIR-V. */
bool lap_is_spirv_file(const char *name);

/* Where the name's ending begins, if that is the ending of a shader's file; else NULL. */
const char *lap_shader_ending_of(const char *name);

/* Takes a BOM, and the CR of each CRLF, out of a text. */
void lap_tidy_text(lap_content *text);

/* What the manifest holds for an unedited file. It is the same for a text that differs only in its
 * BOM, in its line endings, or in blanks at its very end, all of which editors change unasked. */
uint64_t lap_checksum_of(const char *name, lap_content content);

/* *manifest must be zeroed, and stays so if the folder has none: *found says which. Free it in any
 * case. */
bool lap_load_manifest(const char *folder, lap_manifest *manifest, bool *found);

/* A SPIR-V shader may be replaced in another form than it was written in, as by a blur.spv beside
 * blur.spvasm. Returns how many such files there are, and describes the first. It does not fail. */
size_t lap_find_other_forms(const char *folder, const lap_listed_shader *listed,
                            lap_listed_shader *first);

/* Gives the path of a shader's file that the manifest does not list, or an empty one. Hidden files
 * and editors' backups are passed over. */
bool lap_find_stray_file(const char *folder, const lap_manifest *manifest, lap_shader_path *stray);

/* Whether the ending is GLSL's for a graphics stage, such as ".frag". */
bool lap_ending_names_stage(const char *ending);
/* How much of a file's name its other forms share: "blur" of blur.comp, and all of shade.frag. */
size_t lap_shared_name_length(const char *file);

#endif
