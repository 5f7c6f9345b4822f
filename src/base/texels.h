/* The sizes of WebGPU's texture formats, and of a write to a texture. It knows no webgpu.h, since
 * capture speaks two generations of that, and a page knows formats by name. */
#ifndef LAP_BASE_TEXELS_H
#define LAP_BASE_TEXELS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum lap_texel_family {
    LAP_TEXELS_COLOR,
    LAP_TEXELS_NORM16, /* Colour too, of which two formats came late to webgpu.h. */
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

/* By a WGPUTextureFormat of the current webgpu.h, or else of an older one. */
lap_texel_block lap_block_of_format(uint32_t format, bool current_header);
/* By its name in JavaScript, such as "rgba8unorm". */
lap_texel_block lap_block_of_format_named(const char *name);

typedef struct lap_texture_write {
    lap_texel_block block;
    bool stencil_only;
    uint32_t width, height, layers; /* In texels. */
    double source_bytes;            /* From the write's offset on. */
} lap_texture_write;

/* What WebGPU copies: the blocks in the extent, without the source's padding. Of an unknown format,
 * the source's bytes. */
double lap_bytes_written(lap_texture_write write);

#endif
