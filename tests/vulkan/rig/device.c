#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void rig_fail(const char *what) {
    printf("error: %s\n", what);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

bool rig_accepts(VkResult result, const char *call, bool may_retry) {
    if (result == VK_ERROR_DEVICE_LOST) {
        puts("device lost");
    } else if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && may_retry) {
        printf("retry %s\n", call);
        return false;
    } else if (result != VK_SUCCESS) {
        printf("result %d\n", result);
        rig_fail(call);
    }
    return true;
}

bool rig_has(const rig *own, const char *option) {
    for (const char *at = own->options; *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (length == strlen(option) && strncmp(at, option, length) == 0)
            return true;
        at += length;
    }
    return false;
}

bool rig_has_timelines(const rig *own) {
    return !rig_has(own, "1.0") && !rig_has(own, "1.1");
}

PFN_vkVoidFunction rig_function(const rig *own, const char *name, const char *suffix) {
    char whole[128];
    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    /* Programs ask the instance for these, since they belong to its extension. */
    PFN_vkVoidFunction found = strstr(name, "DebugUtils")
                                   ? vkGetInstanceProcAddr(own->instance, whole)
                                   : vkGetDeviceProcAddr(own->device, whole);
    if (!found)
        rig_fail(whole);
    return found;
}

void rig_name(const rig *own, VkObjectType type, const void *handle, const char *name) {
    if (rig_has(own, "unnamed"))
        return;
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          type, (uintptr_t)handle, name};
    CHECK(EXTENSION(own, vkSetDebugUtilsObjectNameEXT)(own->device, &info));
}

static uint32_t version(const rig *own) {
    if (rig_has(own, "1.0"))
        return VK_API_VERSION_1_0;
    if (rig_has(own, "1.1") || rig_has(own, "khr"))
        return VK_API_VERSION_1_1;
    return rig_has(own, "1.2") ? VK_API_VERSION_1_2 : VK_API_VERSION_1_3;
}

static void make_instance(rig *own) {
    const char *extensions[3];
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName =
                                         rig_has(own, "ggml") ? "ggml-vulkan" : NULL,
                                     .apiVersion = version(own)};
    /* Vulkan 1.0 is also what a program gets by saying nothing. */
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = rig_has(own, "1.0") ? NULL : &application,
                                 .ppEnabledExtensionNames = extensions};
    if (!rig_has(own, "unnamed"))
        extensions[info.enabledExtensionCount++] = "VK_EXT_debug_utils";
    if (rig_has(own, "present")) {
        extensions[info.enabledExtensionCount++] = "VK_KHR_surface";
        extensions[info.enabledExtensionCount++] = "VK_EXT_headless_surface";
    }
    CHECK(vkCreateInstance(&info, NULL, &own->instance));

    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(own->instance, &count, &own->physical) < 0 || count == 0)
        rig_fail("there is no device");
}

/* All that vkCreateDevice is given, in one piece so that it can be made read-only. */
typedef struct device_request {
    VkDeviceCreateInfo info;
    VkDeviceQueueCreateInfo queues[RIG_MAX_QUEUES];
    float priorities[RIG_MAX_QUEUES];
    const char *extensions[16];
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan12Features features12;
    VkPhysicalDeviceTimelineSemaphoreFeatures timelines;
    VkPhysicalDeviceHostQueryResetFeatures host_reset;
    VkPhysicalDeviceMultiviewFeatures multiview;
    VkPhysicalDeviceSynchronization2Features sync2;
    VkPhysicalDeviceDynamicRenderingFeatures dynamic;
    VkPhysicalDeviceProtectedMemoryFeatures protection;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDeviceMultiDrawFeaturesEXT multi_draw;
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries;
    struct {
        VkBaseInStructure link;
        VkBool32 enabled;
    } objects; /* The headers may be too old to have it. */
} device_request;

#define CHAIN(request, member, type)                                                               \
    chain(request, &(request)->member, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type)

static void chain(device_request *request, void *structure, VkStructureType type) {
    VkBaseInStructure head = {type, request->info.pNext};
    memcpy(structure, &head, sizeof head);
    request->info.pNext = structure;
}

static void ask_for_features(const rig *own, device_request *request) {
    request->features.features.pipelineStatisticsQuery = true;
    request->features.features.occlusionQueryPrecise = true;
    if (!rig_has_timelines(own)) {
        request->info.pEnabledFeatures = &request->features.features;
        return;
    }
    request->features12.timelineSemaphore = request->timelines.timelineSemaphore = true;
    request->features12.hostQueryReset = request->host_reset.hostQueryReset =
        rig_has(own, "host_reset");
    request->multiview.multiview = request->protection.protectedMemory = true;
    request->sync2.synchronization2 = request->dynamic.dynamicRendering = true;
    request->rays.rayTracingPipeline = request->mesh.meshShader = true;
    request->multi_draw.multiDraw = true;
    request->libraries.graphicsPipelineLibrary = request->objects.enabled = true;
    request->features12.bufferDeviceAddress = rig_has(own, "addresses");

    if (rig_has(own, "chain12")) {
        CHAIN(request, features12, VULKAN_1_2_FEATURES);
    } else {
        if (rig_has(own, "chain_reset") || rig_has(own, "host_reset"))
            CHAIN(request, host_reset, HOST_QUERY_RESET_FEATURES);
        CHAIN(request, timelines, TIMELINE_SEMAPHORE_FEATURES);
    }
    if (rig_has(own, "multiview"))
        CHAIN(request, multiview, MULTIVIEW_FEATURES);
    if (rig_has(own, "sync2"))
        CHAIN(request, sync2, SYNCHRONIZATION_2_FEATURES);
    if (rig_has(own, "dynamic"))
        CHAIN(request, dynamic, DYNAMIC_RENDERING_FEATURES);
    if (rig_has(own, "protected"))
        CHAIN(request, protection, PROTECTED_MEMORY_FEATURES);
    if (rig_has(own, "rays"))
        CHAIN(request, rays, RAY_TRACING_PIPELINE_FEATURES_KHR);
    if (rig_has(own, "mesh"))
        CHAIN(request, mesh, MESH_SHADER_FEATURES_EXT);
    if (rig_has(own, "extras"))
        CHAIN(request, multi_draw, MULTI_DRAW_FEATURES_EXT);
    if (rig_has(own, "libraries"))
        CHAIN(request, libraries, GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT);
    if (rig_has(own, "objects"))
        chain(request, &request->objects, (VkStructureType)1000482000);
    CHAIN(request, features, FEATURES_2);
}

