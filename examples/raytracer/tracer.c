#include "tracer.h"

#include "message.h"
#include "shaders.h"

#include <stdlib.h>

enum {
    TILE = 8,                /* As in frame.wgsl. */
    MOVING_FRAMES_KEPT = 10, /* More would smear the reflections. */
    MAX_PIXELS = 7680 * 4320 /* A software device would promise more memory than there is. */
};

/* Laid out as Frame in frame.wgsl. */
typedef struct frame_constants {
    camera view, previous_view;
    extent size;
    uint32_t number, moving;
    float weight;
} frame_constants;

typedef enum layer {
    SURFACES,
    SUNLIGHT,
    SKYLIGHT,
    REFLECTIONS,
    RADIANCE,
    OLD_MEAN, /* These two swap on odd frames. */
    NEW_MEAN,
    PICTURE,
    LAYER_COUNT
} layer;

static const struct {
    const char *label;
    WGPUTextureFormat format;
} LAYERS[LAYER_COUNT] = {
    [SURFACES] = {"surfaces", WGPUTextureFormat_RGBA32Uint},
    [SUNLIGHT] = {"sunlight", WGPUTextureFormat_R32Float},
    [SKYLIGHT] = {"skylight", WGPUTextureFormat_RGBA8Unorm},
    [REFLECTIONS] = {"reflections", WGPUTextureFormat_RGBA16Float},
    [RADIANCE] = {"radiance", WGPUTextureFormat_RGBA16Float},
    [OLD_MEAN] = {"even mean", WGPUTextureFormat_RGBA32Float},
    [NEW_MEAN] = {"odd mean", WGPUTextureFormat_RGBA32Float},
    [PICTURE] = {"picture", WGPUTextureFormat_RGBA8Unorm},
};

/* The shaders' binding numbers. A layer is read at READ + its number, and written at WRITE + it. */
enum {
    GRID,
    NODES,
    TRIANGLES,
    SHADING,
    MATERIALS,
    FRAME,
    READ = 10,
    WRITE = 20,
    BINDING_COUNT = WRITE + LAYER_COUNT
};

#define USES(binding) (1u << (binding))
#define TRACES (USES(GRID) | USES(NODES) | USES(TRIANGLES) | USES(FRAME))
#define READS(layer) USES(READ + (layer))
#define WRITES(layer) USES(WRITE + (layer))

typedef enum pass_id {
    PRIMARY_PASS,
    SHADOW_PASS,
    OCCLUSION_PASS,
    REFLECTION_PASS,
    SHADE_PASS,
    ACCUMULATE_PASS,
    PASS_COUNT
} pass_id;

static const struct {
    const char *label, *entry_point;
    uint32_t bindings;
    extent halved; /* 1 along each axis where a thread serves two pixels, as in rays.wgsl. */
} PASSES[PASS_COUNT] = {
    [PRIMARY_PASS] = {"primary rays", "trace_primary",
                      .bindings = TRACES | USES(SHADING) | WRITES(SURFACES)},
    [SHADOW_PASS] = {"shadows", "trace_shadows",
                     .bindings = TRACES | READS(SURFACES) | WRITES(SUNLIGHT)},
    [OCCLUSION_PASS] = {"occlusion", "trace_occlusion",
                        .bindings = TRACES | USES(SHADING) | USES(MATERIALS) | READS(SURFACES) |
                                    WRITES(SKYLIGHT),
                        .halved = {1, 1}},
    [REFLECTION_PASS] = {"reflections", "trace_reflections",
                         .bindings = TRACES | USES(SHADING) | USES(MATERIALS) | READS(SURFACES) |
                                     WRITES(REFLECTIONS),
                         .halved = {1, 0}},
    [SHADE_PASS] = {"shade", "shade",
                    .bindings = USES(FRAME) | USES(MATERIALS) | READS(SURFACES) | READS(SUNLIGHT) |
                                READS(SKYLIGHT) | READS(REFLECTIONS) | WRITES(RADIANCE)},
    [ACCUMULATE_PASS] = {"accumulate", "accumulate",
                         .bindings = USES(FRAME) | READS(SURFACES) | READS(RADIANCE) |
                                     READS(OLD_MEAN) | WRITES(NEW_MEAN) | WRITES(PICTURE)},
};

