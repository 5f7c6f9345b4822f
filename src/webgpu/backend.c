/* The profiler's backend on wgpu-native 27. */
#include "webgpu/backend.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "webgpu/llvmpipe.h"

lap_mutex lap_error_scopes = LAP_MUTEX_INITIALIZER;

static lap_webgpu *self(lap_backend *backend) {
    return (lap_webgpu *)backend;
}

static void on_scope_popped(WGPUPopErrorScopeStatus status, WGPUErrorType type,
                            WGPUStringView message, void *clean, void *unused) {
    (void)status, (void)message, (void)unused;
    if (type != WGPUErrorType_NoError)
        *(bool *)clean = false;
}

static void catch_errors(const lap_webgpu *gpu) {
    lap_lock(&lap_error_scopes);
    gpu->api->DevicePushErrorScope(gpu->device, WGPUErrorFilter_Validation);
    gpu->api->DevicePushErrorScope(gpu->device, WGPUErrorFilter_OutOfMemory);
}

/* wgpu-native answers before the pop returns. */
static bool caught_nothing(const lap_webgpu *gpu) {
    bool clean = true;
    WGPUPopErrorScopeCallbackInfo callback = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                              .callback = on_scope_popped,
                                              .userdata1 = &clean};
    gpu->api->DevicePopErrorScope(gpu->device, callback);
    gpu->api->DevicePopErrorScope(gpu->device, callback);
    lap_unlock(&lap_error_scopes);
    return clean;
}

/* wgpu-native neither says that a device was destroyed nor fails its work-done callbacks, so this
 * tries something that only a lost device refuses. It tries again, since the scope can catch
 * another thread's error. */
static bool alive(lap_backend *backend) {
    const lap_webgpu *gpu = self(backend);
    if (gpu->hears_of_destroy)
        return true;
    for (int tries = 0; gpu->scratch && tries < 3; tries++) {
        catch_errors(gpu);
        gpu->api->QueueWriteBuffer(gpu->queue, gpu->scratch, 0, "", 0);
        if (caught_nothing(gpu))
            return true;
    }
    return false;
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
    const lap_webgpu *gpu = self(backend);
    if (type == LAP_ENCODER)
        return gpu->api->DeviceCreateCommandEncoder(
            gpu->device, &(WGPUCommandEncoderDescriptor){.label = LAP_OWN_LABEL});
    WGPUQuerySetDescriptor set = {
        .label = LAP_OWN_LABEL, .type = WGPUQueryType_Timestamp, .count = size};
    WGPUBufferDescriptor buffer = {
        .label = LAP_OWN_LABEL,
        .usage = type == LAP_MAP_BUFFER ? WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst
                                        : WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc,
        .size = size};
    catch_errors(gpu);
    void *object = type == LAP_QUERY_SET ? (void *)gpu->api->DeviceCreateQuerySet(gpu->device, &set)
                                         : gpu->api->DeviceCreateBuffer(gpu->device, &buffer);
    if (caught_nothing(gpu))
        return object;
    if (object)
        release(backend, type, object);
    return NULL;
}

static void stamp(lap_backend *backend, lap_object type, void *target, void *set, uint32_t slot) {
    const lap_api *api = self(backend)->api;
    if (type == LAP_COMPUTE_PASS)
        api->ComputePassEncoderWriteTimestamp(target, set, slot);
    else if (type == LAP_RENDER_PASS)
        api->RenderPassEncoderWriteTimestamp(target, set, slot);
    else
        api->CommandEncoderWriteTimestamp(target, set, slot);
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

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *signal,
                      void *unused) {
    (void)message, (void)unused;
    lap_signal_answer(signal, status == WGPUMapAsyncStatus_Success, lap_now());
}

/* Any submit can run a callback that destroys the device. A map or an unmap is then an error, which
 * the program must not hear of, and a read aborts. */
static void begin_guard(const lap_webgpu *gpu) {
    if (!gpu->hears_of_destroy)
        catch_errors(gpu);
}

static void end_guard(const lap_webgpu *gpu) {
    if (!gpu->hears_of_destroy)
        caught_nothing(gpu);
}

static void map(lap_backend *backend, void *buffer, uint32_t bytes, lap_signal *signal) {
    WGPUBufferMapCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = signal};
    begin_guard(self(backend));
    self(backend)->api->BufferMapAsync(buffer, WGPUMapMode_Read, 0, bytes, callback);
    end_guard(self(backend));
}

