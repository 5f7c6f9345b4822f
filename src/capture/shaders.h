/* What a pipeline's descriptor and its shader modules say of one stage. */
#ifndef LAP_CAPTURE_SHADERS_H
#define LAP_CAPTURE_SHADERS_H

#include "capture/device.h"

typedef struct lap_given_stage {
    const char *type; /* Such as "compute". */
    WGPUShaderModule module;
    WGPUStringView entry_point;
    size_t constant_count;
    const WGPUConstantEntry *constants;
} lap_given_stage;

/* From any of webgpu.h's descriptors of a stage. */
#define LAP_GIVEN_STAGE(type, state)                                                               \
    ((lap_given_stage){type, (state).module, (state).entryPoint, (state).constantCount,            \
                       (state).constants})

typedef struct lap_stage_facts {
    const lap_entry *entry;     /* NULL if it found no room. */
    uint32_t workgroup_size[3]; /* Zeros if it has none, or that is not certain. */
    lap_guess entry_point, shader;
    const struct lap_edit *edit; /* That its module was made from, or NULL. */
} lap_stage_facts;

/* For a pipeline of a watched device. */
lap_stage_facts lap_read_stage(lap_given_stage given);

#endif
