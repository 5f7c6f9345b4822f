/* The size of a page's write to a texture. */
#include "base/texels.h"
#include "web/wasm.h"

LAP_EXPORT(double, textureBytes, const char *format, bool stencil_only, uint32_t width,
           uint32_t height, uint32_t layers, double source_bytes) {
    return lap_bytes_written((lap_texture_write){lap_block_of_format_named(format), stencil_only,
                                                 width, height, layers, source_bytes});
}
