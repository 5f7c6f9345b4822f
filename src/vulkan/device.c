/* A device's life. */
#include "vulkan/device.h"

#include "channel/exit_flush.h"
#include "channel/session.h"
#include "frames/delivery.h"
#include "frames/life.h"
#include "vulkan/commands.h"
#include "vulkan/edits.h"
#include "vulkan/exit.h"
#include "vulkan/hooks.h"
#include "vulkan/meter.h"
#include "vulkan/naming.h"
#include "vulkan/outputs.h"
#include "vulkan/progress.h"
#include "vulkan/queue.h"
#include "vulkan/resets.h"
#include "vulkan/sharing.h"

#include <stdlib.h>

lap_vk_registry lap_vk_devices;
const gpulap_allocator lap_vk_heap = {0};

lap_vk_call lap_vk_begin_call(lap_vk_device *device, const char *name, gpulap_activity activity) {
    lap_vk_call call = {.device = device, .activity = activity};
    if (lap_vk_is_timed(device))
        call.scope = lap_watcher_begin_call(&device->watcher, name, activity);
    return call;
}

void lap_vk_end_call(lap_vk_call call) {
    if (call.scope.name)
        lap_end_cpu_scope(&call.device->frames, call.scope, call.activity);
}

/* The layer uses these under whichever name the program's device has them. An extension's comes
 * first, since a driver may give a core function that the device's version lacks. */
static const char *const aliases[] = {"BindBufferMemory2KHR",
                                      "BindImageMemory2KHR",
                                      "CmdBeginRenderPass2KHR",
                                      "CmdBeginRenderingKHR",
                                      "CmdBindDescriptorSets2KHR",
                                      "CmdBindIndexBuffer2KHR",
                                      "CmdBindVertexBuffers2EXT",
                                      "CmdBlitImage2KHR",
                                      "CmdCopyBuffer2KHR",
                                      "CmdCopyBufferToImage2KHR",
                                      "CmdCopyImage2KHR",
                                      "CmdCopyImageToBuffer2KHR",
                                      "CmdDispatchBaseKHR",
                                      "CmdDrawIndexedIndirectCountKHR",
                                      "CmdDrawIndexedIndirectCountAMD",
                                      "CmdDrawIndirectCountKHR",
                                      "CmdDrawIndirectCountAMD",
                                      "CmdEndRenderPass2KHR",
                                      "CmdEndRenderingKHR",
                                      "CmdEndRendering2KHR",
                                      "CmdEndRendering2EXT",
                                      "CmdPipelineBarrier2KHR",
                                      "CmdPushDescriptorSet2KHR",
                                      "CmdPushDescriptorSetKHR",
                                      "CmdPushDescriptorSetWithTemplate2KHR",
                                      "CmdPushDescriptorSetWithTemplateKHR",
                                      "CmdResolveImage2KHR",
                                      "CmdSetPrimitiveRestartEnableEXT",
                                      "CmdSetPrimitiveTopologyEXT",
                                      "CmdWaitEvents2KHR",
                                      "CopyImageToMemoryEXT",
                                      "CreateDescriptorUpdateTemplateKHR",
                                      "CreateRenderPass2KHR",
                                      "DestroyDescriptorUpdateTemplateKHR",
                                      "GetSemaphoreCounterValueKHR",
                                      "MapMemory2KHR",
                                      "QueueSubmit2KHR",
                                      "ResetQueryPoolEXT",
                                      "UnmapMemory2KHR",
                                      "UpdateDescriptorSetWithTemplateKHR",
                                      "WaitSemaphoresKHR"};

static PFN_vkVoidFunction next_named(const lap_vk_device *device, const char *name) {
    char whole[VK_MAX_EXTENSION_NAME_SIZE];
    snprintf(whole, sizeof whole, "vk%s", name);
    /* These belong to an instance extension, so the loader takes them from the instance. */
    const lap_vk_instance *instance = device->instance;
    PFN_vkVoidFunction of_instance =
        strstr(name, "DebugUtils") ? instance->next.GetInstanceProcAddr(instance->handle, whole)
                                   : NULL;
    return of_instance ? of_instance : device->next.GetDeviceProcAddr(device->handle, whole);
}

PFN_vkVoidFunction lap_vk_next_function(const lap_vk_device *device, const char *name) {
    PFN_vkVoidFunction found = NULL;
    size_t length = strlen(name);
    for (size_t index = 0; !found && index < LAP_COUNT(aliases); index++)
        if (strlen(aliases[index]) == length + strlen("KHR") &&
            strncmp(aliases[index], name, length) == 0)
            found = next_named(device, aliases[index]);
    return found ? found : next_named(device, name);
}