struct tracer {
    const example_device *gpu;
    const geometry *buffers;
    WGPUBuffer constants;
    WGPUComputePipeline pipelines[PASS_COUNT];
    image layers[LAYER_COUNT];
    WGPUBindGroup bind_groups[PASS_COUNT][2]; /* For even and odd frames. */
    frame_constants frame;
};

tracer *tracer_create(const example_device *gpu, const geometry *buffers) {
    tracer *rays = calloc(1, sizeof *rays);
    if (!rays) {
        complain("out of memory");
        return NULL;
    }
    rays->gpu = gpu;
    rays->buffers = buffers;
    rays->constants = make_buffer(gpu, "frame", WGPUBufferUsage_Uniform, NULL, sizeof rays->frame);
    WGPUShaderModule module = example_shader(gpu, tracer_wgsl);
    for (int pass = 0; pass < PASS_COUNT && !gpu->errors; pass++) {
        WGPUComputePipelineDescriptor descriptor = {
            .label = example_text(PASSES[pass].label),
            .compute = {.module = module, .entryPoint = example_text(PASSES[pass].entry_point)}};
        rays->pipelines[pass] = wgpuDeviceCreateComputePipeline(gpu->device, &descriptor);
    }
    wgpuShaderModuleRelease(module);
    if (!gpu->errors)
        return rays;
    complain("the device cannot compile the ray tracer");
    tracer_destroy(rays);
    return NULL;
}

static WGPUBindGroup bind_pass(const tracer *rays, pass_id pass, bool odd) {
    const WGPUBuffer buffers[] = {
        [GRID] = rays->buffers->grid,           [NODES] = rays->buffers->nodes,
        [TRIANGLES] = rays->buffers->triangles, [SHADING] = rays->buffers->shading,
        [MATERIALS] = rays->buffers->materials, [FRAME] = rays->constants};
    WGPUBindGroupEntry entries[BINDING_COUNT];
    size_t count = 0;
    for (uint32_t binding = GRID; binding <= FRAME; binding++)
        if (PASSES[pass].bindings & USES(binding))
            entries[count++] = bind_buffer(binding, buffers[binding]);
    for (layer used = 0; used < LAYER_COUNT; used++) {
        bool swapped = odd && (used == OLD_MEAN || used == NEW_MEAN);
        WGPUTextureView view = rays->layers[swapped ? OLD_MEAN + NEW_MEAN - used : used].view;
        if (PASSES[pass].bindings & READS(used))
            entries[count++] = (WGPUBindGroupEntry){.binding = READ + used, .textureView = view};
        if (PASSES[pass].bindings & WRITES(used))
            entries[count++] = (WGPUBindGroupEntry){.binding = WRITE + used, .textureView = view};
    }
    return make_bind_group(
        rays->gpu, wgpuComputePipelineGetBindGroupLayout(rays->pipelines[pass], 0), entries, count);
}

static void release_layers(tracer *rays) {
    for (int pass = 0; pass < PASS_COUNT; pass++)
        for (int odd = 0; odd < 2; odd++)
            RELEASE(BindGroup, rays->bind_groups[pass][odd]);
    for (int i = 0; i < LAYER_COUNT; i++)
        image_release(&rays->layers[i]);
}

static bool check_size(const example_device *gpu, extent size) {
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(gpu->device, &limits);
    if (size.width > limits.maxTextureDimension2D || size.height > limits.maxTextureDimension2D)
        return FAIL("%ux%u is past this device's limit of %u pixels a side", size.width,
                    size.height, limits.maxTextureDimension2D);
    return (uint64_t)size.width * size.height <= MAX_PIXELS ||
           FAIL("%ux%u is past the limit of %d pixels (7680x4320)", size.width, size.height,
                MAX_PIXELS);
}

