#include "graph/formats.h"

#include "base/memory.h"
#include "base/texels.h"
#include "webgpu/generation.h"

static WGPUFeatureName feature_for(WGPUTextureFormat format, lap_texel_family family) {
    switch (family) {
    case LAP_TEXELS_BC:
        return WGPUFeatureName_TextureCompressionBC;
    case LAP_TEXELS_ETC2:
        return WGPUFeatureName_TextureCompressionETC2;
    case LAP_TEXELS_ASTC:
        return WGPUFeatureName_TextureCompressionASTC;
    default:
        return format == WGPUTextureFormat_Depth32FloatStencil8
                   ? WGPUFeatureName_Depth32FloatStencil8
                   : 0;
    }
}

lap_format lap_texture_format(WGPUTextureFormat format) {
    /* An implementation's own formats need features that the graph does not know. */
    if (format > WGPUTextureFormat_ASTC12x12UnormSrgb)
        return (lap_format){0};
    lap_texel_block block = lap_block_of_format(format, LAP_HAS_NORM16_FORMATS);
    bool both = block.family == LAP_TEXELS_DEPTH_STENCIL;
    return (lap_format){.block_bytes = block.bytes,
                        .depth = both || block.family == LAP_TEXELS_DEPTH,
                        .stencil = both || block.family == LAP_TEXELS_STENCIL,
                        .feature = feature_for(format, block.family)};
}

#define PAIRS(type, bytes)                                                                         \
    [WGPUVertexFormat_##type##x2] = 2 * (bytes), [WGPUVertexFormat_##type##x4] = 4 * (bytes)
#define VERTEX(type, bytes)                                                                        \
    LAP_UNLESS_LEGACY([WGPUVertexFormat_##type] = (bytes), ) PAIRS(type, bytes)
#define WIDE_VERTEX(type)                                                                          \
    [WGPUVertexFormat_##type] = 4, [WGPUVertexFormat_##type##x3] = 12, PAIRS(type, 4)

uint32_t lap_vertex_bytes(WGPUVertexFormat format) {
    static const uint8_t sizes[] = {VERTEX(Uint8, 1),
                                    VERTEX(Sint8, 1),
                                    VERTEX(Unorm8, 1),
                                    VERTEX(Snorm8, 1),
                                    VERTEX(Uint16, 2),
                                    VERTEX(Sint16, 2),
                                    VERTEX(Unorm16, 2),
                                    VERTEX(Snorm16, 2),
                                    VERTEX(Float16, 2),
                                    WIDE_VERTEX(Float32),
                                    WIDE_VERTEX(Uint32),
                                    WIDE_VERTEX(Sint32),
                                    [WGPUVertexFormat_Unorm10_10_10_2] = 4,
                                    LAP_UNLESS_LEGACY([WGPUVertexFormat_Unorm8x4BGRA] = 4)};
    return (size_t)format < LAP_COUNT(sizes) ? sizes[format] : 0;
}
