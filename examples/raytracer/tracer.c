#include "tracer.h"

#include "message.h"
#include "shaders.h"

#include <gpulap/graph.h>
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
    uint32_t first_row, rows;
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
    bool transient; /* Any other is needed by a later graph, or a later frame. */
} LAYERS[LAYER_COUNT] = {
    [SURFACES] = {"surfaces", .format = WGPUTextureFormat_RGBA32Uint},
    [SUNLIGHT] = {"sunlight", .format = WGPUTextureFormat_R32Float},
    [SKYLIGHT] = {"skylight", .format = WGPUTextureFormat_RGBA8Unorm},
    [REFLECTIONS] = {"reflections", .format = WGPUTextureFormat_RGBA16Float},
    [RADIANCE] = {"radiance", .format = WGPUTextureFormat_RGBA16Float, .transient = true},
    [OLD_MEAN] = {"old mean", .format = WGPUTextureFormat_RGBA32Float},
    [NEW_MEAN] = {"new mean", .format = WGPUTextureFormat_RGBA32Float},
    [PICTURE] = {"picture", .format = WGPUTextureFormat_RGBA8Unorm},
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

#define LAYER_USAGE (WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding)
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

/* The profiler gives each graph a subtotal, which is why there are three. */
typedef enum stage_id {
    VISIBILITY,
    SECONDARY,
    DEVELOP,
    STAGE_COUNT
} stage_id;

static const char *const STAGES[STAGE_COUNT] = {"visibility", "secondary rays", "develop"};

static const struct {
    const char *label, *entry_point;
    stage_id stage;
    uint32_t bindings;
    extent halved; /* 1 along each axis where a thread serves two pixels, as in rays.wgsl. */
} PASSES[PASS_COUNT] = {
    [PRIMARY_PASS] = {"primary rays", "trace_primary", VISIBILITY,
                      .bindings = TRACES | USES(SHADING) | WRITES(SURFACES)},
    [SHADOW_PASS] = {"shadows", "trace_shadows", SECONDARY,
                     .bindings = TRACES | READS(SURFACES) | WRITES(SUNLIGHT)},
    [OCCLUSION_PASS] = {"occlusion", "trace_occlusion", SECONDARY,
                        .bindings = TRACES | USES(SHADING) | USES(MATERIALS) | READS(SURFACES) |
                                    WRITES(SKYLIGHT),
                        .halved = {1, 1}},
    [REFLECTION_PASS] = {"reflections", "trace_reflections", SECONDARY,
                         .bindings = TRACES | USES(SHADING) | USES(MATERIALS) | READS(SURFACES) |
                                     WRITES(REFLECTIONS),
                         .halved = {1, 0}},
    [SHADE_PASS] = {"shade", "shade", DEVELOP,
                    .bindings = USES(FRAME) | USES(MATERIALS) | READS(SURFACES) | READS(SUNLIGHT) |
                                READS(SKYLIGHT) | READS(REFLECTIONS) | WRITES(RADIANCE)},
    [ACCUMULATE_PASS] = {"accumulate", "accumulate", DEVELOP,
                         .bindings = USES(FRAME) | READS(SURFACES) | READS(RADIANCE) |
                                     READS(OLD_MEAN) | WRITES(NEW_MEAN) | WRITES(PICTURE)},
};

typedef struct pass_state {
    const tracer *rays;
    pass_id id;
    WGPUComputePipeline pipeline;
    WGPUBindGroup bind_groups[2]; /* For even and odd frames. */
} pass_state;

typedef struct stage_graph {
    gpulap_graph *graph;
    gpulap_resource resources[WRITE]; /* By binding, with a layer at the one that reads it. */
} stage_graph;

struct tracer {
    const example_device *gpu;
    const geometry *buffers;
    WGPUBuffer constants;
    pass_state passes[PASS_COUNT];
    stage_graph stages[STAGE_COUNT];
    image layers[LAYER_COUNT];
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
    for (pass_id pass = 0; pass < PASS_COUNT && !gpu->errors; pass++) {
        WGPUComputePipelineDescriptor descriptor = {
            .label = example_text(PASSES[pass].label),
            .compute = {.module = module, .entryPoint = example_text(PASSES[pass].entry_point)}};
        rays->passes[pass] =
            (pass_state){.rays = rays,
                         .id = pass,
                         .pipeline = wgpuDeviceCreateComputePipeline(gpu->device, &descriptor)};
    }
    wgpuShaderModuleRelease(module);
    if (!gpu->errors)
        return rays;
    complain("the device cannot compile the ray tracer");
    tracer_destroy(rays);
    return NULL;
}

static uint32_t source_of(uint32_t binding) {
    return binding < WRITE ? binding : binding - WRITE + READ;
}

static gpulap_access access_of(uint32_t binding) {
    if (binding >= READ)
        return binding < WRITE ? GPULAP_SAMPLED : GPULAP_STORAGE_WRITE;
    return binding == GRID || binding == MATERIALS || binding == FRAME ? GPULAP_UNIFORM
                                                                       : GPULAP_STORAGE_READ;
}

static WGPUBindGroup bind_pass(const pass_state *pass, gpulap_node_context *node) {
    const gpulap_resource *resources = pass->rays->stages[PASSES[pass->id].stage].resources;
    WGPUBindGroupEntry entries[BINDING_COUNT];
    size_t count = 0;
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++)
        if (PASSES[pass->id].bindings & USES(binding))
            entries[count++] = gpulap_node_binding(node, binding, resources[source_of(binding)]);
    return make_bind_group(
        pass->rays->gpu, wgpuComputePipelineGetBindGroupLayout(pass->pipeline, 0), entries, count);
}

