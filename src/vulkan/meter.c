#include "vulkan/meter.h"

#include <stdlib.h>

lap_vk_meter *lap_vk_take_meter(lap_vk_device *device) {
    lap_vk_meter *meter = device->spare_meters;
    if (meter)
        device->spare_meters = meter->next_spare;
    else if (!(meter = calloc(1, sizeof *meter)))
        return NULL;
    lap_vk_unbind_all(&meter->bindings);
    return meter;
}

void lap_vk_return_meter(lap_vk_device *device, lap_vk_meter *meter) {
    if (!meter)
        return;
    meter->next_spare = device->spare_meters;
    device->spare_meters = meter;
}

void lap_vk_free_meters(lap_vk_device *device) {
    for (lap_vk_meter *meter = device->spare_meters, *next; meter; meter = next) {
        next = meter->next_spare;
        lap_bound_set_free(&meter->of_call);
        lap_bound_set_free(&meter->of_pass);
        lap_vk_free_bindings(&meter->bindings);
        free(meter);
    }
}
