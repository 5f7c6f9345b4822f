/* Puts a recorded SPIR-V module in a form that can be edited. */
#ifndef LAP_CLI_SHADERS_SPIRV_EXPORT_H
#define LAP_CLI_SHADERS_SPIRV_EXPORT_H

#include "cli/shaders/files.h"
#include "wording/words.h"

/* For the caller to free. The bytes are NULL if the shader has no module, or when out of memory. */
lap_content lap_module_of(const lap_entry *shader);

/* Gives GLSL if the module's source compiles to that very module; or else assembly; or else the
 * module itself. Returns the file's ending. Where a better form was missed, it sets *note to a
 * sentence that says why. It runs tools, and blocks. The content's bytes are NULL when out of
 * memory.
 */
const char *lap_export_spirv(const lap_entry *shader, const lap_listed_shader *listed,
                             lap_content *content, lap_words *note);

#endif
