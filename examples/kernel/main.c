/* One feed-forward layer of a language model, with random weights, as an ordinary webgpu.h program.
 * Like an ML runtime, it puts all of a token's kernels in one pass, and reads the result back. Its
 * matvec kernel is slow on purpose: docs/guides/kernels.md tunes it.
 *
 * Usage: kernel [TOKENS] */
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
    WIDTH = 4096, /* A multiple of THREADS. */
    HIDDEN = 2 * WIDTH,
    THREADS = 256, /* As in the shaders. */
    STEP_COUNT = 4
};

static const char rms_norm[] =
    "const THREADS = 256u;\n"
    "@group(0) @binding(0) var<storage, read_write> output: array<f32>;\n"
    "@group(0) @binding(1) var<storage> input: array<f32>;\n"
    "var<workgroup> sums: array<f32, THREADS>;\n"
    "\n"
    "@compute @workgroup_size(THREADS)\n"
    "fn main(@builtin(local_invocation_index) thread: u32) {\n"
    "    let count = arrayLength(&input);\n"
    "    var sum = 0.0;\n"
    "    for (var i = thread; i < count; i += THREADS) { sum += input[i] * input[i]; }\n"
    "    sums[thread] = sum;\n"
    "    workgroupBarrier();\n"
    "    var total = 0.0;\n"
    "    for (var i = 0u; i < THREADS; i++) { total += sums[i]; }\n"
    "    let scale = inverseSqrt(total / f32(count));\n"
    "    for (var i = thread; i < count; i += THREADS) { output[i] = input[i] * scale; }\n"
    "}\n";

static const char matvec[] =
    "const THREADS = 256u;\n"
    "@group(0) @binding(0) var<storage, read_write> output: array<f32>;\n"
    "@group(0) @binding(1) var<storage> input: array<f32>;\n"
    "@group(0) @binding(2) var<storage> weights: array<f32>;\n"
    "var<workgroup> sums: array<f32, THREADS>;\n"
    "\n"
    "// Each workgroup multiplies one row of the weights by the input.\n"
    "@compute @workgroup_size(THREADS)\n"
    "fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {\n"
    "    let columns = arrayLength(&input);\n"
    "    let steps = columns / THREADS;\n"
    "    var sum = 0.0;\n"
    "    for (var i = 0u; i < steps; i++) {\n"
    "        let column = thread * steps + i;\n"
    "        sum += weights[row.x * columns + column] * input[column];\n"
    "    }\n"
    "    sums[thread] = sum;\n"
    "    workgroupBarrier();\n"
    "    if (thread == 0u) {\n"
    "        for (var i = 1u; i < THREADS; i++) { sum += sums[i]; }\n"
    "        output[row.x] = sum;\n"
    "    }\n"
    "}\n";

static const char silu[] = "@group(0) @binding(0) var<storage, read_write> output: array<f32>;\n"
                           "@group(0) @binding(1) var<storage> input: array<f32>;\n"
                           "\n"
                           "@compute @workgroup_size(256)\n"
                           "fn main(@builtin(global_invocation_id) id: vec3u) {\n"
                           "    output[id.x] = input[id.x] / (1.0 + exp(-input[id.x]));\n"
                           "}\n";

typedef struct step {
    WGPUComputePipeline pipeline;
    WGPUBindGroup bindings;
    WGPUBuffer output;
    uint32_t workgroups;
} step;

static WGPUAdapter adapter;
static WGPUDevice device;
static WGPUQueue queue;
static step steps[STEP_COUNT];
static WGPUBuffer result;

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

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *mapped,
                      void *unused) {
    (void)message, (void)unused;
    *(int *)mapped = status == WGPUMapAsyncStatus_Success;
}

static WGPUComputePipeline make_kernel(const char *name, const char *wgsl) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = TEXT(wgsl)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain, .label = TEXT(name)});
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        device,
        &(WGPUComputePipelineDescriptor){
            .label = TEXT(name), .compute = {.module = module, .entryPoint = TEXT("main")}});
    wgpuShaderModuleRelease(module);
    return pipeline;
}

/* The seed is fixed, so that every run gives the same result. */
static WGPUBuffer make_random(const char *name, size_t count) {
    static uint32_t state = 1;
    WGPUBuffer buffer =
        wgpuDeviceCreateBuffer(device, &(WGPUBufferDescriptor){.label = TEXT(name),
                                                               .usage = WGPUBufferUsage_Storage,
                                                               .size = count * sizeof(float),
                                                               .mappedAtCreation = 1});
    float *values = wgpuBufferGetMappedRange(buffer, 0, count * sizeof(float));
    for (size_t index = 0; index < count; index++) {
        state = state * 1664525 + 1013904223;
        values[index] = ((float)(state >> 8) * 0x1p-24F - 0.5F) / 16;
    }
    wgpuBufferUnmap(buffer);
    return buffer;
}

