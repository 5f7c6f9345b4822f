/* The layer's side of channel/layer_calls.h: which devices another front end times. */
#ifndef LAP_VULKAN_SHARING_H
#define LAP_VULKAN_SHARING_H

#include "channel/layer_calls.h"

/* What the WebGPU hooks said that this thread is making. */
lap_expected lap_vk_expected(void);

struct lap_vk_device;

/* This thread is making a buffer, on any device. */
void lap_vk_see_buffer(const struct lap_vk_device *device, uint64_t bytes);

#endif
