/* An ordinary webgpu.h program, with no profiler in it and no labels on its passes. It spreads heat
 * over a plate, draws that off screen, and prints the heat at the centre.
 *
 * Usage: plain [FRAMES] */
#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif
#include <wgpu.h>

#include <stdio.h>
#include <stdlib.h>

#define TEXT(text) ((WGPUStringView){text, WGPU_STRLEN})

enum {
    SIDE = 512, /* As in the shader. */
    TILE = 8,
    CENTRE_OFFSET = (SIDE / 2 * SIDE + SIDE / 2) * sizeof(float)
};

static const char shader[] =
    "const SIDE = 512;\n"
    "@group(0) @binding(0) var<storage, read_write> plate: array<f32>;\n"
    "@group(0) @binding(1) var<storage, read_write> halfway: array<f32>;\n"
    "@group(0) @binding(0) var<storage> shown: array<f32>;\n"
    "fn cell(place: vec2i) -> i32 { return dot(place & vec2(SIDE - 1), vec2(1, SIDE)); }\n"
    "@compute @workgroup_size(8, 8) fn spread_across(@builtin(global_invocation_id) id: vec3u) {\n"
    "    var heat = 0.0;\n"
    "    for (var x = -16; x <= 16; x++) { heat += plate[cell(vec2i(id.xy) + vec2(x, 0))]; }\n"
    "    halfway[cell(vec2i(id.xy))] = heat / 33.0;\n"
    "}\n"
    "@compute @workgroup_size(8, 8) fn spread_down(@builtin(global_invocation_id) id: vec3u) {\n"
    "    var heat = 0.0;\n"
    "    for (var y = -4; y <= 4; y++) { heat += halfway[cell(vec2i(id.xy) + vec2(0, y))]; }\n"
    "    plate[cell(vec2i(id.xy))] = heat / 9.0;\n"
    "}\n"
    "@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {\n"
    "    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);\n"
    "}\n"
    "@fragment fn glow(@builtin(position) at: vec4f) -> @location(0) vec4f {\n"
    "    return vec4f(shown[cell(vec2i(at.xy))] * vec3f(4.0, 1.5, 0.5), 1.0);\n"
    "}\n";

static WGPUAdapter adapter;
static WGPUDevice device;
static WGPUQueue queue;
static WGPUBuffer plates[2];
static WGPUComputePipeline spreads[2];
static WGPUBindGroup spread_bindings[2], glow_bindings;
static WGPURenderPipeline glow;
static WGPUTextureView picture;

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter given, WGPUStringView message,
                       void *first, void *second) {
    (void)status, (void)message, (void)first, (void)second;
    adapter = given;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice given, WGPUStringView message,
                      void *first, void *second) {
    (void)status, (void)message, (void)first, (void)second;
    device = given;
}

static WGPUBindGroup bind_plates(WGPUBindGroupLayout layout, size_t count) {
    WGPUBindGroupEntry entries[] = {{.binding = 0, .buffer = plates[0], .size = WGPU_WHOLE_SIZE},
                                    {.binding = 1, .buffer = plates[1], .size = WGPU_WHOLE_SIZE}};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = count, .entries = entries});
    wgpuBindGroupLayoutRelease(layout);
    return group;
}

