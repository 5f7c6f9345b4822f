#include "vulkan/formats.h"

#include "base/memory.h"

#include <stdio.h>

#define FORMAT(name) [VK_FORMAT_##name]
#define WHOLE(channels, prefix)                                                                    \
    FORMAT(channels##_UINT) = prefix "uint", FORMAT(channels##_SINT) = prefix "sint"
#define NORMED(channels, prefix)                                                                   \
    FORMAT(channels##_UNORM) = prefix "unorm", FORMAT(channels##_SNORM) = prefix "snorm"
#define OF_8(channels, prefix)                                                                     \
    WHOLE(channels, prefix), NORMED(channels, prefix), FORMAT(channels##_SRGB) = prefix "unorm-srgb"
#define OF_32(channels, prefix) WHOLE(channels, prefix), FORMAT(channels##_SFLOAT) = prefix "float"
#define OF_16(channels, prefix) OF_32(channels, prefix), NORMED(channels, prefix)

static const char *const names[] = {OF_8(R8, "r8"),
                                    OF_8(R8G8, "rg8"),
                                    OF_8(R8G8B8A8, "rgba8"),
                                    OF_8(B8G8R8A8, "bgra8"),
                                    OF_16(R16, "r16"),
                                    OF_16(R16G16, "rg16"),
                                    OF_16(R16G16B16A16, "rgba16"),
                                    OF_32(R32, "r32"),
                                    OF_32(R32G32, "rg32"),
                                    OF_32(R32G32B32A32, "rgba32"),
                                    FORMAT(R5G6B5_UNORM_PACK16) = "b5g6r5unorm",
                                    FORMAT(A8B8G8R8_UNORM_PACK32) = "rgba8unorm",
                                    FORMAT(A8B8G8R8_SRGB_PACK32) = "rgba8unorm-srgb",
                                    FORMAT(A2R10G10B10_UNORM_PACK32) = "bgr10a2unorm",
                                    FORMAT(A2B10G10R10_UNORM_PACK32) = "rgb10a2unorm",
                                    FORMAT(A2B10G10R10_UINT_PACK32) = "rgb10a2uint",
                                    FORMAT(B10G11R11_UFLOAT_PACK32) = "rg11b10ufloat",
                                    FORMAT(E5B9G9R9_UFLOAT_PACK32) = "rgb9e5ufloat",
                                    FORMAT(D16_UNORM) = "depth16unorm",
                                    FORMAT(X8_D24_UNORM_PACK32) = "depth24plus",
                                    FORMAT(D32_SFLOAT) = "depth32float",
                                    FORMAT(S8_UINT) = "stencil8",
                                    FORMAT(D16_UNORM_S8_UINT) = "depth16unorm-stencil8",
                                    FORMAT(D24_UNORM_S8_UINT) = "depth24plus-stencil8",
                                    FORMAT(D32_SFLOAT_S8_UINT) = "depth32float-stencil8"};

lap_vk_format_name lap_vk_name_format(VkFormat format) {
    lap_vk_format_name name;
    if ((size_t)format < LAP_COUNT(names) && names[format])
        snprintf(name.text, sizeof name.text, "%s", names[format]);
    else
        snprintf(name.text, sizeof name.text, "VkFormat %d", format);
    return name;
}

#define PLAIN(last, bytes)                                                                         \
    { VK_FORMAT_##last, bytes, 1, 1 }
#define BLOCKS(last, bytes)                                                                        \
    { VK_FORMAT_##last##_BLOCK, bytes, 4, 4 }
#define ASTC(width, height)                                                                        \
    { VK_FORMAT_ASTC_##width##x##height##_SRGB_BLOCK, 16, width, height }

/* Those of Vulkan 1.0 stand in runs of one size. */
static const struct {
    VkFormat last;
    uint8_t bytes, width, height;
} runs[] = {PLAIN(UNDEFINED, 0),
            PLAIN(R4G4_UNORM_PACK8, 1),
            PLAIN(A1R5G5B5_UNORM_PACK16, 2),
            PLAIN(R8_SRGB, 1),
            PLAIN(R8G8_SRGB, 2),
            PLAIN(B8G8R8_SRGB, 3),
            PLAIN(A2B10G10R10_SINT_PACK32, 4),
            PLAIN(R16_SFLOAT, 2),
            PLAIN(R16G16_SFLOAT, 4),
            PLAIN(R16G16B16_SFLOAT, 6),
            PLAIN(R16G16B16A16_SFLOAT, 8),
            PLAIN(R32_SFLOAT, 4),
            PLAIN(R32G32_SFLOAT, 8),
            PLAIN(R32G32B32_SFLOAT, 12),
            PLAIN(R32G32B32A32_SFLOAT, 16),
            PLAIN(R64_SFLOAT, 8),
            PLAIN(R64G64_SFLOAT, 16),
            PLAIN(R64G64B64_SFLOAT, 24),
            PLAIN(R64G64B64A64_SFLOAT, 32),
            PLAIN(E5B9G9R9_UFLOAT_PACK32, 4),
            PLAIN(D16_UNORM, 2),
            PLAIN(D32_SFLOAT, 4),
            PLAIN(S8_UINT, 1),
            PLAIN(D16_UNORM_S8_UINT, 3),
            PLAIN(D24_UNORM_S8_UINT, 4),
            PLAIN(D32_SFLOAT_S8_UINT, 5),
            BLOCKS(BC1_RGBA_SRGB, 8),
            BLOCKS(BC3_SRGB, 16),
            BLOCKS(BC4_SNORM, 8),
            BLOCKS(BC7_SRGB, 16),
            BLOCKS(ETC2_R8G8B8A1_SRGB, 8),
            BLOCKS(ETC2_R8G8B8A8_SRGB, 16),
            BLOCKS(EAC_R11_SNORM, 8),
            BLOCKS(EAC_R11G11_SNORM, 16),
            ASTC(4, 4),
            ASTC(5, 4),
            ASTC(5, 5),
            ASTC(6, 5),
            ASTC(6, 6),
            ASTC(8, 5),
            ASTC(8, 6),
            ASTC(8, 8),
            ASTC(10, 5),
            ASTC(10, 6),
            ASTC(10, 8),
            ASTC(10, 10),
            ASTC(12, 10),
            ASTC(12, 12)};

lap_texel_block lap_vk_block_of(VkFormat format) {
    for (size_t index = 0; index < LAP_COUNT(runs); index++)
        if (format <= runs[index].last)
            return (lap_texel_block){.bytes = runs[index].bytes,
                                     .width = runs[index].width,
                                     .height = runs[index].height};
    return (lap_texel_block){0};
}
