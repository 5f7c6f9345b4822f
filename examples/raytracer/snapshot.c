#include "snapshot.h"

#include "message.h"

#include <errno.h>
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

/* stb's own file writer does not notice a full disk. */
static bool write_png(const char *path, const uint8_t *rgb, extent size) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return FAIL("cannot write %s: %s", path, strerror(errno));
    bool written =
        stbi_write_png_to_func(append, file, (int)size.width, (int)size.height, 3, rgb, 0) &&
        !ferror(file);
    return (fclose(file) == 0 && written) || FAIL("cannot write %s: %s", path, strerror(errno));
}

static bool write_without_alpha(const char *path, const uint8_t *rgba, size_t row_bytes,
                                extent size) {
    uint8_t *rgb = malloc((size_t)3 * size.width * size.height);
    if (!rgb)
        return FAIL("out of memory for %s", path);
    for (size_t y = 0; y < size.height; y++)
        for (size_t x = 0; x < size.width; x++)
            memcpy(&rgb[3 * (y * size.width + x)], &rgba[y * row_bytes + 4 * x], 3);
    bool written = write_png(path, rgb, size);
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
