/* Many programs never destroy their device, so its frames are flushed as the process exits. */
#ifndef LAP_VULKAN_EXIT_H
#define LAP_VULKAN_EXIT_H

#include "vulkan/device.h"

/* This thread has made a device, or submits. That also arranges the flush. */
void lap_vk_drive(void);
bool lap_vk_is_driving(void);

/* Takes it out of lap_vk_devices, once no such flush is using it. */
void lap_vk_withdraw(const lap_vk_device *device);

#endif
