/* Shorthand for making, reading and releasing WebGPU objects. */
#ifndef DEMO_RESOURCES_H
#define DEMO_RESOURCES_H

#include "device.h"

/* WebGPU's release functions do not accept NULL. */
#define RELEASE(Type, object) ((object) ? wgpu##Type##Release(object) : (void)0, (object) = NULL)

typedef struct extent {
    uint32_t width, height;
} extent;

typedef struct image {
    WGPUTexture texture;
    WGPUTextureView view;
} image;

/* A buffer that the queue can write to, holding contents unless that is NULL. */
WGPUBuffer make_buffer(const example_device *gpu, const char *label, WGPUBufferUsage usage,
                       const void *contents, size_t size);

image make_image(const example_device *gpu, const char *label, extent size,
                 WGPUTextureFormat format, WGPUTextureUsage usage);
void image_release(image *picture);

/* Takes the layout, as wgpu*PipelineGetBindGroupLayout gives it. */
WGPUBindGroup make_bind_group(const example_device *gpu, WGPUBindGroupLayout layout,
                              const WGPUBindGroupEntry *entries, size_t count);

static inline WGPUBindGroupEntry bind_buffer(uint32_t binding, WGPUBuffer buffer) {
    return (WGPUBindGroupEntry){.binding = binding, .buffer = buffer, .size = WGPU_WHOLE_SIZE};
}

/* Submits and releases an encoder. The label names the submit at the frame and fence details. */
void submit_as(const example_device *gpu, gpulap_profiler *profiler, WGPUCommandEncoder encoder,
               const char *label);

/* Submits, unprofiled, an encoder that copies into readable, and waits for that buffer's contents.
 * They last as long as the buffer. NULL on failure. */
const void *submit_and_read(const example_device *gpu, WGPUCommandEncoder encoder,
                            WGPUBuffer readable);

#endif
