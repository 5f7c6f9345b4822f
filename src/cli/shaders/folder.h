/* Reads a folder that gpulap shaders wrote, and finds what was edited in it. One thread. */
#ifndef LAP_CLI_SHADERS_FOLDER_H
#define LAP_CLI_SHADERS_FOLDER_H

#include "cli/shaders/files.h"
#include "wording/words.h"

/* A file that differs from the shader that it came from. */
typedef struct lap_edited_file {
    char *path; /* As messages give it, such as "edit/blur.wgsl". */
    lap_listed_shader listed;
    lap_content content;  /* If it is text, it has been tidied. */
    lap_content original; /* The SPIR-V module that it came from, or else NULL bytes. */
} lap_edited_file;

typedef struct lap_shader_folder {
    const char *path;
    LAP_ARRAY(lap_edited_file) edited; /* Costliest first. Empty if nothing was edited. */
    bool original_had_errors;          /* The recording that it came from has validation errors. */
} lap_shader_folder;

/* *folder must be zeroed, and keeps the path. Complains on failure. Free it in either case. */
bool lap_read_shader_folder(lap_shader_folder *folder, const char *path);
void lap_shader_folder_free(lap_shader_folder *folder);

/* Such as "edit/blur.wgsl", "edit/ (2 edits)" or "edit/ (nothing edited)". */
lap_words lap_name_edits(const lap_shader_folder *folder);

/* Prints a notice if nothing in it was edited. */
void lap_tell_if_unedited(const lap_shader_folder *folder);

#endif
