#include "vulkan/progress.h"

#include "frames/boundaries.h"
#include "frames/delivery.h"
#include "vulkan/collect.h"
#include "vulkan/memory.h"

enum {
    OLD_NS = 20 * GPULAP_MILLISECOND,
    OLD_SUBMITS = 64,
    FEW_SPANS = 16,
    FLUSH_POLL_NS = GPULAP_MILLISECOND
};

void lap_vk_end_frame_at_wait(lap_vk_device *device) {
    device->progress.frame_is_due = device->progress.due_to_poll = false;
    if (!device->timed)
        return;
    lap_framing *framing = &device->watcher.framing;
    lap_framing_saw_wait(framing);
    /* Vulkan has no call that reads back, so a wait serves for whoever asks for that rule. */
    if (device->progress.ends_at_readback) {
        lap_framing_saw_readback(framing);
        lap_framing_end_if_read_back(framing);
    }
}

static bool take_flag(_Atomic bool *flag) {
    return *flag && atomic_exchange(flag, false);
}

void lap_vk_end_frame_if_due(lap_vk_device *device) {
    if (take_flag(&device->progress.frame_is_due) || take_flag(&device->progress.due_to_poll))
        lap_vk_end_frame_at_wait(device);
}

static bool catch_up(lap_vk_device *device, lap_vk_urgency urgency) {
    lap_lock(&device->mutex);
    bool all = lap_vk_collect(device, urgency);
    lap_unlock(&device->mutex);
    lap_frames_deliver(&device->frames);
    lap_frames_settle(&device->frames);
    device->progress.caught_up_ns = lap_now();
    device->progress.submits = 0;
    return all;
}

/* A software device is the CPU, and so gains nothing from a delay. A fence's bounds would widen. */
static bool is_overdue(const lap_vk_device *device) {
    size_t spans = device->progress.spans;
    return device->frames.device.software || device->frames.fenced || device->frames.exiting ||
           (spans > 0 && spans <= FEW_SPANS) || device->progress.submits >= OLD_SUBMITS ||
           lap_now() - device->progress.caught_up_ns > OLD_NS;
}

void lap_vk_while_waiting(lap_vk_device *device) {
    if (device->signals.done_work < device->signals.work || is_overdue(device))
        catch_up(device, LAP_VK_WHEN_SEEN_DONE);
}

void lap_vk_after_wait(lap_vk_device *device) {
    if (is_overdue(device))
        catch_up(device, LAP_VK_WHEN_SEEN_DONE);
}

void lap_vk_after_submit(lap_vk_device *device) {
    device->progress.submits++;
    lap_vk_after_wait(device);
}

void lap_vk_flush(lap_vk_device *device, int64_t deadline_ns) {
    lap_vk_end_frame_if_due(device);
    lap_vk_enter_newcomer(device);
    lap_framing_saw_exit(&device->watcher.framing);
    lap_frames_end(&device->frames, LAP_BY_EXIT);
    while (!catch_up(device, LAP_VK_WHEN_STAMPED) && lap_now() < deadline_ns)
        lap_sleep(FLUSH_POLL_NS);
    device->frames.exiting = true;
    catch_up(device, LAP_VK_AT_LAST);
}

/* A program often aborts at once, so all that is known goes out now. */
VkResult lap_vk_see_result(lap_vk_device *device, VkResult result) {
    if (result == VK_ERROR_DEVICE_LOST && lap_vk_is_watched(device)) {
        device->lost = true;
        if (!atomic_exchange(&device->progress.told_of_loss, true))
            lap_vk_flush(device, 0);
    }
    return result;
}
