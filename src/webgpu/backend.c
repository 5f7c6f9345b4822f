/* The profiler's backend on webgpu.h. */
#include "webgpu/backend.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "webgpu/answers.h"
#include "webgpu/llvmpipe.h"
#include "webgpu/own_work.h"

#include <string.h>

static lap_webgpu *self(lap_backend *backend) {
    return (lap_webgpu *)backend;
}

static bool alive(lap_backend *backend) {
    lap_webgpu *gpu = self(backend);
    return (gpu->implementation->needs_guards && !backend->destroyed_unnoticed) ||
           gpu->implementation->alive(gpu);
}

static void retain(lap_backend *backend, lap_object type, void *object) {
    if (type == LAP_ENCODER)
        self(backend)->api->CommandEncoderAddRef(object);
    else
        self(backend)->api->CommandBufferAddRef(object);
}

/* Nothing is ever destroyed, only released: submitted work may still use it. */
static void release(lap_backend *backend, lap_object type, void *object) {
    const lap_api *api = self(backend)->api;
    if (type == LAP_ENCODER)
        api->CommandEncoderRelease(object);
    else if (type == LAP_COMMANDS)
        api->CommandBufferRelease(object);
    else if (type == LAP_QUERY_SET)
        api->QuerySetRelease(object);
    else
        api->BufferRelease(object);
}

static void *create(lap_backend *backend, lap_object type, uint32_t size) {
    lap_webgpu *gpu = self(backend);
    if (type == LAP_ENCODER)
        return gpu->api->DeviceCreateCommandEncoder(
            gpu->device, &(WGPUCommandEncoderDescriptor){.label = LAP_OWN_LABEL});
    if (backend->destroyed_unnoticed && !alive(backend))
        return NULL;
    bool (*before_query_set)(lap_webgpu *) = gpu->implementation->before_query_set;
    if (type == LAP_QUERY_SET && before_query_set && !before_query_set(gpu))
        return NULL;
    bool announced = type == LAP_QUERY_SET && size > 1 && gpu->making_query_set;
    if (announced)
        gpu->making_query_set(true);
    void *object = lap_create_unchecked(gpu, type, size);
    if (announced)
        gpu->making_query_set(false);
    return object;
}

static void stamp(lap_backend *backend, lap_object type, void *target, void *set, uint32_t slot) {
    const lap_api *api = self(backend)->api;
    if (type == LAP_COMPUTE_PASS)
        api->ComputePassEncoderWriteTimestamp(target, set, slot);
    else if (type == LAP_RENDER_PASS)
        api->RenderPassEncoderWriteTimestamp(target, set, slot);
    else if (backend->encoder_stamps)
        api->CommandEncoderWriteTimestamp(target, set, slot);
    else
        lap_encode_empty_pass(api, target, (lap_pass_stamps){set, LAP_NO_SLOT, slot});
    lap_llvmpipe_settle(self(backend), type, target);
}

static void resolve(lap_backend *backend, void *encoder, void *set, uint32_t first, uint32_t count,
                    void *buffer, uint32_t offset) {
    self(backend)->api->CommandEncoderResolveQuerySet(encoder, set, first, count, buffer, offset);
}

static void copy(lap_backend *backend, void *encoder, void *source, void *destination,
                 uint32_t bytes) {
    const lap_api *api = self(backend)->api;
    if (source)
        api->CommandEncoderCopyBufferToBuffer(encoder, source, 0, destination, 0, bytes);
    else
        api->CommandEncoderClearBuffer(encoder, destination, 0, bytes);
}

/* Any submit can run a callback that destroys the device. A map is then an error, which the program
 * must not hear of. */
static void map(lap_backend *backend, void *buffer, uint32_t bytes, lap_signal *signal) {
    const lap_webgpu *gpu = self(backend);
    if (backend->destroyed_unnoticed)
        lap_ask_to_map_quietly(gpu->api, gpu->device, buffer, bytes, signal);
    else
        lap_ask_to_map(gpu->api, buffer, bytes, signal);
}

static const void *mapped(lap_backend *backend, void *buffer, uint32_t bytes) {
    const void *ticks = self(backend)->api->BufferGetConstMappedRange(buffer, 0, bytes);
    if (ticks && bytes >= sizeof(uint64_t))
        lap_llvmpipe_see_stamps(self(backend), ticks);
    return ticks;
}

static void unmap(lap_backend *backend, void *buffer) {
    self(backend)->api->BufferUnmap(buffer);
}

static void work_done(lap_backend *backend, lap_signal *signal) {
    lap_ask_if_done(self(backend)->api, self(backend)->queue, signal);
}

static void *finish(lap_backend *backend, void *encoder, const void *descriptor) {
    return self(backend)->api->CommandEncoderFinish(encoder, descriptor);
}

static void submit(lap_backend *backend, void *queue, size_t count, const void *commands,
                   uint64_t *index) {
    const lap_webgpu *gpu = self(backend);
    if (index && gpu->api->QueueSubmitForIndex)
        *index = gpu->api->QueueSubmitForIndex(queue, count, commands);
    else
        gpu->api->QueueSubmit(queue ? queue : gpu->queue, count, commands);
}

