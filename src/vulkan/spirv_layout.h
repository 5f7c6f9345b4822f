/* How a SPIR-V type lies in a buffer, as outputs/layout.h spells that. */
#ifndef LAP_SPIRV_LAYOUT_H
#define LAP_SPIRV_LAYOUT_H

#include "outputs/layout.h"
#include "vulkan/spirv.h"

typedef struct lap_spirv_layout {
    char text[LAP_LAYOUT_BYTES]; /* Empty if it cannot be told, or would not fit. */
    uint64_t bytes;              /* Without an array of open length. 0 if they cannot be told. */
} lap_spirv_layout;

/* Types of one scalar with no padding give the same text, so arrays of float and of vec4 do. */
lap_spirv_layout lap_spirv_layout_of(const lap_spirv *module, uint32_t type);

#endif
