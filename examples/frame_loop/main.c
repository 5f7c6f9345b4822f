/* Usage: frame-loop [FRAMES]
 * A whole program that times its own frames, and leaves the recording in gpulap.json. It compiles
 * as C11 and as C++20. */
#include <gpulap/webgpu.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 256 /* Of the picture, in pixels. The shader has the same number. */
};

static const char shader[] =
    "const SIDE = 256;\n"
    "const RADIUS = 4;\n"
    "@group(0) @binding(0) var<storage, read> sharp: array<f32>;\n"
    "@group(0) @binding(1) var<storage, read_write> blurred: array<f32>;\n"
    "\n"
    "@compute @workgroup_size(8, 8)\n"
    "fn blur(@builtin(global_invocation_id) id: vec3u) {\n"
    "    var sum = 0.0;\n"
    "    for (var y = -RADIUS; y <= RADIUS; y++) {\n"
    "        for (var x = -RADIUS; x <= RADIUS; x++) {\n"
    "            let at = clamp(vec2i(id.xy) + vec2i(x, y), vec2i(0), vec2i(SIDE - 1));\n"
    "            sum += sharp[at.y * SIDE + at.x];\n"
    "        }\n"
    "    }\n"
    "    blurred[id.y * SIDE + id.x] = sum / f32((2 * RADIUS + 1) * (2 * RADIUS + 1));\n"
    "}\n";

typedef struct program {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUComputePipeline pipeline;
    WGPUBindGroup pictures;
    bool failed;
} program;

static WGPUStringView text(const char *string) {
    WGPUStringView view = {string, WGPU_STRLEN};
    return view;
}

static void fail(void *app, const char *what, WGPUStringView message) {
    fprintf(stderr, "%s: %.*s\n", what, (int)message.length, message.data ? message.data : "");
    ((program *)app)->failed = true;
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *app, void *unused) {
    (void)unused;
    ((program *)app)->adapter = adapter;
    if (status != WGPURequestAdapterStatus_Success)
        fail(app, "No WebGPU adapter", message);
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *app, void *unused) {
    (void)unused;
    ((program *)app)->device = device;
    if (status != WGPURequestDeviceStatus_Success)
        fail(app, "No WebGPU device", message);
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *app, void *unused) {
    (void)device, (void)type, (void)unused;
    fail(app, "WebGPU error", message);
}

static bool open_device(program *app) {
    app->instance = wgpuCreateInstance(NULL);
    if (!app->instance) {
        fputs("WebGPU did not start.\n", stderr);
        return false;
    }
    WGPURequestAdapterOptions fastest = {.powerPreference = WGPUPowerPreference_HighPerformance};
    WGPURequestAdapterCallbackInfo for_adapter = {
        .mode = WGPUCallbackMode_AllowProcessEvents, .callback = on_adapter, .userdata1 = app};
    wgpuInstanceRequestAdapter(app->instance, &fastest, for_adapter);
    while (!app->adapter && !app->failed)
        wgpuInstanceProcessEvents(app->instance);
    if (app->failed)
        return false;

    /* Ask for timestamps along with whatever else the program needs. */
    WGPUDeviceDescriptor descriptor = {
        .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = app}};
    gpulap_features features;
    if (gpulap_request_timestamps(app->adapter, &descriptor, &features) != GPULAP_OK)
        fputs("Timestamps could not be requested, so times will be ranges.\n", stderr);
    WGPURequestDeviceCallbackInfo for_device = {
        .mode = WGPUCallbackMode_AllowProcessEvents, .callback = on_device, .userdata1 = app};
    wgpuAdapterRequestDevice(app->adapter, &descriptor, for_device);
    while (!app->device && !app->failed)
        wgpuInstanceProcessEvents(app->instance);
    if (app->failed)
        return false;
    app->queue = wgpuDeviceGetQueue(app->device);
    return true;
}