/* The weights may be NULL. */
static step make_step(WGPUComputePipeline pipeline, uint32_t workgroups, size_t output_count,
                      WGPUBuffer input, WGPUBuffer weights) {
    WGPUBuffer output = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.label = TEXT("activations"),
                                        .usage = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc,
                                        .size = output_count * sizeof(float)});
    WGPUBindGroupEntry entries[] = {{.binding = 0, .buffer = output, .size = WGPU_WHOLE_SIZE},
                                    {.binding = 1, .buffer = input, .size = WGPU_WHOLE_SIZE},
                                    {.binding = 2, .buffer = weights, .size = WGPU_WHOLE_SIZE}};
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0);
    WGPUBindGroup bindings = wgpuDeviceCreateBindGroup(
        device, &(WGPUBindGroupDescriptor){
                    .layout = layout, .entryCount = weights ? 3 : 2, .entries = entries});
    wgpuBindGroupLayoutRelease(layout);
    return (step){pipeline, bindings, output, workgroups};
}

static void set_up(void) {
    queue = wgpuDeviceGetQueue(device);
    WGPUBuffer embedding = make_random("embedding", WIDTH);
    WGPUBuffer up = make_random("weights", (size_t)HIDDEN * WIDTH);
    WGPUBuffer down = make_random("weights", (size_t)WIDTH * HIDDEN);
    WGPUComputePipeline multiply = make_kernel("matvec", matvec);
    steps[0] = make_step(make_kernel("rms_norm", rms_norm), 1, WIDTH, embedding, NULL);
    steps[1] = make_step(multiply, HIDDEN, HIDDEN, steps[0].output, up);
    steps[2] =
        make_step(make_kernel("silu", silu), HIDDEN / THREADS, HIDDEN, steps[1].output, NULL);
    steps[3] = make_step(multiply, WIDTH, WIDTH, steps[2].output, down);
    result = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.label = TEXT("result"),
                                        .usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                        .size = WIDTH * sizeof(float)});
}

static void submit_token(void) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(
        encoder, &(WGPUComputePassDescriptor){.label = TEXT("layer")});
    for (const step *next = steps; next < steps + STEP_COUNT; next++) {
        wgpuComputePassEncoderSetPipeline(pass, next->pipeline);
        wgpuComputePassEncoderSetBindGroup(pass, 0, next->bindings, 0, NULL);
        wgpuComputePassEncoderDispatchWorkgroups(pass, next->workgroups, 1, 1);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, steps[STEP_COUNT - 1].output, 0, result, 0,
                                         WIDTH * sizeof(float));
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

/* Waits for the token. Returns the index of its largest output, or -1 if it cannot be read. */
static int read_largest(void) {
    int mapped = 0, largest = 0;
    wgpuBufferMapAsync(result, WGPUMapMode_Read, 0, WIDTH * sizeof(float),
                       (WGPUBufferMapCallbackInfo){.callback = on_mapped, .userdata1 = &mapped});
    wgpuDevicePoll(device, 1, NULL);
    if (!mapped)
        return -1;
    const float *values = wgpuBufferGetConstMappedRange(result, 0, WIDTH * sizeof(float));
    for (int index = 1; index < WIDTH; index++)
        if (values[index] > values[largest])
            largest = index;
    wgpuBufferUnmap(result);
    return largest;
}

int main(int argc, char **argv) {
    long tokens = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
    if (tokens < 1) {
        fputs("Usage: kernel [TOKENS]\n", stderr);
        return EXIT_FAILURE;
    }
    wgpuInstanceRequestAdapter(
        wgpuCreateInstance(NULL),
        &(WGPURequestAdapterOptions){.powerPreference = WGPUPowerPreference_HighPerformance},
        (WGPURequestAdapterCallbackInfo){.callback = on_adapter});
    if (adapter)
        wgpuAdapterRequestDevice(adapter, NULL,
                                 (WGPURequestDeviceCallbackInfo){.callback = on_device});
    if (!device) {
        fputs("No WebGPU device.\n", stderr);
        return EXIT_FAILURE;
    }
    set_up();
    int largest = 0;
    for (long token = 0; token < tokens && largest >= 0; token++) {
        submit_token();
        largest = read_largest();
    }
    if (largest < 0) {
        fputs("The result could not be read back.\n", stderr);
        return EXIT_FAILURE;
    }
    printf("The largest output is number %d.\n", largest);
    return EXIT_SUCCESS;
}
