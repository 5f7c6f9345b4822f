/* Makes the WebGPU hooks' stamps cheap. wgpu records a query reset before each, which costs the GPU
 * several times what the stamp does. For the hooks' own query pools, the layer leaves that command
 * out, and resets the queries from the host as the command buffer is submitted.
 *
 * That is the same to every command, provided that none before it still has those queries to use.
 * So a query is *held* from the submit of a command buffer that uses it until the program resets
 * that buffer, which it may do only once the buffer has run. A held query is reset by a command. */
#ifndef LAP_VULKAN_RESETS_H
#define LAP_VULKAN_RESETS_H

#include "vulkan/device.h"

/* For a device that the hooks time. Where it cannot be done, device->resets stays NULL, and
 * lap_vk_reset_hooks must not be handed out. */
void lap_vk_start_resets(lap_vk_device *device);
void lap_vk_stop_resets(lap_vk_device *device);

#endif
