/* Hooks for the objects that passes get their names from, and for buffers. */
#include "capture/callbacks.h"
#include "capture/device.h"

LAP_HOOK_REFERENCES(Texture)
LAP_HOOK_REFERENCES(TextureView)
LAP_HOOK_REFERENCES(ShaderModule)
LAP_HOOK_ADD_REF(ComputePipeline)
LAP_HOOK_ADD_REF(RenderPipeline)
LAP_HOOK_ADD_REF(Buffer)

WGPUTexture lap_on_DeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor *descriptor) {
    WGPUTexture texture = lap_real.DeviceCreateTexture(device, descriptor);
    bool attachable = descriptor->usage & WGPUTextureUsage_RenderAttachment;
    lap_facts *facts = lap_add_object(texture, attachable ? lap_device_of(device) : NULL);
    if (facts)
        facts->name = lap_guess_for_texture(descriptor);
    return texture;
}

WGPUTextureView lap_on_TextureCreateView(WGPUTexture texture,
                                         const WGPUTextureViewDescriptor *descriptor) {
    WGPUTextureView view = lap_real.TextureCreateView(texture, descriptor);
    const lap_facts *whole = lap_find_object(texture);
    lap_facts *facts = lap_add_object(view, whole ? whole->device : NULL);
    if (whole && facts) {
        lap_guess own = lap_guess_from(
            descriptor ? lap_label_of(descriptor->label) : (lap_label){0}, LAP_RANK_TARGET);
        facts->name = lap_better_guess(whole->name, own);
    }
    return view;
}

WGPUShaderModule lap_on_DeviceCreateShaderModule(WGPUDevice device,
                                                 const WGPUShaderModuleDescriptor *descriptor) {
    lap_call call = lap_begin_call(device, "createShaderModule", GPULAP_ACTIVITY_SHADER);
    WGPUShaderModule module = lap_real.DeviceCreateShaderModule(device, descriptor);
    lap_end_call(call);
    lap_facts *facts = lap_add_object(module, call.device);
    if (facts) {
        facts->name = lap_guess_from(lap_label_of(descriptor->label), LAP_RANK_SHADER);
        facts->shader = lap_read_shader(descriptor);
    }
    return module;
}

/* Ends the call, under the name that it gives. */
static void name_pipeline(void *pipeline, lap_call call, WGPUStringView label,
                          WGPUShaderModule module, WGPUStringView entry_point,
                          WGPUShaderStage stage) {
    lap_facts *facts = lap_add_object(pipeline, call.device);
    if (!facts) {
        lap_end_call(call);
        return;
    }
    const lap_facts *found = lap_find_object(module), unknown = {0};
    const lap_facts *shader = found ? found : &unknown;
    lap_guess entry = lap_guess_for_entry_point(lap_label_of(entry_point));
    if (entry.rank == LAP_RANK_NONE && stage != WGPUShaderStage_Vertex)
        entry = stage == WGPUShaderStage_Compute ? shader->shader.compute : shader->shader.fragment;
    facts->name = lap_guess_for_pipeline(lap_label_of(label), entry, shader->name);
    facts->ordinal = lap_take_ordinal(&call.device->ordinals, &facts->name);
    char longer[64 + sizeof facts->name.text];
    snprintf(longer, sizeof longer, "%.32s %s", call.scope.name, facts->name.text);
    call.scope.name = gpulap_begin_cpu(call.device->profiler, longer).name;
    lap_end_call(call);
}

WGPUComputePipeline
lap_on_DeviceCreateComputePipeline(WGPUDevice device,
                                   const WGPUComputePipelineDescriptor *descriptor) {
    lap_call call = lap_begin_call(device, "createComputePipeline", GPULAP_ACTIVITY_PIPELINE);
    WGPUComputePipeline pipeline = lap_real.DeviceCreateComputePipeline(device, descriptor);
    name_pipeline(pipeline, call, descriptor->label, descriptor->compute.module,
                  descriptor->compute.entryPoint, WGPUShaderStage_Compute);
    return pipeline;
}

WGPURenderPipeline
lap_on_DeviceCreateRenderPipeline(WGPUDevice device,
                                  const WGPURenderPipelineDescriptor *descriptor) {
    lap_call call = lap_begin_call(device, "createRenderPipeline", GPULAP_ACTIVITY_PIPELINE);
    WGPURenderPipeline pipeline = lap_real.DeviceCreateRenderPipeline(device, descriptor);
    const WGPUFragmentState *fragment = descriptor->fragment;
    if (fragment)
        name_pipeline(pipeline, call, descriptor->label, fragment->module, fragment->entryPoint,
                      WGPUShaderStage_Fragment);
    else
        name_pipeline(pipeline, call, descriptor->label, descriptor->vertex.module,
                      descriptor->vertex.entryPoint, WGPUShaderStage_Vertex);
    return pipeline;
}

static void release_pipeline(const void *pipeline) {
    lap_facts last;
    if (lap_release_object(pipeline, &last))
        lap_return_ordinal(&last.device->ordinals, last.ordinal);
}

void lap_on_ComputePipelineRelease(WGPUComputePipeline pipeline) {
    release_pipeline(pipeline);
    lap_real.ComputePipelineRelease(pipeline);
}

void lap_on_RenderPipelineRelease(WGPURenderPipeline pipeline) {
    release_pipeline(pipeline);
    lap_real.RenderPipelineRelease(pipeline);
}

static const char mapped_bytes[] = "bytes mapped for writing";

WGPUBuffer lap_on_DeviceCreateBuffer(WGPUDevice handle, const WGPUBufferDescriptor *descriptor) {
    WGPUBuffer buffer = lap_real.DeviceCreateBuffer(handle, descriptor);
    lap_device *device = lap_enter(lap_device_of(handle));
    bool mappable = descriptor->usage & (WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite);
    lap_facts *facts = lap_add_object(buffer, mappable ? device : NULL);
    if (facts)
        facts->buffer_size = descriptor->size;
    if (device && descriptor->mappedAtCreation) {
        lap_move_on(&device->framing);
        lap_count(device, mapped_bytes, (double)descriptor->size);
    }
    lap_leave(device);
    return buffer;
}

WGPUFuture lap_on_BufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                                 WGPUBufferMapCallbackInfo callback) {
    const lap_facts *facts = lap_find_object(buffer);
    lap_device *owner = facts ? facts->device : NULL, *device = lap_enter(owner);
    if (facts && device && mode == WGPUMapMode_Read)
        lap_saw_readback(&device->framing);
    else if (facts && offset <= facts->buffer_size)
        lap_count(device, mapped_bytes, (double)LAP_MIN(size, facts->buffer_size - offset));
    lap_leave(device);
    return lap_real.BufferMapAsync(buffer, mode, offset, size,
                                   lap_wrap_map_callback(callback, owner, buffer));
}

void lap_on_BufferUnmap(WGPUBuffer buffer) {
    const lap_device *device = lap_device_of(buffer);
    lap_real.BufferUnmap(buffer);
    /* A destroyed device refuses the unmap. */
    if (device && !device->destroyed)
        lap_abort_held_map(buffer);
}

void lap_on_BufferDestroy(WGPUBuffer buffer) {
    lap_real.BufferDestroy(buffer);
    lap_abort_held_map(buffer);
}

void lap_on_BufferRelease(WGPUBuffer buffer) {
    if (lap_release_object(buffer, NULL))
        lap_abort_held_map(buffer);
    lap_real.BufferRelease(buffer);
}
