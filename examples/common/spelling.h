/* One spelling for the few things that Emscripten's -sUSE_WEBGPU header spells its own way. */
#ifndef EXAMPLE_SPELLING_H
#define EXAMPLE_SPELLING_H

#include <gpulap/webgpu.h>

#ifdef WGPU_STRLEN

typedef WGPUShaderSourceWGSL example_wgsl;
#define EXAMPLE_WGSL WGPUSType_ShaderSourceWGSL

static inline WGPUStringView example_text(const char *text) {
    return (WGPUStringView){text, WGPU_STRLEN};
}

static inline WGPULimits example_limits(WGPUDevice device) {
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(device, &limits);
    return limits;
}

#else

typedef WGPUShaderModuleWGSLDescriptor example_wgsl;
#define EXAMPLE_WGSL WGPUSType_ShaderModuleWGSLDescriptor

static inline const char *example_text(const char *text) {
    return text;
}

static inline WGPULimits example_limits(WGPUDevice device) {
    WGPUSupportedLimits supported = {0};
    wgpuDeviceGetLimits(device, &supported);
    return supported.limits;
}

#endif
#endif