static bool encode_pass(gpulap_node_context *node) {
    pass_state *pass = node->user;
    const frame_constants *frame = &pass->rays->frame;
    WGPUBindGroup *bind_group = &pass->bind_groups[frame->number % 2];
    if (!*bind_group)
        *bind_group = bind_pass(pass, node);
    wgpuComputePassEncoderSetPipeline(node->compute, pass->pipeline);
    wgpuComputePassEncoderSetBindGroup(node->compute, 0, *bind_group, 0, NULL);
    extent tile = {TILE << PASSES[pass->id].halved.width, TILE << PASSES[pass->id].halved.height};
    gpulap_node_dispatch(node, (frame->size.width + tile.width - 1) / tile.width,
                         (frame->rows + tile.height - 1) / tile.height, 1);
    return true;
}

static gpulap_resource declare(const tracer *rays, gpulap_graph *graph, uint32_t source,
                               gpulap_error *error) {
    const gpulap_buffer_descriptor buffers[] = {
        [GRID] = {"grid", .buffer = rays->buffers->grid},
        [NODES] = {"nodes", .buffer = rays->buffers->nodes},
        [TRIANGLES] = {"triangles", .buffer = rays->buffers->triangles},
        [SHADING] = {"shading", .buffer = rays->buffers->shading},
        [MATERIALS] = {"materials", .buffer = rays->buffers->materials},
        [FRAME] = {"frame", .buffer = rays->constants}};
    if (source <= FRAME)
        return gpulap_graph_add_buffer(graph, &buffers[source], error);
    gpulap_texture_descriptor texture = {.id = LAYERS[source - READ].label,
                                         .format = LAYERS[source - READ].format,
                                         .width = rays->frame.size.width,
                                         .height = rays->frame.size.height,
                                         .usage = LAYER_USAGE,
                                         .texture = rays->layers[source - READ].texture};
    return gpulap_graph_add_texture(graph, &texture, error);
}

static bool add_pass(tracer *rays, pass_id id, gpulap_error *error) {
    stage_graph *stage = &rays->stages[PASSES[id].stage];
    gpulap_use uses[BINDING_COUNT];
    gpulap_node_descriptor node = {
        .id = PASSES[id].label, .uses = uses, .encode = encode_pass, .user = &rays->passes[id]};
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++) {
        if (!(PASSES[id].bindings & USES(binding)))
            continue;
        gpulap_resource *resource = &stage->resources[source_of(binding)];
        if (!resource->graph)
            *resource = declare(rays, stage->graph, source_of(binding), error);
        if (!resource->graph)
            return false;
        uses[node.use_count++] = (gpulap_use){*resource, access_of(binding)};
    }
    return gpulap_graph_add_node(stage->graph, &node, error) == GPULAP_OK;
}

static bool build_stage(tracer *rays, stage_id id) {
    gpulap_error error;
    gpulap_graph *graph = rays->stages[id].graph =
        gpulap_graph_create(rays->gpu->device, &(gpulap_graph_options){.id = STAGES[id]}, &error);
    bool fine = graph != NULL;
    for (pass_id pass = 0; fine && pass < PASS_COUNT; pass++)
        fine = PASSES[pass].stage != id || add_pass(rays, pass, &error);
    return (fine && gpulap_graph_compile(graph, NULL, &error) == GPULAP_OK) ||
           FAIL("%s", error.message);
}

