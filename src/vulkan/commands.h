/* The program's command pools and buffers, and the hooks of their lives. */
#ifndef LAP_VULKAN_COMMANDS_H
#define LAP_VULKAN_COMMANDS_H

#include "base/hash.h"
#include "vulkan/recorder.h"

/* Every command looks its buffer up, so a buffer that is begun takes a seat here if its own is
 * free, and keeps it until it is freed. Only a buffer's own user reads past the handle. */
typedef struct lap_vk_seat {
    _Atomic(VkCommandBuffer) handle;
    lap_vk_recorder *recorder;
} lap_vk_seat;
extern lap_vk_seat lap_vk_seats[1 << 13];

static inline lap_vk_seat *lap_vk_seat_of(VkCommandBuffer handle) {
    return &lap_vk_seats[lap_hash_word(0, (uintptr_t)handle) % LAP_COUNT(lap_vk_seats)];
}

/* For a buffer without a seat. NULL if it is unknown. */
lap_vk_recorder *lap_vk_find_recorder(lap_vk_device *device, VkCommandBuffer handle);

static inline lap_vk_recorder *lap_vk_any_recorder(lap_vk_device *device, VkCommandBuffer handle) {
    const lap_vk_seat *seat = lap_vk_seat_of(handle);
    return seat->handle == handle ? seat->recorder : lap_vk_find_recorder(device, handle);
}

/* NULL unless the buffer is being recorded, and has a template. */
static inline lap_vk_recorder *lap_vk_recorder_of(lap_vk_device *device, VkCommandBuffer handle) {
    lap_vk_recorder *found = lap_vk_any_recorder(device, handle);
    return found && found->meter ? found : NULL;
}

/* The same for one that has been recorded. */
static inline lap_vk_recorder *lap_vk_recorded(lap_vk_device *device, VkCommandBuffer handle) {
    lap_vk_recorder *found = lap_vk_any_recorder(device, handle);
    return found && found->template ? found : NULL;
}

/* The buffer is submitted for a second time since it was recorded. */
void lap_vk_note_resubmission(lap_vk_recorder *recorder);

/* As the device goes. */
void lap_vk_free_commands(lap_vk_device *device);

#endif
