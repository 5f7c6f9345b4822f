/* Making the buffers and textures that a plan calls for. */
#include "graph/graph.h"
#include "webgpu/backend.h"

#include <inttypes.h>
#include <stdio.h>

/* What WebGPU said of the latest creations. */
typedef struct verdict {
    WGPUErrorType type;
    char message[256];
} verdict;

static void on_scope_popped(WGPUPopErrorScopeStatus status, WGPUErrorType type,
                            WGPUStringView message, void *user, void *unused) {
    (void)status, (void)unused;
    verdict *heard = user;
    if (type == WGPUErrorType_NoError)
        return;
    heard->type = type;
    snprintf(heard->message, sizeof heard->message, "%.*s",
             (int)LAP_MIN(message.length, sizeof heard->message), message.data ? message.data : "");
}

static void catch_errors(WGPUDevice device) {
    lap_lock(&lap_error_scopes);
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_OutOfMemory);
}

/* wgpu-native answers before the pop returns. */
static bool caught_nothing(WGPUDevice device, verdict *heard) {
    *heard = (verdict){.type = WGPUErrorType_NoError};
    WGPUPopErrorScopeCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_scope_popped, .userdata1 = heard};
    wgpuDevicePopErrorScope(device, callback);
    wgpuDevicePopErrorScope(device, callback);
    lap_unlock(&lap_error_scopes);
    return heard->type == WGPUErrorType_NoError;
}

/* WebGPU cannot be asked whether a device is lost, but a lost one refuses any buffer. */
static bool check_device(const gpulap_graph *graph, gpulap_error *error) {
    verdict heard;
    catch_errors(graph->device);
    WGPUBuffer probe = wgpuDeviceCreateBuffer(
        graph->device, &(WGPUBufferDescriptor){
                           .label = LAP_OWN_LABEL, .usage = WGPUBufferUsage_CopyDst, .size = 4});
    bool alive = caught_nothing(graph->device, &heard) || heard.type == WGPUErrorType_OutOfMemory;
    if (probe)
        wgpuBufferRelease(probe);
    return (alive && !graph->lost) || LAP_REFUSE(error, DEVICE_LOST, "the device is lost");
}

static void *create(const gpulap_graph *graph, const gpulap_plan_allocation *allocation,
                    uint64_t usage) {
    WGPUStringView label = lap_text(graph->compiled.plan->resources[allocation->owner].id);
    if (allocation->kind == GPULAP_BUFFER)
        return wgpuDeviceCreateBuffer(
            graph->device,
            &(WGPUBufferDescriptor){.label = label, .usage = usage, .size = allocation->bytes});
    const lap_shape *shape = &graph->storage.items[allocation->owner].shape;
    return wgpuDeviceCreateTexture(
        graph->device,
        &(WGPUTextureDescriptor){.label = label,
                                 .usage = usage,
                                 .dimension = lap_texture_dimension(shape->dimension),
                                 .size = {shape->width, shape->height, shape->layers},
                                 .format = shape->format,
                                 .mipLevelCount = shape->mips,
                                 .sampleCount = shape->samples});
}

static bool create_all(gpulap_graph *graph, const uint64_t *usages, gpulap_error *error) {
    const lap_plan *plan = graph->compiled.plan;
    for (uint32_t index = 0; index < plan->public.allocation_count; index++) {
        const gpulap_plan_allocation *allocation = &plan->allocations[index];
        verdict heard;
        catch_errors(graph->device);
        void *made = graph->compiled.allocations[index] = create(graph, allocation, usages[index]);
        if (caught_nothing(graph->device, &heard) && made)
            continue;
        lap_fail(error,
                 heard.type == WGPUErrorType_Validation ? GPULAP_ERROR_ARGUMENT
                                                        : GPULAP_ERROR_MEMORY,
                 "the device refused %" PRIu64 " bytes for '%s': %s", allocation->bytes,
                 plan->resources[allocation->owner].id, heard.message);
        return false;
    }
    return true;
}

bool lap_make_allocations(gpulap_graph *graph, gpulap_error *error) {
    const lap_plan *plan = graph->compiled.plan;
    uint64_t *usages =
        lap_allocate(&graph->model.allocator, (plan->public.allocation_count + 1) * sizeof *usages);
    if (!usages)
        return LAP_NO_MEMORY(error);
    for (uint32_t index = 0; index < plan->public.resource_count; index++)
        if (plan->resources[index].allocation != LAP_NONE)
            usages[plan->resources[index].allocation] |= graph->storage.items[index].usage;
    bool made = check_device(graph, error) && create_all(graph, usages, error);
    lap_free(&graph->model.allocator, usages);
    for (uint32_t index = 0; made && index < plan->public.resource_count; index++) {
        lap_storage *storage = &graph->storage.items[index];
        if (plan->resources[index].allocation != LAP_NONE)
            storage->bound = storage->standing =
                graph->compiled.allocations[plan->resources[index].allocation];
    }
    return made;
}
