/* The source that a compiler left in a SPIR-V module. */
#ifndef LAP_SPIRV_SOURCE_H
#define LAP_SPIRV_SOURCE_H

#include "vulkan/spirv.h"

/* Returns its length, which is 0 if there is none. Unless `text` is NULL it gets that many bytes,
 * and no NUL. Each file after the first follows a #line that names it. */
size_t lap_spirv_source(const lap_spirv *module, char *text);

/* Such as "glsl", or else empty. */
const char *lap_spirv_language(const lap_spirv *module);

#endif
