#include "capture/naming.h"

#include "watch/wgsl.h"

lap_guess lap_guess_for_texture(const WGPUTextureDescriptor *descriptor) {
    bool depth = descriptor->format >= WGPUTextureFormat_Stencil8 &&
                 descriptor->format <= WGPUTextureFormat_Depth32FloatStencil8;
    return lap_guess_for_target(lap_label_of(descriptor->label), depth, descriptor->size.width,
                                descriptor->size.height);
}

lap_shader_clues lap_read_shader(const WGPUShaderModuleDescriptor *descriptor) {
    const WGPUChainedStruct *link = descriptor->nextInChain;
    while (link && link->sType != WGPUSType_ShaderSourceWGSL)
        link = link->next;
    lap_label code =
        link ? lap_label_of(((const WGPUShaderSourceWGSL *)link)->code) : (lap_label){0};
    return (lap_shader_clues){lap_guess_from_wgsl(code, "compute"),
                              lap_guess_from_wgsl(code, "fragment")};
}