static void load_functions(lap_vk_device *device) {
#define LOAD(name) device->next.name = (PFN_vk##name)lap_vk_next_function(device, #name);
    LAP_VK_DEVICE_FUNCTIONS(LOAD)
#define LOAD_NEW(name)                                                                             \
    device->next.name = (__typeof__(device->next.name))lap_vk_next_function(device, #name)
    LOAD_NEW(CmdEndRendering2);
    LOAD_NEW(CmdBindShadersEXT);
#define LOAD_UNTYPED(name, ...) device->next.untyped.name = lap_vk_next_function(device, #name);
    LAP_VK_WORK_COMMANDS(LOAD_UNTYPED)
    LAP_VK_STATE_COMMANDS(LOAD_UNTYPED)
}

static lap_frames_device describe(const lap_vk_device *device) {
    const lap_vk_features *features = &device->features;
    bool software = features->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    bool stamps = features->tick_bits > 0;
    return (lap_frames_device){
        .name = features->properties.deviceName,
        .driver = features->driver,
        .api = "Vulkan",
        .software = software,
        .now = lap_now,
        .tick_ns = features->properties.limits.timestampPeriod,
        .period_from_driver = !software,
        .pass_stamps = stamps,
        .encoder_stamps = stamps,
        .in_pass_stamps = stamps,
        .can_bracket = stamps,
        .cheap_stamps = features->host_reset,
        .uploads_unseen = true,
        .calibrates = features->calibrates,
        .lost = &device->lost,
    };
}

static void free_timing(lap_vk_device *device) {
    lap_vk_stop_outputs(device);
    lap_vk_free_queues(device);
    lap_vk_free_commands(device);
    lap_vk_free_flights(device);
    lap_vk_free_templates(device);
    lap_vk_free_meters(device);
    lap_vk_free_slots(device);
    free(device->signals.promises.items);
    lap_vk_free_objects(device);
    lap_vk_stop_naming(device);
    free(device->edits);
    device->edits = NULL;
    lap_frames_free(&device->frames);
    lap_mutex_free(&device->mutex);
    lap_mutex_free(&device->commands.mutex);
    lap_mutex_free(&device->slots.mutex);
    lap_mutex_free(&device->objects.mutex);
}

static void start_timing(lap_vk_device *device, const VkDeviceCreateInfo *info,
                         const lap_settings *settings) {
    lap_note_vulkan_device();
    gpulap_options options = {.detail = settings->detail,
                              .every = settings->every,
                              .overhead = settings->overhead,
                              .keep_detail = settings->keep_detail};
    lap_frames_device described = describe(device);
    lap_frames_init(&device->frames, &options, &described);
    lap_apply_renames_early(&device->frames.names, &settings->renames);
    lap_mutex_init(&device->mutex);
    lap_mutex_init(&device->commands.mutex);
    lap_mutex_init(&device->slots.mutex);
    lap_mutex_init(&device->objects.mutex);
    device->frames.ledger.totals.watched = true;
    device->frames.catalog.omits_source = settings->omits_source;
    device->progress.ends_at_readback = settings->frame_on == LAP_BY_READBACK;
    if (!lap_vk_start_naming(device) || !lap_vk_start_queues(device, info) ||
        !lap_vk_start_edits(device, info) || !lap_vk_start_outputs(device)) {
        lap_note_loss("a device went untimed: out of memory");
    } else if (lap_session_open_channel(NULL, &device->sink)) {
        lap_frames_add_sink(&device->frames, device->sink);
        lap_framing_start(&device->watcher.framing, &device->frames, settings->window,
                          settings->frame_on);
        lap_vk_calibrate(device);
        if (device->frames.fenced && device->queue_count > 0)
            lap_vk_find_fence_floor(device->queues);
        device->timed = device->watched = true;
        lap_vk_drive();
        return;
    }
    free_timing(device);
}

static void stop_timing(lap_vk_device *device) {
    lap_vk_flush(device, lap_now() + LAP_FLUSH_NS);
    lap_frames_close_sinks(&device->frames);
    free_timing(device);
}

static VkLayerDeviceCreateInfo *find_link(const void *chain, VkLayerFunction function) {
    const VkLayerDeviceCreateInfo *link;
    while ((link = lap_vk_chained(chain, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)) &&
           link->function != function)
        chain = link->pNext;
    return (VkLayerDeviceCreateInfo *)link;
}

static VkResult on_CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *asked,
                                const VkAllocationCallbacks *allocator, VkDevice *handle) {
    const lap_vk_instance *instance = lap_vk_instance_of(gpu);
    VkLayerDeviceCreateInfo *link = find_link(asked->pNext, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *loader = find_link(asked->pNext, VK_LOADER_DATA_CALLBACK);
    if (!link || !loader)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    link->u.pLayerInfo = below->pNext;
    lap_vk_device *device = calloc(1, sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    const lap_settings *settings = lap_session_settings();
    device->for_webgpu = lap_vk_expected() == LAP_HOOKED_DEVICE;
    lap_vk_request request = {.info = *asked, .wants_executables = !device->for_webgpu};
    if (settings)
        lap_vk_request_features(instance, gpu, &request, &device->features);
    device->features.statistics |= settings && settings->detail == GPULAP_DETAIL_DISPATCHES;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    VkResult result = create(gpu, &request.info, allocator, handle);
    free(request.extensions);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    device->handle = *handle;
    device->gpu = gpu;
    device->instance = instance;
    device->next.GetDeviceProcAddr = below->pfnNextGetDeviceProcAddr;
    device->adopt = loader->u.pfnSetDeviceLoaderData;
    device->generation = lap_generation;
    load_functions(device);
    if (!lap_vk_register(&lap_vk_devices, *handle, device)) {
        device->next.DestroyDevice(*handle, allocator);
        free(device);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (device->for_webgpu)
        lap_vk_start_resets(device);
    else if (settings)
        start_timing(device, asked, settings);
    return VK_SUCCESS;
}

static void on_DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_withdraw(device);
    if (lap_vk_is_watched(device))
        stop_timing(device);
    lap_vk_stop_resets(device);
    device->next.DestroyDevice(handle, allocator);
    free(device);
}

const lap_vk_hook lap_vk_device_hooks[] = {
    LAP_VK_HOOK(CreateDevice), LAP_VK_HOOK(DestroyDevice), {0}};
