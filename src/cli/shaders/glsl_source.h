/* Makes one GLSL file of the source that glslang left in a module. */
#ifndef LAP_CLI_SHADERS_GLSL_SOURCE_H
#define LAP_CLI_SHADERS_GLSL_SOURCE_H

#include "cli/shaders/files.h"

/* The source is the catalog's, in which each included file follows a #line that names it. The
 * result has those files in place, the macros of the compiler's command line as #defines, and the
 * version of SPIR-V in a comment. Any bytes are safe to give it. The caller frees the result, whose
 * bytes are NULL if it would be too large. */
lap_content lap_make_glsl_whole(const char *source, lap_content module, unsigned minor_version);

#endif
