#include "snapshot.h"

#include "message.h"
#include "outputs.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROW_ALIGNMENT = 256 /* WebGPU's rule for copies out of a texture. */
};

static void append(void *file, void *bytes, int count) {
    fwrite(bytes, 1, count, file);
}

typedef struct pixels {
    const uint8_t *rgb;
    extent size;
} pixels;

static bool encode_png(FILE *file, const void *picture) {
    const pixels *from = picture;
    return stbi_write_png_to_func(append, file, (int)from->size.width, (int)from->size.height, 3,
                                  from->rgb, 0);
}

static bool write_without_alpha(const char *path, const uint8_t *rgba, size_t row_bytes,
                                extent size) {
    uint8_t *rgb = malloc((size_t)3 * size.width * size.height);
    if (!rgb)
        return FAIL("out of memory for %s", path);
    for (size_t y = 0; y < size.height; y++)
        for (size_t x = 0; x < size.width; x++)
            memcpy(&rgb[3 * (y * size.width + x)], &rgba[y * row_bytes + 4 * x], 3);
    bool written = outputs_write_picture(path, encode_png, &(pixels){rgb, size});
    free(rgb);
    return written;
}

bool snapshot_save(const example_device *gpu, const image *picture, extent size, const char *path) {
    uint32_t row_bytes = (4 * size.width + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    WGPUBuffer readable = make_buffer(gpu, "snapshot", WGPUBufferUsage_MapRead, NULL,
                                      (size_t)row_bytes * size.height);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder,
        &(WGPUTexelCopyTextureInfo){.texture = picture->texture, .aspect = WGPUTextureAspect_All},
        &(WGPUTexelCopyBufferInfo){{0, row_bytes, size.height}, readable},
        &(WGPUExtent3D){size.width, size.height, 1});
    const uint8_t *rgba = submit_and_read(gpu, encoder, readable);
    bool saved = rgba ? write_without_alpha(path, rgba, row_bytes, size)
                      : FAIL("cannot read the picture back from the device");
    wgpuBufferRelease(readable);
    return saved;
}
