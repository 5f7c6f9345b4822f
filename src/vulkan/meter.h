/* What a command buffer needs, while it is recorded, to find its rows' workloads. */
#ifndef LAP_VULKAN_METER_H
#define LAP_VULKAN_METER_H

#include "vulkan/bindings.h"
#include "vulkan/stretch.h"
#include "vulkan/tally.h"

typedef struct lap_vk_member {
    const char *name;
    lap_workload work;
} lap_vk_member;

typedef struct lap_vk_meter {
    struct lap_vk_meter *next_spare;
    lap_bound_set of_call, of_pass; /* What the latest dispatch or draw binds, and the open pass. */

    /* What draws use, until the bindings change. */
    struct {
        lap_workload work; /* Their setup, and the bytes that each binds. */
        lap_topology topology;
        bool indexed, meshes, internal;
    } draws;

    lap_vk_tally pass;
    lap_workload earlier;                        /* The open run before its last barrier... */
    lap_vk_tally latest;                         /* ...and after it. */
    lap_vk_member members[LAP_VK_NAMED_MEMBERS]; /* Of its stretch, once that has several. */
    lap_vk_bindings bindings;
} lap_vk_meter;

/* These need the device's lock. Taking gives one with nothing bound, or NULL when out of memory.
 * Returning accepts NULL. */
lap_vk_meter *lap_vk_take_meter(lap_vk_device *device);
void lap_vk_return_meter(lap_vk_device *device, lap_vk_meter *meter);
void lap_vk_free_meters(lap_vk_device *device);

/* For the next pass. */
static inline void lap_vk_empty_pass(lap_vk_meter *meter) {
    lap_vk_start_tally(&meter->pass, &(lap_workload){0});
    lap_empty_bound_set(&meter->of_pass);
    meter->bindings.changed = true;
}

#endif