static void ask_for_extensions(const rig *own, device_request *request) {
    static const struct {
        const char *option, *extension;
    } needs[] = {{"khr", "VK_KHR_timeline_semaphore"},
                 {"khr", "VK_KHR_synchronization2"},
                 {"khr", "VK_KHR_create_renderpass2"},
                 {"khr", "VK_KHR_depth_stencil_resolve"},
                 {"khr", "VK_KHR_dynamic_rendering"},
                 {"khr", "VK_KHR_copy_commands2"},
                 {"naming", "VK_EXT_debug_marker"},
                 {"naming", "VK_EXT_shader_object"},
                 {"naming", "VK_EXT_graphics_pipeline_library"},
                 {"naming", "VK_KHR_deferred_host_operations"},
                 {"libraries", "VK_KHR_pipeline_library"},
                 {"libraries", "VK_EXT_graphics_pipeline_library"},
                 {"objects", "VK_EXT_shader_object"},
                 {"extras", "VK_KHR_push_descriptor"},
                 {"extras", "VK_EXT_multi_draw"},
                 {"present", "VK_KHR_swapchain"},
                 {"rays", "VK_KHR_ray_tracing_pipeline"},
                 {"mesh", "VK_EXT_mesh_shader"},
                 {"rays", "VK_KHR_acceleration_structure"}};
    request->info.ppEnabledExtensionNames = request->extensions;
    for (size_t index = 0; index < sizeof needs / sizeof *needs; index++)
        if (rig_has(own, needs[index].option))
            request->extensions[request->info.enabledExtensionCount++] = needs[index].extension;
}

static void ask_for_queues(const rig *own, device_request *request) {
    VkQueueFamilyProperties families[RIG_MAX_QUEUES];
    uint32_t count = RIG_MAX_QUEUES;
    vkGetPhysicalDeviceQueueFamilyProperties(own->physical, &count, families);
    for (uint32_t family = 0; family < count; family++) {
        bool protect =
            rig_has(own, "protected") && families[family].queueFlags & VK_QUEUE_PROTECTED_BIT;
        request->queues[family] = (VkDeviceQueueCreateInfo){
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
            .flags = protect ? VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT : 0, .queueFamilyIndex = family,
            .queueCount = rig_has(own, "one_queue") ? 1 : families[family].queueCount,
            .pQueuePriorities = request->priorities};
    }
    request->info.queueCreateInfoCount = count;
    request->info.pQueueCreateInfos = request->queues;
}

static void get_queues(rig *own, const VkDeviceQueueCreateInfo *asked) {
    for (uint32_t index = 0; index < asked->queueCount && own->queue_count < RIG_MAX_QUEUES;
         index++) {
        rig_queue *queue = &own->queues[own->queue_count++];
        queue->family = asked->queueFamilyIndex;
        VkDeviceQueueInfo2 info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, asked->flags,
                                   queue->family, index};
        if (asked->flags)
            vkGetDeviceQueue2(own->device, &info, &queue->handle);
        else
            vkGetDeviceQueue(own->device, queue->family, index, &queue->handle);
    }
}

static void make_device(rig *own) {
    device_request *request =
        mmap(NULL, sizeof *request, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (request == MAP_FAILED)
        rig_fail("mmap");
    request->info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    ask_for_features(own, request);
    ask_for_extensions(own, request);
    ask_for_queues(own, request);
    /* A layer that writes to it, or keeps a pointer into it, crashes. */
    mprotect(request, sizeof *request, PROT_READ);
    CHECK(vkCreateDevice(own->physical, &request->info, NULL, &own->device));
    for (uint32_t family = 0; family < request->info.queueCreateInfoCount; family++)
        get_queues(own, &request->queues[family]);
    munmap(request, sizeof *request);
}

rig *rig_open(const char *options) {
    rig *own = calloc(1, sizeof *own);
    if (!own)
        rig_fail("calloc");
    own->options = options;
    make_instance(own);
    make_device(own);
    rig_make_resources(own);
    return own;
}

void rig_close(rig *closing) {
    rig_destroy_resources(closing);
    vkDestroyDevice(closing->device, NULL);
    vkDestroyInstance(closing->instance, NULL);
    free(closing);
}
