#include "vulkan/template.h"

#include "vulkan/device.h"

#include <stdlib.h>

lap_vk_template *lap_vk_take_template(lap_vk_device *device, bool simultaneous) {
    lap_vk_template *template = device->spare_templates;
    if (template)
        device->spare_templates = template->next_spare;
    else if (!(template = calloc(1, sizeof *template)))
        return NULL;
    /* The host cannot step in between two runs that are both pending. */
    bool resets_itself = simultaneous || !device->features.host_reset;
    *template = (lap_vk_template){.marks = template->marks,
                                  .chunks = template->chunks,
                                  .workloads = template->workloads,
                                  .bounds = template->bounds,
                                  .effects = template->effects,
                                  .thread = lap_thread_number(),
                                  .simultaneous = simultaneous,
                                  .resets_itself = resets_itself,
                                  .copied = resets_itself || device->features.lavapipe,
                                  .references = 1};
    return template;
}

void lap_vk_release_template(lap_vk_device *device, lap_vk_template *template) {
    if (!template || --template->references > 0)
        return;
    for (size_t index = 0; template->calls && index < template->marks.count; index++)
        lap_vk_release_template(device, template->marks.items[index].called);
    while (template->chunks.count > 0)
        lap_vk_return_chunk(device, template->chunks.items[--template->chunks.count]);
    template->marks.count = template->workloads.count = template->bounds.count = 0;
    template->effects.count = 0;
    template->next_spare = device->spare_templates;
    device->spare_templates = template;
}

void lap_vk_free_templates(lap_vk_device *device) {
    for (lap_vk_template *template = device->spare_templates, *next; template; template = next) {
        next = template->next_spare;
        free(template->marks.items);
        free(template->chunks.items);
        free(template->workloads.items);
        free(template->bounds.items);
        free(template->effects.items);
        free(template);
    }
}
