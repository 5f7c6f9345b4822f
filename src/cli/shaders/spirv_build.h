/* Makes SPIR-V of an edited file, which may be GLSL, assembly or a module. Each call runs tools,
 * and blocks. */
#ifndef LAP_CLI_SHADERS_SPIRV_BUILD_H
#define LAP_CLI_SHADERS_SPIRV_BUILD_H

#include "cli/shaders/folder.h"
#include "cli/shaders/tools.h"

/* A comment that has this, and then a digit, sets the version of SPIR-V that a text is built as.
 * spirv-dis writes one. */
#define LAP_VERSION_LEAD " Version: 1."

/* The 3 of SPIR-V 1.3. It is 0 for bytes that are no module. */
unsigned lap_spirv_minor_version(lap_content module);

/* The ending of a GLSL file for a stage such as "vertex". */
const char *lap_glsl_ending_of(const char *stage);

/* The listed stage and entry point are the shader's. Includes are sought in the folder, if that is
 * not NULL. The caller frees the module. */
lap_tool_outcome lap_compile_glsl(lap_content text, const lap_listed_shader *listed,
                                  unsigned minor_version, const char *folder, lap_content *module,
                                  lap_words *message);

/* The text is the file's once it is filled in, or NULL for a module. Returns a valid module for the
 * caller to free, or NULL bytes and the failure, which starts with the file's path. */
lap_content lap_build_spirv(const lap_edited_file *file, const char *text, const char *folder,
                            lap_words *failure);

#endif
