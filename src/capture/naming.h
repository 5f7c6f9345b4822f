/* The clues to a name that webgpu.h's descriptors hold. */
#ifndef LAP_CAPTURE_NAMING_H
#define LAP_CAPTURE_NAMING_H

#include "capture/functions.h"
#include "watch/guess.h"
#include "webgpu/calls.h"

lap_guess lap_guess_for_texture(const WGPUTextureDescriptor *descriptor);

/* A module's only entry point of each stage, which a pipeline then need not name. */
typedef struct lap_shader_clues {
    lap_guess compute, fragment;
} lap_shader_clues;
lap_shader_clues lap_read_shader(const WGPUShaderModuleDescriptor *descriptor);

#endif
