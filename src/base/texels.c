#include "base/texels.h"

#include "base/memory.h"

#include <string.h>

enum {
    /* wgpu-native's own numbers for the unorm and snorm formats of 16 bits, in the same order. */
    FIRST_NATIVE_NORM16 = 0x00030001,
    NORM16_FORMATS = 2
};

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

/* In the order of webgpu.h, which numbers them from 1. */
static const struct {
    char prefix[14]; /* Of the names of this run's formats. */
    uint8_t count;
    lap_texel_block block;
} runs[] = {
    {"r8", 4, PLAIN(1, COLOR)},
    {"r16", 5, PLAIN(2, NORM16)},
    {"rg8", 4, PLAIN(2, COLOR)},
    {"r32", 3, PLAIN(4, COLOR)},
    {"rg16", 5, PLAIN(4, NORM16)},
    {"rgba8", 5, PLAIN(4, COLOR)},
    {"bgra8", 2, PLAIN(4, COLOR)},
    {"rgb10", 2, PLAIN(4, COLOR)},
    {"rg11", 1, PLAIN(4, COLOR)},
    {"rgb9", 1, PLAIN(4, COLOR)},
    {"rg32", 3, PLAIN(8, COLOR)},
    {"rgba16", 5, PLAIN(8, NORM16)},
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

lap_texel_block lap_block_of_format(uint32_t format, bool current_header) {
    bool native = format >= FIRST_NATIVE_NORM16;
    uint32_t place = format - (native ? FIRST_NATIVE_NORM16 : 1);
    for (size_t index = 0; index < LAP_COUNT(runs); index++) {
        uint32_t late = runs[index].block.family == LAP_TEXELS_NORM16 ? NORM16_FORMATS : 0;
        uint32_t count = native ? late : runs[index].count - (current_header ? 0 : late);
        if (place < count)
            return runs[index].block;
        place -= count;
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
