/* Which webgpu.h this is, and one spelling for what its three generations spell differently:
 *   legacy    Emscripten's -sUSE_WEBGPU
 *   27        wgpu-native 27
 *   current   Dawn, wgpu-native 29 and Emscripten's emdawnwebgpu */
#ifndef LAP_GENERATION_H
#define LAP_GENERATION_H

#include <gpulap/webgpu.h>

#if defined(WGPU_PASS_TIMESTAMP_WRITES_INIT)
#define LAP_CURRENT_HEADER
#elif !defined(WGPU_STRLEN)
#define LAP_LEGACY_HEADER
#endif

#if defined(__EMSCRIPTEN__)
#define LAP_BROWSER_HEADER
#elif defined(WGPU_DAWN_TOGGLES_DESCRIPTOR_INIT)
#define LAP_DAWN_HEADER
#else
#include <wgpu.h>
#endif

#ifdef LAP_LEGACY_HEADER
typedef uint32_t lap_usage;
typedef const char *lap_string;
#define LAP_STRING(text) (text)
#define LAP_STRING_PARTS(string) (string), SIZE_MAX
#define LAP_UNLESS_LEGACY(...)

#define wgpuBindGroupAddRef wgpuBindGroupReference
#define wgpuCommandBufferAddRef wgpuCommandBufferReference
#define wgpuCommandEncoderAddRef wgpuCommandEncoderReference
#define wgpuComputePipelineAddRef wgpuComputePipelineReference
#define wgpuDeviceAddRef wgpuDeviceReference
#define wgpuTextureViewAddRef wgpuTextureViewReference
typedef WGPUProcBindGroupReference WGPUProcBindGroupAddRef;
typedef WGPUProcCommandBufferReference WGPUProcCommandBufferAddRef;
typedef WGPUProcCommandEncoderReference WGPUProcCommandEncoderAddRef;
typedef WGPUProcComputePipelineReference WGPUProcComputePipelineAddRef;
typedef WGPUProcDeviceReference WGPUProcDeviceAddRef;
#else
typedef uint64_t lap_usage; /* A buffer's or a texture's. */
typedef WGPUStringView lap_string;
#define LAP_STRING(text) ((WGPUStringView){text, WGPU_STRLEN})
#define LAP_STRING_PARTS(string) (string).data, (string).length
#define LAP_UNLESS_LEGACY(...) __VA_ARGS__
#endif

#ifdef LAP_CURRENT_HEADER
typedef WGPUPassTimestampWrites lap_compute_writes, lap_render_writes;
/* Normalised formats of 16 bits, which move the numbers of the formats after them. */
#define LAP_HAS_NORM16_FORMATS true
#else
typedef WGPUComputePassTimestampWrites lap_compute_writes;
typedef WGPURenderPassTimestampWrites lap_render_writes;
#define LAP_HAS_NORM16_FORMATS false
#endif

/* Initialises either of those from a lap_pass_stamps. */
#define LAP_WRITES(stamps)                                                                         \
    {                                                                                              \
        .querySet = (stamps).set, .beginningOfPassWriteIndex = (stamps).begin,                     \
        .endOfPassWriteIndex = (stamps).end                                                        \
    }

static inline lap_string lap_text_of(const char *text) {
    return LAP_STRING(text);
}

#endif