static bool poll_device(lap_backend *backend) {
    return self(backend)->implementation->poll(self(backend));
}

static void destroy(lap_backend *backend) {
    if (self(backend)->implementation->stop)
        self(backend)->implementation->stop(self(backend));
    lap_webgpu gpu = *self(backend);
    lap_free(&gpu.allocator, backend);
    if (gpu.scratch)
        gpu.api->BufferRelease(gpu.scratch);
    gpu.api->QueueRelease(gpu.queue);
    gpu.api->DeviceRelease(gpu.device);
    if (gpu.instance)
        gpu.api->InstanceRelease(gpu.instance);
    lap_signals_release(gpu.probe);
}

static void describe_adapter(lap_webgpu *gpu, WGPUAdapter adapter) {
    static const char *const apis[] = {
        [WGPUBackendType_D3D11] = "D3D11",   [WGPUBackendType_D3D12] = "D3D12",
        [WGPUBackendType_Metal] = "Metal",   [WGPUBackendType_Vulkan] = "Vulkan",
        [WGPUBackendType_OpenGL] = "OpenGL", [WGPUBackendType_OpenGLES] = "OpenGL ES",
        [WGPUBackendType_WebGPU] = "browser"};
    WGPUAdapterInfo info = {0};
    gpu->api->AdapterGetInfo(adapter, &info);
    lap_copy_string(gpu->base.device, sizeof gpu->base.device, info.device);
    lap_copy_string(gpu->base.driver, sizeof gpu->base.driver, info.description);
    /* A browser may give no more than the kind of GPU. */
    if (!gpu->base.device[0])
        lap_copy_string(gpu->base.device, sizeof gpu->base.device, info.architecture);
    gpu->base.api = (size_t)info.backendType < LAP_COUNT(apis) ? apis[info.backendType] : NULL;
    gpu->base.stamps_by_empty_pass = info.backendType == WGPUBackendType_Vulkan;
    gpu->base.software =
        info.adapterType == WGPUAdapterType_CPU || strcmp(gpu->base.device, "swiftshader") == 0;
    gpu->api->AdapterInfoFreeMembers(info);
}

static bool has_feature(const lap_api *api, WGPUDevice device, WGPUFeatureName feature) {
    return feature && api->DeviceHasFeature(device, feature);
}

lap_backend *lap_webgpu_backend(const lap_api *api, WGPUAdapter adapter, WGPUDevice device,
                                bool for_capture, gpulap_allocator allocator, gpulap_error *error) {
    static const lap_backend_operations operations = {.create = create,
                                                      .retain = retain,
                                                      .release = release,
                                                      .stamp = stamp,
                                                      .resolve = resolve,
                                                      .copy = copy,
                                                      .map = map,
                                                      .mapped = mapped,
                                                      .unmap = unmap,
                                                      .work_done = work_done,
                                                      .finish = finish,
                                                      .submit = submit,
                                                      .poll = poll_device,
                                                      .alive = alive,
                                                      .destroy = destroy};
    if (!device)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "the device is NULL");
    const lap_implementation *implementation = lap_implementation_of(api);
    bool destroyed_unnoticed = implementation->needs_guards && !for_capture;
    if (destroyed_unnoticed && implementation->is_lost(api, device))
        return lap_fail(error, GPULAP_ERROR_DEVICE_LOST, "the device is lost, or out of memory");
    lap_webgpu *gpu = lap_allocate(&allocator, sizeof *gpu);
    if (!gpu)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    api->DeviceAddRef(device);
    *gpu = (lap_webgpu){
        .base = {.call = &operations,
                 .now = lap_now,
                 .sleep = lap_sleep,
                 .pass_stamps = has_feature(api, device, WGPUFeatureName_TimestampQuery),
                 .encoder_stamps = has_feature(api, device, implementation->encoder_stamps),
                 .in_pass_stamps = has_feature(api, device, implementation->in_pass_stamps),
                 .tick_ns = 1,
                 .destroyed_unnoticed = destroyed_unnoticed},
        .api = api,
        .implementation = implementation,
        .allocator = allocator,
        .device = device,
        .queue = api->DeviceGetQueue(device),
        .created_ns = lap_now()};
    if (!implementation->start(gpu)) {
        destroy(&gpu->base);
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    }
    if (adapter)
        describe_adapter(gpu, adapter);
    /* A software device's clock is the CPU's own. */
    gpu->base.period_from_driver = !LAP_IN_BROWSER && !gpu->base.software;
    lap_llvmpipe_identify(gpu);
    gpu->scratch = lap_create_unchecked(gpu, LAP_MAP_BUFFER, LAP_SCRATCH_BYTES);
    if (gpu->scratch && alive(&gpu->base))
        return &gpu->base;
    destroy(&gpu->base);
    return lap_fail(error, GPULAP_ERROR_DEVICE_LOST, "the device is lost, or out of memory");
}
