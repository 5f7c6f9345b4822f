/* What the mock driver has only for the tests of names. One thread at a time defers a build. */
#include "mock.h"

static VkPipeline *deferred_pipeline;

static VkResult succeed(void) {
    return VK_SUCCESS;
}

static void ignore(void) {}

static VkResult make_operation(VkDevice device, const VkAllocationCallbacks *allocator,
                               void **made) {
    *made = &deferred_pipeline;
    return VK_SUCCESS;
}

static VkResult make_pipelines(VkDevice device, uint32_t count, void *made) {
    for (uint32_t index = 0; index < count; index++) {
        device->objects++;
        ((void **)made)[index] = zeroed(sizeof(object));
    }
    return VK_SUCCESS;
}

/* A deferred pipeline has no handle until the operation is joined. */
static VkResult make_ray_pipelines(VkDevice device, VkDeferredOperationKHR later,
                                   VkPipelineCache cache, uint32_t count, const void *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *made) {
    if (!later)
        return make_pipelines(device, count, made);
    deferred_pipeline = made;
    return VK_OPERATION_DEFERRED_KHR;
}

static VkResult join(VkDevice device) {
    return make_pipelines(device, 1, deferred_pipeline);
}

static VkResult make_shaders(VkDevice device, uint32_t count, const void *infos,
                             const VkAllocationCallbacks *allocator, void **made) {
    return make_pipelines(device, count, made);
}

/* It frees a retired swapchain's image at once, and gives the next one the same handle. */
static VkResult list_images(VkDevice device, object *swapchain, uint32_t *count, void **images) {
    static object image;
    *count = 1;
    if (images)
        *images = &image;
    return VK_SUCCESS;
}

const entry_point naming_entries[] = {ENTRY(vkCreateDeferredOperationKHR, make_operation),
                                      ENTRY(vkCreateRayTracingPipelinesKHR, make_ray_pipelines),
                                      ENTRY(vkDeferredOperationJoinKHR, join),
                                      ENTRY(vkGetDeferredOperationResultKHR, succeed),
                                      ENTRY(vkDestroyDeferredOperationKHR, ignore),
                                      ENTRY(vkCreateShadersEXT, make_shaders),
                                      ENTRY(vkCmdBindShadersEXT, ignore),
                                      ENTRY(vkDebugMarkerSetObjectNameEXT, succeed),
                                      ENTRY(vkGetSwapchainImagesKHR, list_images),
                                      {0}};
