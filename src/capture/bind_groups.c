/* Hooks for bind groups, and for the layouts and samplers that go with them. */
#include "capture/memory.h"

LAP_HOOK_RESOURCE_REFERENCES(BindGroup)
LAP_HOOK_ALIKE_REFERENCES(BindGroupLayout)
LAP_HOOK_ALIKE_REFERENCES(PipelineLayout)

typedef struct group_layout {
    lap_resource resource;
    bool empty;
    uint32_t dynamic_count;
    uint32_t dynamic_bindings[LAP_MAX_DYNAMIC_OFFSETS];
} group_layout;

WGPUSampler lap_on_DeviceCreateSampler(WGPUDevice device, const WGPUSamplerDescriptor *descriptor) {
    lap_count_object(lap_device_of(device), LAP_OBJECT_OTHER);
    return lap_real.DeviceCreateSampler(device, descriptor);
}

static void describe(group_layout *layout, const WGPUBindGroupLayoutDescriptor *descriptor) {
    layout->empty = descriptor->entryCount == 0;
    for (size_t index = 0; index < descriptor->entryCount; index++)
        if (descriptor->entries[index].buffer.hasDynamicOffset &&
            layout->dynamic_count < LAP_MAX_DYNAMIC_OFFSETS)
            layout->dynamic_bindings[layout->dynamic_count++] = descriptor->entries[index].binding;
}

WGPUBindGroupLayout
lap_on_DeviceCreateBindGroupLayout(WGPUDevice handle,
                                   const WGPUBindGroupLayoutDescriptor *descriptor) {
    WGPUBindGroupLayout made = lap_real.DeviceCreateBindGroupLayout(handle, descriptor);
    lap_device *device = lap_device_of(handle);
    lap_count_object(device, LAP_OBJECT_OTHER);
    lap_lock_alike();
    group_layout *layout = lap_add_alike_resource(made, device, sizeof *layout, 0);
    if (layout)
        describe(layout, descriptor);
    lap_unlock_alike();
    return made;
}

static WGPUBindGroupLayout watch_layout_of(const void *pipeline, WGPUBindGroupLayout given) {
    const lap_facts *facts = lap_find_object(pipeline);
    lap_lock_alike();
    group_layout *layout =
        lap_add_alike_resource(given, facts ? facts->device : NULL, sizeof *layout, 0);
    if (facts && layout)
        layout->resource.owner = facts->pipeline.automatic_layout;
    lap_unlock_alike();
    return given;
}

WGPUBindGroupLayout lap_on_ComputePipelineGetBindGroupLayout(WGPUComputePipeline pipeline,
                                                             uint32_t index) {
    return watch_layout_of(pipeline, lap_real.ComputePipelineGetBindGroupLayout(pipeline, index));
}

WGPUBindGroupLayout lap_on_RenderPipelineGetBindGroupLayout(WGPURenderPipeline pipeline,
                                                            uint32_t index) {
    return watch_layout_of(pipeline, lap_real.RenderPipelineGetBindGroupLayout(pipeline, index));
}

WGPUPipelineLayout
lap_on_DeviceCreatePipelineLayout(WGPUDevice handle,
                                  const WGPUPipelineLayoutDescriptor *descriptor) {
    WGPUPipelineLayout made = lap_real.DeviceCreatePipelineLayout(handle, descriptor);
    lap_device *device = lap_device_of(handle);
    lap_count_object(device, LAP_OBJECT_OTHER);
    lap_lock_alike();
    lap_resource *layout = lap_add_alike_resource(made, device, sizeof *layout, 0);
    for (size_t index = 0; layout && index < LAP_MIN(descriptor->bindGroupLayoutCount, 32);
         index++) {
        const group_layout *group = lap_find_resource(descriptor->bindGroupLayouts[index]);
        if (descriptor->bindGroupLayouts[index] && !(group && group->empty))
            layout->groups |= 1U << index;
    }
    lap_unlock_alike();
    return made;
}

/* Dynamic offsets come in the order of their bindings' numbers. */
static uint32_t dynamic_offset_of(const group_layout *layout, uint32_t binding) {
    uint32_t place = 0;
    bool dynamic = false;
    for (uint32_t index = 0; layout && index < layout->dynamic_count; index++) {
        place += layout->dynamic_bindings[index] <= binding;
        dynamic |= layout->dynamic_bindings[index] == binding;
    }
    return dynamic ? place : 0;
}

static void add_entry(lap_resource *group, const group_layout *layout,
                      const WGPUBindGroupEntry *entry) {
    lap_part *next = &group->parts[group->part_count];
    if (entry->buffer) {
        lap_resource *buffer = lap_find_resource(entry->buffer);
        *next++ =
            (lap_part){lap_hold(buffer), lap_buffer_range(buffer, entry->offset, entry->size),
                       entry->offset, dynamic_offset_of(layout, entry->binding), entry->binding};
    } else if (entry->textureView) {
        lap_image *view = lap_find_resource(entry->textureView);
        *next++ = view ? (lap_part){.held = lap_hold(&view->resource),
                                    .bound = view->bound,
                                    .binding = entry->binding}
                       : (lap_part){.bound = LAP_UNKNOWN_BOUND(true)};
    } else if (!entry->sampler) {
        /* An extension, such as an array or an external texture. */
        *next++ = (lap_part){.bound = LAP_UNKNOWN_BOUND(false)};
        *next++ = (lap_part){.bound = LAP_UNKNOWN_BOUND(true)};
    }
    group->part_count = (size_t)(next - group->parts);
}

WGPUBindGroup lap_on_DeviceCreateBindGroup(WGPUDevice handle,
                                           const WGPUBindGroupDescriptor *descriptor) {
    WGPUBindGroup made = lap_real.DeviceCreateBindGroup(handle, descriptor);
    lap_device *device = lap_device_of(handle);
    lap_count_object(device, LAP_OBJECT_BIND_GROUP);
    size_t parts = descriptor->entryCount;
    for (size_t index = 0; index < descriptor->entryCount; index++)
        parts += !descriptor->entries[index].buffer && !descriptor->entries[index].textureView;
    const group_layout *layout = lap_find_resource(descriptor->layout);
    lap_resource *group = lap_add_resource(made, device, sizeof *group, parts);
    if (!group)
        return made;
    group->owner = layout ? layout->resource.owner : 0;
    for (size_t index = 0; index < descriptor->entryCount; index++)
        add_entry(group, layout, &descriptor->entries[index]);
    return made;
}
