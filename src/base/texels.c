#include "base/texels.h"

#include "base/memory.h"

#include <string.h>

#define PLAIN(bytes, family)                                                                       \
    { bytes, 1, 1, LAP_TEXELS_##family }
#define BLOCKS(bytes, family)                                                                      \
    { bytes, 4, 4, LAP_TEXELS_##family }
#define ASTC(width, height)                                                                        \
    {                                                                                              \
        "astc-" #width "x" #height, 2, {                                                           \
            16, width, height, LAP_TEXELS_ASTC                                                     \
        }                                                                                          \
    }

/* In the order of the current webgpu.h, which numbers them from 1. */
static const struct {
    char prefix[14]; /* Of the names of this run's formats. */
    uint8_t count;
    lap_texel_block block;
} runs[] = {
    {"r8", 4, PLAIN(1, COLOR)},
    {"r16", 5, PLAIN(2, COLOR)},
    {"rg8", 4, PLAIN(2, COLOR)},
    {"r32", 3, PLAIN(4, COLOR)},
    {"rg16", 5, PLAIN(4, COLOR)},
    {"rgba8", 5, PLAIN(4, COLOR)},
    {"bgra8", 2, PLAIN(4, COLOR)},
    {"rgb10", 2, PLAIN(4, COLOR)},
    {"rg11", 1, PLAIN(4, COLOR)},
    {"rgb9", 1, PLAIN(4, COLOR)},
    {"rg32", 3, PLAIN(8, COLOR)},
    {"rgba16", 5, PLAIN(8, COLOR)},
    {"rgba32", 3, PLAIN(16, COLOR)},
    {"stencil8", 1, PLAIN(1, STENCIL)},
    {"depth16", 1, PLAIN(2, DEPTH)},
    {"depth24plus", 1, PLAIN(4, DEPTH)},
    {"depth24plus-", 1, PLAIN(4, DEPTH_STENCIL)},
    {"depth32float", 1, PLAIN(4, DEPTH)},
    {"depth32float-", 1, PLAIN(5, DEPTH_STENCIL)},
    {"bc1", 2, BLOCKS(8, BC)},
    {"bc2", 2, BLOCKS(16, BC)},
    {"bc3", 2, BLOCKS(16, BC)},
    {"bc4", 2, BLOCKS(8, BC)},
    {"bc5", 2, BLOCKS(16, BC)},
    {"bc6", 2, BLOCKS(16, BC)},
    {"bc7", 2, BLOCKS(16, BC)},
    {"etc2-rgb8", 4, BLOCKS(8, ETC2)},
    {"etc2-rgba8", 2, BLOCKS(16, ETC2)},
    {"eac-r11", 2, BLOCKS(8, ETC2)},
    {"eac-rg11", 2, BLOCKS(16, ETC2)},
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
    ASTC(12, 12),
};

#define WHOLE(prefix) prefix "uint", prefix "sint"
#define NORMED(prefix) prefix "unorm", prefix "snorm"
#define SRGB(prefix) prefix "unorm", prefix "unorm-srgb"

/* In the same order. */
/* clang-format off */
static const char *const names[] = {
    NORMED("r8"), WHOLE("r8"), NORMED("r16"), WHOLE("r16"), "r16float", NORMED("rg8"), WHOLE("rg8"),
    "r32float", WHOLE("r32"), NORMED("rg16"), WHOLE("rg16"), "rg16float",
    SRGB("rgba8"), "rgba8snorm", WHOLE("rgba8"), SRGB("bgra8"), "rgb10a2uint", "rgb10a2unorm",
    "rg11b10ufloat", "rgb9e5ufloat", "rg32float", WHOLE("rg32"),
    NORMED("rgba16"), WHOLE("rgba16"), "rgba16float", "rgba32float", WHOLE("rgba32"),
    "stencil8", "depth16unorm", "depth24plus", "depth24plus-stencil8", "depth32float",
    "depth32float-stencil8",
    SRGB("bc1-rgba-"), SRGB("bc2-rgba-"), SRGB("bc3-rgba-"), NORMED("bc4-r-"), NORMED("bc5-rg-"),
    "bc6h-rgb-ufloat", "bc6h-rgb-float", SRGB("bc7-rgba-"),
    SRGB("etc2-rgb8"), SRGB("etc2-rgb8a1"), SRGB("etc2-rgba8"), NORMED("eac-r11"), NORMED("eac-rg11"),
    SRGB("astc-4x4-"), SRGB("astc-5x4-"), SRGB("astc-5x5-"), SRGB("astc-6x5-"), SRGB("astc-6x6-"),
    SRGB("astc-8x5-"), SRGB("astc-8x6-"), SRGB("astc-8x8-"), SRGB("astc-10x5-"), SRGB("astc-10x6-"),
    SRGB("astc-10x8-"), SRGB("astc-10x10-"), SRGB("astc-12x10-"), SRGB("astc-12x12-")};
/* clang-format on */

/* A format's place in that order, from 0; or past its end. */
static uint32_t place_of(uint32_t format, bool current_header) {
    /* The unorm and snorm formats of 16 bits came late to webgpu.h. wgpu-native has numbers of its
     * own for them. */
    static const uint8_t late[] = {4, 5, 16, 17, 35, 36};
    const uint32_t first_native = 0x00030001;
    if (format - first_native < LAP_COUNT(late))
        return late[format - first_native];
    uint32_t place = LAP_MIN(format - 1, (uint32_t)LAP_COUNT(names));
    for (size_t index = 0; index < LAP_COUNT(late) && !current_header; index++)
        place += place >= late[index];
    return place;
}

const char *lap_name_of_format(uint32_t format, bool current_header) {
    uint32_t place = place_of(format, current_header);
    return place < LAP_COUNT(names) ? names[place] : "";
}

lap_texel_block lap_block_of_format(uint32_t format, bool current_header) {
    uint32_t place = place_of(format, current_header);
    for (size_t index = 0; index < LAP_COUNT(runs); index++) {
        if (place < runs[index].count)
            return runs[index].block;
        place -= runs[index].count;
    }
    return (lap_texel_block){0};
}

/* Of two prefixes that match, the later is the longer. */
lap_texel_block lap_block_of_format_named(const char *name) {
    for (size_t index = LAP_COUNT(runs); index-- > 0;)
        if (strncmp(name, runs[index].prefix, strlen(runs[index].prefix)) == 0)
            return runs[index].block;
    return (lap_texel_block){0};
}

static double blocks_across(uint32_t texels, uint32_t block_texels) {
    uint32_t blocks = texels / block_texels + (texels % block_texels > 0);
    return blocks;
}

double lap_bytes_written(lap_texture_write write) {
    lap_texel_block block = write.block;
    if (block.bytes == 0)
        return LAP_MAX(write.source_bytes, 0);
    return blocks_across(write.width, block.width) * blocks_across(write.height, block.height) *
           write.layers * (write.stencil_only ? 1 : block.bytes);
}

double lap_texture_bytes(lap_texture_shape shape) {
    double bytes = 0;
    for (uint32_t mip = shape.first_mip; mip < 32 && mip - shape.first_mip < shape.mips; mip++)
        bytes += lap_bytes_written((lap_texture_write){
            .block = shape.block,
            .width = lap_size_at_mip(shape.width, mip),
            .height = lap_size_at_mip(shape.height, mip),
            .layers = shape.volume ? lap_size_at_mip(shape.layers, mip) : shape.layers});
    bytes *= shape.samples;
    return bytes < 0x1p53 ? bytes : 0;
}
