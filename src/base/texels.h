/* The sizes of WebGPU's texture formats, textures and writes to them. It knows no webgpu.h, since
 * capture speaks two generations of that, and a page knows formats by name. */
#ifndef LAP_BASE_TEXELS_H
#define LAP_BASE_TEXELS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum lap_texel_family {
    LAP_TEXELS_COLOR,
    LAP_TEXELS_STENCIL,
    LAP_TEXELS_DEPTH,
    LAP_TEXELS_DEPTH_STENCIL,
    LAP_TEXELS_BC,
    LAP_TEXELS_ETC2,
    LAP_TEXELS_ASTC
} lap_texel_family;

/* One texel, or a compressed block of them. All zeros for an unknown format. */
typedef struct lap_texel_block {
    uint8_t bytes, width, height;
    uint8_t family; /* A lap_texel_family. */
} lap_texel_block;

static inline bool lap_has_depth_or_stencil(lap_texel_block block) {
    return block.family >= LAP_TEXELS_STENCIL && block.family <= LAP_TEXELS_DEPTH_STENCIL;
}

/* By a WGPUTextureFormat of the current webgpu.h, or else of an older one. */
lap_texel_block lap_block_of_format(uint32_t format, bool current_header);
/* By its name in JavaScript, such as "rgba8unorm". */
lap_texel_block lap_block_of_format_named(const char *name);
/* That name, or "" for an unknown format. */
const char *lap_name_of_format(uint32_t format, bool current_header);

typedef struct lap_texture_write {
    lap_texel_block block;
    bool stencil_only;
    uint32_t width, height, layers; /* In texels. */
    double source_bytes;            /* From the write's offset on. */
} lap_texture_write;

/* What WebGPU copies: the blocks in the extent, without the source's padding. Of an unknown format,
 * the source's bytes. */
double lap_bytes_written(lap_texture_write write);

static inline uint32_t lap_size_at_mip(uint32_t texels, uint32_t mip) {
    return mip < 32 && texels >> mip ? texels >> mip : 1;
}

/* A texture, or the part of it that a view shows. */
typedef struct lap_texture_shape {
    lap_texel_block block;
    bool volume;                    /* Its layers are a depth, which mip levels halve too. */
    uint32_t width, height, layers; /* In texels, at the texture's level 0. */
    uint32_t first_mip, mips, samples;
} lap_texture_shape;

/* The bytes of its texels, without a driver's padding: a whole number below 2^53. 0 if the format
 * is unknown, or the size past that. */
double lap_texture_bytes(lap_texture_shape shape);

#endif