static void release_layers(tracer *rays) {
    for (int pass = 0; pass < PASS_COUNT; pass++)
        for (int odd = 0; odd < 2; odd++)
            RELEASE(BindGroup, rays->passes[pass].bind_groups[odd]);
    for (int i = 0; i < STAGE_COUNT; i++) {
        gpulap_graph_destroy(rays->stages[i].graph);
        rays->stages[i] = (stage_graph){0};
    }
    for (int i = 0; i < LAYER_COUNT; i++)
        image_release(&rays->layers[i]);
}

static bool check_size(const example_device *gpu, extent size) {
    WGPULimits limits = example_limits(gpu->device);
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
        if (!LAYERS[i].transient)
            rays->layers[i] =
                make_image(gpu, LAYERS[i].label, size, LAYERS[i].format,
                           LAYER_USAGE | (i == PICTURE ? WGPUTextureUsage_CopySrc : 0));
    if (gpu->errors)
        return FAIL("the device has no room for %ux%u pixels", size.width, size.height);
    return build_stage(rays, VISIBILITY) && build_stage(rays, SECONDARY) &&
           build_stage(rays, DEVELOP);
}

static bool encode_stage(const tracer *rays, gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                         stage_id id) {
    const stage_graph *stage = &rays->stages[id];
    const image *even = &rays->layers[OLD_MEAN], *odd = &rays->layers[NEW_MEAN];
    gpulap_binding swapped[] = {
        {stage->resources[READ + OLD_MEAN], .texture = odd->texture, .view = odd->view},
        {stage->resources[READ + NEW_MEAN], .texture = even->texture, .view = even->view}};
    gpulap_encode_options options = {.bindings = swapped,
                                     .binding_count =
                                         id == DEVELOP && rays->frame.number % 2 ? 2 : 0,
                                     .separate_passes = true,
                                     .profiler = profiler};
    gpulap_error error;
    return gpulap_graph_encode(stage->graph, encoder, &options, &error) == GPULAP_OK ||
           FAIL("%s", error.message);
}

static bool submit_band(tracer *rays, gpulap_profiler *profiler, const camera *view, bool moving,
                        uint32_t first_row, uint32_t rows) {
    frame_constants *frame = &rays->frame;
    frame->first_row = first_row;
    frame->rows = rows;
    frame->previous_view = frame->number ? frame->view : *view;
    frame->view = *view;
    frame->moving = moving;
    frame->weight = fmaxf(1 / ((float)frame->number + 1), moving ? 1.0f / MOVING_FRAMES_KEPT : 0);
    wgpuQueueWriteBuffer(rays->gpu->queue, rays->constants, 0, frame, sizeof *frame);
    gpulap_count(profiler, "uploaded bytes", sizeof *frame);
    gpulap_count(profiler, "pixels", (double)frame->size.width * rows);

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rays->gpu->device, NULL);
    gpulap_begin_group(profiler, encoder, "trace");
    bool encoded = encode_stage(rays, profiler, encoder, VISIBILITY) &&
                   encode_stage(rays, profiler, encoder, SECONDARY);
    gpulap_end_group(profiler, encoder);
    encoded = encoded && encode_stage(rays, profiler, encoder, DEVELOP);
    if (encoded)
        submit_as(rays->gpu, profiler, encoder, "ray tracing");
    else
        wgpuCommandEncoderRelease(encoder);
    frame->number += first_row + rows == frame->size.height;
    return encoded;
}

bool tracer_submit(tracer *rays, gpulap_profiler *profiler, const camera *view, bool moving) {
    return submit_band(rays, profiler, view, moving, 0, rays->frame.size.height);
}

bool tracer_submit_rows(tracer *rays, gpulap_profiler *profiler, const camera *view,
                        uint32_t first_row, uint32_t rows) {
    return submit_band(rays, profiler, view, false, first_row, rows);
}

const image *tracer_picture(const tracer *rays) {
    return &rays->layers[PICTURE];
}

void tracer_destroy(tracer *rays) {
    if (!rays)
        return;
    release_layers(rays);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        RELEASE(ComputePipeline, rays->passes[pass].pipeline);
    RELEASE(Buffer, rays->constants);
    free(rays);
}
