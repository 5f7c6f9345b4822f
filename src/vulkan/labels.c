#include "vulkan/labels.h"

#include "vulkan/commands.h"
#include "vulkan/hooks.h"
#include "vulkan/progress.h"
#include "vulkan/queue.h"
#include "vulkan/runs.h"

static void close_from(lap_vk_labels *labels, uint32_t index) {
    labels->count = index;
    labels->too_deep = 0;
}

static void close_leaked(lap_vk_labels *labels, lap_vk_moment now) {
    if (labels->leaks && labels->count > 0 && labels->items[0].opened.frame != now.frame)
        close_from(labels, 0);
}

void lap_vk_open(lap_vk_labels *labels, const char *name, lap_vk_moment now) {
    /* One that is still open from an earlier submit was never closed, and starts again. */
    for (uint32_t index = 0; name && index < labels->count; index++)
        if (labels->items[index].name == name && labels->items[index].opened.serial != now.serial)
            close_from(labels, index);
    /* So were those that pile up from frame to frame under ever new names. */
    labels->leaks |= labels->count == LAP_VK_LABEL_DEPTH &&
                     labels->items[labels->count / 2].opened.frame != now.frame;
    close_leaked(labels, now);
    if (labels->count < LAP_VK_LABEL_DEPTH)
        labels->items[labels->count++] = (lap_vk_open_label){name, now, -1};
    else
        labels->too_deep++;
}

void lap_vk_close(lap_vk_labels *labels) {
    if (labels->too_deep > 0)
        labels->too_deep--;
    else if (labels->count > 0)
        labels->count--;
}

void lap_vk_restart_groups(lap_vk_labels *labels, int32_t first_span, lap_vk_moment now) {
    close_leaked(labels, now);
    for (uint32_t index = 0; index < labels->count; index++)
        if (labels->items[index].span >= first_span)
            labels->items[index].span = -1;
}

static void open_in_buffer(lap_vk_device *device, VkCommandBuffer commands, const char *text) {
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (!to || device->instance->hides_buffer_labels)
        return;
    const char *name = lap_vk_label(device, text);
    lap_vk_before_label(to, true);
    lap_vk_add_mark(to, (lap_vk_mark){.type = LAP_VK_OPEN_LABEL, .name = name});
    if (to->pass.open)
        lap_clue_open_group(&to->pass.clues, (lap_label){name, SIZE_MAX});
}

static void close_in_buffer(lap_vk_device *device, VkCommandBuffer commands) {
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (!to || device->instance->hides_buffer_labels)
        return;
    lap_vk_before_label(to, false);
    lap_vk_add_mark(to, (lap_vk_mark){.type = LAP_VK_CLOSE_LABEL});
    if (to->pass.open)
        lap_clue_pop_group(&to->pass.clues);
}

static void on_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands,
                                          const VkDebugUtilsLabelEXT *label) {
    lap_vk_device *device = lap_vk_device_of(commands);
    open_in_buffer(device, commands, label->pLabelName);
    if (device->next.CmdBeginDebugUtilsLabelEXT)
        device->next.CmdBeginDebugUtilsLabelEXT(commands, label);
}

static void on_CmdEndDebugUtilsLabelEXT(VkCommandBuffer commands) {
    lap_vk_device *device = lap_vk_device_of(commands);
    close_in_buffer(device, commands);
    if (device->next.CmdEndDebugUtilsLabelEXT)
        device->next.CmdEndDebugUtilsLabelEXT(commands);
}

static void on_CmdDebugMarkerBeginEXT(VkCommandBuffer commands,
                                      const VkDebugMarkerMarkerInfoEXT *marker) {
    lap_vk_device *device = lap_vk_device_of(commands);
    open_in_buffer(device, commands, marker->pMarkerName);
    device->next.CmdDebugMarkerBeginEXT(commands, marker);
}

static void on_CmdDebugMarkerEndEXT(VkCommandBuffer commands) {
    lap_vk_device *device = lap_vk_device_of(commands);
    close_in_buffer(device, commands);
    device->next.CmdDebugMarkerEndEXT(commands);
}

static void on_QueueBeginDebugUtilsLabelEXT(VkQueue handle, const VkDebugUtilsLabelEXT *label) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_queue *queue = lap_vk_queue_of(device, handle);
    if (queue && lap_vk_is_timed(device)) {
        const char *name = lap_vk_label(device, label->pLabelName);
        lap_vk_end_frame_if_due(device);
        lap_lock(&device->mutex);
        lap_vk_open(&queue->own_labels, name, lap_vk_now_on(queue));
        lap_unlock(&device->mutex);
    }
    if (device->next.QueueBeginDebugUtilsLabelEXT)
        device->next.QueueBeginDebugUtilsLabelEXT(handle, label);
}

static void on_QueueEndDebugUtilsLabelEXT(VkQueue handle) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_queue *queue = lap_vk_queue_of(device, handle);
    if (queue) {
        lap_lock(&device->mutex);
        lap_vk_close(&queue->own_labels);
        lap_unlock(&device->mutex);
    }
    if (device->next.QueueEndDebugUtilsLabelEXT)
        device->next.QueueEndDebugUtilsLabelEXT(handle);
}

const lap_vk_hook lap_vk_label_hooks[] = {LAP_VK_HOOK(CmdBeginDebugUtilsLabelEXT),
                                          LAP_VK_HOOK(CmdEndDebugUtilsLabelEXT),
                                          LAP_VK_HOOK(CmdDebugMarkerBeginEXT),
                                          LAP_VK_HOOK(CmdDebugMarkerEndEXT),
                                          LAP_VK_HOOK(QueueBeginDebugUtilsLabelEXT),
                                          LAP_VK_HOOK(QueueEndDebugUtilsLabelEXT),
                                          {0}};
