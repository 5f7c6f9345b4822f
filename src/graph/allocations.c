/* Making the buffers and textures that a plan calls for. */
#include "graph/graph.h"
#include "webgpu/answers.h"
#include "webgpu/backend.h"

#include <inttypes.h>

enum {
    MOST_TRIES = 100
};

static bool check_device(const gpulap_graph *graph, gpulap_error *error) {
    bool lost =
        graph->lost || lap_implementation_of(&lap_linked)->is_lost(&lap_linked, graph->device);
    return !lost || LAP_REFUSE(error, DEVICE_LOST, "the device is lost");
}

static void *create(const gpulap_graph *graph, const gpulap_plan_allocation *allocation,
                    lap_usage usage) {
    lap_string label = lap_text_of(graph->compiled.plan->resources[allocation->owner].id);
    if (allocation->kind == GPULAP_BUFFER)
        return wgpuDeviceCreateBuffer(
            graph->device,
            &(WGPUBufferDescriptor){.label = label, .usage = usage, .size = allocation->bytes});
    const lap_shape *shape = lap_shape_of(graph, allocation->owner);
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

/* NULL on a refusal. A browser would answer too late, so there the program is left to hear of one.
 */
static void *create_checked(const gpulap_graph *graph, const gpulap_plan_allocation *allocation,
                            lap_usage usage, lap_caught *heard) {
    if (LAP_IN_BROWSER)
        return create(graph, allocation, usage);
    bool is_buffer = allocation->kind == GPULAP_BUFFER;
    for (int tries = 1;; tries++) {
        lap_catch_errors(&lap_linked, graph->device);
        void *made = create(graph, allocation, usage);
        if (lap_caught_nothing(&lap_linked, graph->device, heard))
            return made;
        if (made && is_buffer)
            wgpuBufferRelease(made);
        else if (made)
            wgpuTextureRelease(made);
        /* wgpu-native's scope may have caught another thread's error instead. */
        if (!lap_return_stray_error(&lap_linked, graph->device, heard,
                                    is_buffer ? "wgpuDeviceCreateBuffer"
                                              : "wgpuDeviceCreateTexture") ||
            tries == MOST_TRIES)
            return NULL;
    }
}

static bool create_all(gpulap_graph *graph, const lap_usage *usages, gpulap_error *error) {
    const lap_plan *plan = graph->compiled.plan;
    for (uint32_t index = 0; index < plan->public.allocation_count; index++) {
        const gpulap_plan_allocation *allocation = &plan->allocations[index];
        lap_caught heard = {.type = WGPUErrorType_NoError};
        graph->compiled.allocations[index] =
            create_checked(graph, allocation, usages[index], &heard);
        if (graph->compiled.allocations[index])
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
    lap_usage *usages =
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
