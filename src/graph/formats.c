#include "graph/formats.h"

#include "base/memory.h"
#include "webgpu/generation.h"

/* webgpu.h lists formats of one size together. */
#define RUN(first, last) WGPUTextureFormat_##first, WGPUTextureFormat_##last
#define PLAIN(bytes) .block_bytes = (bytes), .block_width = 1, .block_height = 1
#define BLOCKS(bytes, width, height, family)                                                       \
    .block_bytes = (bytes), .block_width = (width), .block_height = (height),                      \
    .feature = WGPUFeatureName_TextureCompression##family
#define ASTC(width, height)                                                                        \
    RUN(ASTC##width##x##height##Unorm, ASTC##width##x##height##UnormSrgb), {                       \
        BLOCKS(16, width, height, ASTC)                                                            \
    }

static const struct {
    WGPUTextureFormat first, last;
    lap_format format;
} runs[] = {
    {RUN(R8Unorm, R8Sint), {PLAIN(1)}},
    {RUN(FirstR16, RG8Sint), {PLAIN(2)}},
    {RUN(R32Float, RGB9E5Ufloat), {PLAIN(4)}},
    {RUN(RG32Float, RGBA16Float), {PLAIN(8)}},
    {RUN(RGBA32Float, RGBA32Sint), {PLAIN(16)}},
    {RUN(Stencil8, Stencil8), {PLAIN(1), .stencil = true}},
    {RUN(Depth16Unorm, Depth16Unorm), {PLAIN(2), .depth = true}},
    {RUN(Depth24Plus, Depth24Plus), {PLAIN(4), .depth = true}},
    {RUN(Depth24PlusStencil8, Depth24PlusStencil8), {PLAIN(4), .depth = true, .stencil = true}},
    {RUN(Depth32Float, Depth32Float), {PLAIN(4), .depth = true}},
    {RUN(Depth32FloatStencil8, Depth32FloatStencil8),
     {PLAIN(5), .depth = true, .stencil = true, .feature = WGPUFeatureName_Depth32FloatStencil8}},
    {RUN(BC1RGBAUnorm, BC1RGBAUnormSrgb), {BLOCKS(8, 4, 4, BC)}},
    {RUN(BC2RGBAUnorm, BC3RGBAUnormSrgb), {BLOCKS(16, 4, 4, BC)}},
    {RUN(BC4RUnorm, BC4RSnorm), {BLOCKS(8, 4, 4, BC)}},
    {RUN(BC5RGUnorm, BC7RGBAUnormSrgb), {BLOCKS(16, 4, 4, BC)}},
    {RUN(ETC2RGB8Unorm, ETC2RGB8A1UnormSrgb), {BLOCKS(8, 4, 4, ETC2)}},
    {RUN(ETC2RGBA8Unorm, ETC2RGBA8UnormSrgb), {BLOCKS(16, 4, 4, ETC2)}},
    {RUN(EACR11Unorm, EACR11Snorm), {BLOCKS(8, 4, 4, ETC2)}},
    {RUN(EACRG11Unorm, EACRG11Snorm), {BLOCKS(16, 4, 4, ETC2)}},
    {ASTC(4, 4)},
    {ASTC(5, 4)},
    {ASTC(5, 5)},
    {ASTC(6, 5)},
    {ASTC(6, 6)},
    {ASTC(8, 5)},
    {ASTC(8, 6)},
    {ASTC(8, 8)},
    {ASTC(10, 5)},
    {ASTC(10, 6)},
    {ASTC(10, 8)},
    {ASTC(10, 10)},
    {ASTC(12, 10)},
    {ASTC(12, 12)},
};

lap_format lap_texture_format(WGPUTextureFormat format) {
    for (size_t index = 0; index < LAP_COUNT(runs); index++)
        if (format >= runs[index].first && format <= runs[index].last)
            return runs[index].format;
    return (lap_format){0};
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
