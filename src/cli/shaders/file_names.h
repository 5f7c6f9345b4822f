/* What a shader's file is called. */
#ifndef LAP_CLI_SHADERS_FILE_NAMES_H
#define LAP_CLI_SHADERS_FILE_NAMES_H

#include "cli/shaders/costs.h"
#include "cli/shaders/manifest.h"

/* Sets listed->file to a name such as "blur.wgsl" or "Bloom-2.fragment.wgsl". It is safe in a shell
 * and on every file system, and it differs from each name in the two manifests by more than its
 * case or its ending. */
void lap_name_shader_file(lap_listed_shader *listed, const lap_shader_cost *cost,
                          const char *ending, const lap_manifest *taken,
                          const lap_manifest *also_taken);

#endif