bool tracer_resize(tracer *rays, extent size) {
    const example_device *gpu = rays->gpu;
    if (!check_size(gpu, size))
        return false;
    release_layers(rays);
    rays->frame = (frame_constants){.size = size};
    for (int i = 0; i < LAYER_COUNT && !gpu->errors; i++)
        rays->layers[i] =
            make_image(gpu, LAYERS[i].label, size, LAYERS[i].format,
                       WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding |
                           (i == PICTURE ? WGPUTextureUsage_CopySrc : 0));
    for (pass_id pass = 0; pass < PASS_COUNT && !gpu->errors; pass++)
        for (int odd = 0; odd < 2; odd++)
            rays->bind_groups[pass][odd] = bind_pass(rays, pass, odd);
    return !gpu->errors || FAIL("the device has no room for %ux%u pixels", size.width, size.height);
}

static void encode_pass(const tracer *rays, gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                        pass_id id) {
    WGPUComputePassEncoder pass = gpulap_begin_compute_pass(
        profiler, encoder, &(WGPUComputePassDescriptor){.label = example_text(PASSES[id].label)});
    wgpuComputePassEncoderSetPipeline(pass, rays->pipelines[id]);
    wgpuComputePassEncoderSetBindGroup(pass, 0, rays->bind_groups[id][rays->frame.number % 2], 0,
                                       NULL);
    extent tile = {TILE << PASSES[id].halved.width, TILE << PASSES[id].halved.height};
    wgpuComputePassEncoderDispatchWorkgroups(
        pass, (rays->frame.size.width + tile.width - 1) / tile.width,
        (rays->frame.size.height + tile.height - 1) / tile.height, 1);
    gpulap_end_compute_pass(profiler, encoder, pass);
    wgpuComputePassEncoderRelease(pass);
}

static void encode_frame(const tracer *rays, gpulap_profiler *profiler,
                         WGPUCommandEncoder encoder) {
    gpulap_begin_group(profiler, encoder, "trace");
    encode_pass(rays, profiler, encoder, PRIMARY_PASS);
    gpulap_begin_group(profiler, encoder, "secondary rays");
    encode_pass(rays, profiler, encoder, SHADOW_PASS);
    encode_pass(rays, profiler, encoder, OCCLUSION_PASS);
    encode_pass(rays, profiler, encoder, REFLECTION_PASS);
    gpulap_end_group(profiler, encoder);
    gpulap_end_group(profiler, encoder);

    gpulap_begin_group(profiler, encoder, "develop");
    encode_pass(rays, profiler, encoder, SHADE_PASS);
    encode_pass(rays, profiler, encoder, ACCUMULATE_PASS);
    gpulap_end_group(profiler, encoder);
}

void tracer_submit(tracer *rays, gpulap_profiler *profiler, const camera *view, bool moving) {
    frame_constants *frame = &rays->frame;
    frame->previous_view = frame->number ? frame->view : *view;
    frame->view = *view;
    frame->moving = moving;
    frame->weight = fmaxf(1 / ((float)frame->number + 1), moving ? 1.0f / MOVING_FRAMES_KEPT : 0);
    wgpuQueueWriteBuffer(rays->gpu->queue, rays->constants, 0, frame, sizeof *frame);
    gpulap_count(profiler, "uploaded bytes", sizeof *frame);
    gpulap_count(profiler, "pixels", (double)frame->size.width * frame->size.height);

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rays->gpu->device, NULL);
    encode_frame(rays, profiler, encoder);
    submit_as(rays->gpu, profiler, encoder, "ray tracing");
    frame->number++;
}

const image *tracer_picture(const tracer *rays) {
    return &rays->layers[PICTURE];
}

void tracer_destroy(tracer *rays) {
    if (!rays)
        return;
    release_layers(rays);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        RELEASE(ComputePipeline, rays->pipelines[pass]);
    RELEASE(Buffer, rays->constants);
    free(rays);
}