static void set_up(void) {
    queue = wgpuDeviceGetQueue(device);
    WGPUBufferDescriptor plate = {.usage = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc |
                                           WGPUBufferUsage_CopyDst,
                                  .size = sizeof(float) * SIDE * SIDE};
    plates[0] = wgpuDeviceCreateBuffer(device, &plate);
    plates[1] = wgpuDeviceCreateBuffer(device, &plate);

    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = TEXT(shader)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    const char *entry_points[] = {"spread_across", "spread_down"};
    for (int step = 0; step < 2; step++) {
        spreads[step] = wgpuDeviceCreateComputePipeline(
            device, &(WGPUComputePipelineDescriptor){
                        .compute = {.module = module, .entryPoint = TEXT(entry_points[step])}});
        spread_bindings[step] =
            bind_plates(wgpuComputePipelineGetBindGroupLayout(spreads[step], 0), 2);
    }

    WGPUColorTargetState target = {.format = WGPUTextureFormat_RGBA8Unorm,
                                   .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {
        .module = module, .entryPoint = TEXT("glow"), .targetCount = 1, .targets = &target};
    glow = wgpuDeviceCreateRenderPipeline(
        device,
        &(WGPURenderPipelineDescriptor){.vertex = {.module = module, .entryPoint = TEXT("cover")},
                                        .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                        .multisample = {.count = 1, .mask = UINT32_MAX},
                                        .fragment = &fragment});
    glow_bindings = bind_plates(wgpuRenderPipelineGetBindGroupLayout(glow, 0), 1);
    wgpuShaderModuleRelease(module);

    WGPUTexture texture = wgpuDeviceCreateTexture(
        device, &(WGPUTextureDescriptor){.usage = WGPUTextureUsage_RenderAttachment,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = {SIDE, SIDE, 1},
                                         .format = target.format,
                                         .mipLevelCount = 1,
                                         .sampleCount = 1});
    picture = wgpuTextureCreateView(texture, NULL);
    wgpuTextureRelease(texture);
}

static void submit_and_wait(WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuDevicePoll(device, 1, NULL);
}

static void draw_frame(void) {
    const float flame = 1000;
    wgpuQueueWriteBuffer(queue, plates[0], CENTRE_OFFSET, &flame, sizeof flame);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);

    wgpuCommandEncoderPushDebugGroup(encoder, TEXT("simulate"));
    for (int step = 0; step < 2; step++) {
        WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
        wgpuComputePassEncoderSetPipeline(pass, spreads[step]);
        wgpuComputePassEncoderSetBindGroup(pass, 0, spread_bindings[step], 0, NULL);
        wgpuComputePassEncoderDispatchWorkgroups(pass, SIDE / TILE, SIDE / TILE, 1);
        wgpuComputePassEncoderEnd(pass);
        wgpuComputePassEncoderRelease(pass);
    }
    wgpuCommandEncoderPopDebugGroup(encoder);

    WGPURenderPassColorAttachment attachment = {.view = picture,
                                                .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                .loadOp = WGPULoadOp_Clear,
                                                .storeOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder,
        &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &attachment});
    wgpuRenderPassEncoderSetPipeline(pass, glow);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, glow_bindings, 0, NULL);
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    submit_and_wait(encoder);
}

static void print_heat(WGPUMapAsyncStatus status, WGPUStringView message, void *buffer,
                       void *unused) {
    (void)message, (void)unused;
    if (status == WGPUMapAsyncStatus_Success)
        printf("Heat at the centre: %.4f\n",
               *(const float *)wgpuBufferGetConstMappedRange(buffer, 0, sizeof(float)));
}

static void read_centre(void) {
    WGPUBuffer centre = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                        .size = sizeof(float)});
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, plates[0], CENTRE_OFFSET, centre, 0,
                                         sizeof(float));
    submit_and_wait(encoder);
    wgpuBufferMapAsync(centre, WGPUMapMode_Read, 0, sizeof(float),
                       (WGPUBufferMapCallbackInfo){.callback = print_heat, .userdata1 = centre});
    wgpuDevicePoll(device, 1, NULL);
    wgpuBufferRelease(centre);
}

int main(int argc, char **argv) {
    long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
    WGPUInstance instance = wgpuCreateInstance(NULL);
    wgpuInstanceRequestAdapter(instance, NULL,
                               (WGPURequestAdapterCallbackInfo){.callback = on_adapter});
    if (adapter)
        wgpuAdapterRequestDevice(adapter, NULL,
                                 (WGPURequestDeviceCallbackInfo){.callback = on_device});
    if (!device) {
        fputs("No WebGPU device.\n", stderr);
        return EXIT_FAILURE;
    }
    set_up();
    for (long frame = 0; frame < frames; frame++)
        draw_frame();
    read_centre();
    return EXIT_SUCCESS;
}
