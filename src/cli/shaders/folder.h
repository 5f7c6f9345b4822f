/* Reads a folder that gpulap shaders wrote, and finds what was edited in it. One thread. */
#ifndef LAP_CLI_SHADERS_FOLDER_H
#define LAP_CLI_SHADERS_FOLDER_H

#include "watch/edits.h"
#include "wording/words.h"

/* A file that differs from the shader that it came from. */
typedef struct lap_edited_file {
    char *path;       /* As messages give it, such as "edit/blur.wgsl". */
    const char *name; /* The end of the path, such as "blur.wgsl". */
    uint64_t original;
    char *content; /* Followed by a NUL. A text has lost its BOM and the CR of each CRLF. */
    size_t size;
    bool is_text;
} lap_edited_file;

typedef struct lap_shader_folder {
    const char *path;
    LAP_ARRAY(lap_edited_file) edited; /* Costliest first. Empty if nothing was edited. */
    bool original_had_errors;          /* The recording that it came from has validation errors. */
} lap_shader_folder;

/* *folder must be zeroed, and keeps the path. Complains on failure. Free it in either case. */
bool lap_read_shader_folder(lap_shader_folder *folder, const char *path);
void lap_shader_folder_free(lap_shader_folder *folder);

#endif