static bool make_blur(program *app) {
    WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                   .code = text(shader)};
    WGPUShaderModuleDescriptor of_module = {.nextInChain = &source.chain, .label = text("blur")};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(app->device, &of_module);
    WGPUComputePipelineDescriptor of_pipeline = {
        .compute = {.module = module, .entryPoint = text("blur")}};
    app->pipeline = wgpuDeviceCreateComputePipeline(app->device, &of_pipeline);
    wgpuShaderModuleRelease(module);
    if (app->failed)
        return false;

    WGPUBufferDescriptor picture = {.label = text("picture"),
                                    .usage = WGPUBufferUsage_Storage,
                                    .size = sizeof(float) * SIDE * SIDE};
    WGPUBindGroupEntry entries[2] = {{.binding = 0}, {.binding = 1}};
    for (int index = 0; index < 2; index++) {
        entries[index].buffer = wgpuDeviceCreateBuffer(app->device, &picture);
        entries[index].size = picture.size;
    }
    WGPUBindGroupDescriptor of_group = {.layout =
                                            wgpuComputePipelineGetBindGroupLayout(app->pipeline, 0),
                                        .entryCount = 2,
                                        .entries = entries};
    app->pictures = wgpuDeviceCreateBindGroup(app->device, &of_group);
    wgpuBindGroupLayoutRelease(of_group.layout);
    for (int index = 0; index < 2; index++)
        wgpuBufferRelease(entries[index].buffer);
    return !app->failed;
}

static void draw_frame(const program *app, gpulap_profiler *lap) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(app->device, NULL);
    WGPUComputePassDescriptor blur = {.label = text("blur")};
    WGPUComputePassEncoder pass = gpulap_begin_compute_pass(lap, encoder, &blur);
    wgpuComputePassEncoderSetPipeline(pass, app->pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, app->pictures, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, SIDE / 8, SIDE / 8, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    gpulap_finish_and_submit(lap, app->queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    gpulap_end_frame(lap);
}

/* A real program might put these figures in its window's title. */
static void show_times(gpulap_profiler *lap) {
    const gpulap_summary *live = gpulap_live(lap);
    if (live && live->gpu.count)
        printf("GPU %.3f ms a frame\n", (double)live->gpu.p50.ns / GPULAP_MILLISECOND);
}

static bool run_frames(program *app, long frames) {
    gpulap_options options = {.recording = "gpulap.json"};
    gpulap_error error;
    gpulap_profiler *lap = gpulap_create(app->adapter, app->device, &options, &error);
    if (!lap) {
        fprintf(stderr, "No profiler: %s\n", error.message);
        return false;
    }
    /* With no window to pace it, each frame waits for the one before. */
    gpulap_completion *completion = gpulap_profiler_completion(lap);
    gpulap_ticket previous = 0;
    for (long frame = 0; frame < frames && !app->failed; frame++) {
        draw_frame(app, lap);
        gpulap_ticket latest = gpulap_take_ticket(completion);
        if (gpulap_wait(completion, previous, 10 * GPULAP_SECOND) != GPULAP_WORK_DONE)
            fail(app, "The GPU stopped", text("a frame did not finish"));
        previous = latest;
        if (frame % 50 == 49)
            show_times(lap);
    }
    /* This waits for the last results, and finishes the recording. */
    if (gpulap_destroy(lap, 10 * GPULAP_SECOND) != GPULAP_OK)
        fail(app, "gpulap.json", text("the recording is not whole"));
    return !app->failed;
}

static void release(const program *app) {
    if (app->pictures)
        wgpuBindGroupRelease(app->pictures);
    if (app->pipeline)
        wgpuComputePipelineRelease(app->pipeline);
    if (app->queue)
        wgpuQueueRelease(app->queue);
    if (app->device)
        wgpuDeviceRelease(app->device);
    if (app->adapter)
        wgpuAdapterRelease(app->adapter);
    if (app->instance)
        wgpuInstanceRelease(app->instance);
}

int main(int argc, char **argv) {
    static program app;
    long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
    if (frames < 1) {
        fputs("Usage: frame-loop [FRAMES]\n", stderr);
        return EXIT_FAILURE;
    }
    bool done = open_device(&app) && make_blur(&app) && run_frames(&app, frames);
    release(&app);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