static const void *mapped(lap_backend *backend, void *buffer, uint32_t bytes) {
    if (!alive(backend))
        return NULL;
    const void *ticks = self(backend)->api->BufferGetConstMappedRange(buffer, 0, bytes);
    if (ticks && bytes >= sizeof(uint64_t))
        lap_llvmpipe_see_stamps(self(backend), ticks);
    return ticks;
}

static void unmap(lap_backend *backend, void *buffer) {
    begin_guard(self(backend));
    self(backend)->api->BufferUnmap(buffer);
    end_guard(self(backend));
}

static void on_work_done(WGPUQueueWorkDoneStatus status, void *signal, void *unused) {
    (void)unused;
    lap_signal_answer(signal, status == WGPUQueueWorkDoneStatus_Success, lap_now());
}

static void work_done(lap_backend *backend, lap_signal *signal) {
    WGPUQueueWorkDoneCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_work_done, .userdata1 = signal};
    self(backend)->api->QueueOnSubmittedWorkDone(self(backend)->queue, callback);
}

static void *finish(lap_backend *backend, void *encoder, const void *descriptor) {
    return self(backend)->api->CommandEncoderFinish(encoder, descriptor);
}

static void submit(lap_backend *backend, void *queue, size_t count, const void *commands,
                   uint64_t *index) {
    const lap_webgpu *gpu = self(backend);
    if (index)
        *index = gpu->api->QueueSubmitForIndex(queue, count, commands);
    else
        gpu->api->QueueSubmit(queue ? queue : gpu->queue, count, commands);
}

static bool poll_device(lap_backend *backend) {
    return self(backend)->api->DevicePoll(self(backend)->device, false, NULL);
}

static void destroy(lap_backend *backend) {
    lap_webgpu gpu = *self(backend);
    lap_free(&gpu.allocator, backend);
    if (gpu.scratch)
        gpu.api->BufferRelease(gpu.scratch);
    gpu.api->QueueRelease(gpu.queue);
    gpu.api->DeviceRelease(gpu.device);
}

static void copy_text(char *to, size_t size, WGPUStringView text) {
    snprintf(to, size, "%.*s", (int)LAP_MIN(text.length, size), text.data ? text.data : "");
}

static void describe_adapter(lap_webgpu *gpu, WGPUAdapter adapter) {
    static const char *const apis[] = {
        [WGPUBackendType_D3D11] = "D3D11",   [WGPUBackendType_D3D12] = "D3D12",
        [WGPUBackendType_Metal] = "Metal",   [WGPUBackendType_Vulkan] = "Vulkan",
        [WGPUBackendType_OpenGL] = "OpenGL", [WGPUBackendType_OpenGLES] = "OpenGL ES"};
    WGPUAdapterInfo info = {0};
    gpu->api->AdapterGetInfo(adapter, &info);
    copy_text(gpu->base.device, sizeof gpu->base.device, info.device);
    copy_text(gpu->base.driver, sizeof gpu->base.driver, info.description);
    gpu->base.api = (size_t)info.backendType < LAP_COUNT(apis) ? apis[info.backendType] : NULL;
    gpu->base.software = info.adapterType == WGPUAdapterType_CPU;
    gpu->api->AdapterInfoFreeMembers(info);
}

lap_backend *lap_webgpu_backend(const lap_api *api, WGPUAdapter adapter, WGPUDevice device,
                                gpulap_allocator allocator, gpulap_error *error) {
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
    lap_webgpu *gpu = lap_allocate(&allocator, sizeof *gpu);
    if (!gpu)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    api->DeviceAddRef(device);
    WGPUQueue queue = api->DeviceGetQueue(device);
    *gpu = (lap_webgpu){
        .base = {.call = &operations,
                 .now = lap_now,
                 .sleep = lap_sleep,
                 .pass_stamps = api->DeviceHasFeature(device, WGPUFeatureName_TimestampQuery),
                 .encoder_stamps = api->DeviceHasFeature(device, LAP_FEATURE_ENCODER_STAMPS),
                 .in_pass_stamps = api->DeviceHasFeature(device, LAP_FEATURE_IN_PASS_STAMPS),
                 .tick_ns = api->QueueGetTimestampPeriod(queue),
                 .submit_checks_device = true},
        .api = api,
        .allocator = allocator,
        .device = device,
        .queue = queue,
        .created_ns = lap_now()};
    if (adapter)
        describe_adapter(gpu, adapter);
    lap_llvmpipe_identify(gpu);
    gpu->scratch = create(&gpu->base, LAP_MAP_BUFFER, LAP_SCRATCH_BYTES);
    if (alive(&gpu->base))
        return &gpu->base;
    destroy(&gpu->base);
    return lap_fail(error, GPULAP_ERROR_DEVICE_LOST, "the device is lost, or out of memory");
}
