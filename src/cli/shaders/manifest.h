/* The manifest of a folder of shaders, which ties each file to the shader that it came from.
 * docs/reference/shaders.md describes it. */
#ifndef LAP_CLI_SHADERS_MANIFEST_H
#define LAP_CLI_SHADERS_MANIFEST_H

#include "base/json.h"
#include "timeline/catalog.h"

typedef struct lap_listed_shader {
    char file[128];    /* Its name in the folder. */
    uint64_t id;       /* Of the program's own shader. */
    uint64_t checksum; /* Of the unedited file; 0 if the file began as an edit. */
    char language[16]; /* Its type in the catalog. */
    /* Of the costliest stage that uses it. */
    char stage[32], entry_point[LAP_MAX_NAME_BYTES + 1];
} lap_listed_shader;

/* Starts empty when zeroed, and lies on the heap. */
typedef struct lap_manifest {
    LAP_ARRAY(lap_listed_shader) shaders; /* Costliest first. */
    bool had_errors;                      /* The recording has validation errors. */
} lap_manifest;

/* *manifest must be zeroed. Free it whatever this returns. */
bool lap_parse_manifest(lap_manifest *manifest, const char *text, gpulap_error *error);

/* Adds its members to an open document. */
void lap_json_manifest(lap_json *json, const lap_manifest *manifest);

/* False when out of memory. */
bool lap_list_shader(lap_manifest *manifest, const lap_listed_shader *shader);

/* Each is NULL if it is not listed. */
const lap_listed_shader *lap_listed_file(const lap_manifest *manifest, const char *name);
const lap_listed_shader *lap_listed_id(const lap_manifest *manifest, uint64_t id);

void lap_manifest_free(lap_manifest *manifest);

#endif
