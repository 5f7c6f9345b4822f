/* Hooks for textures and their views: their memory, and the names that passes get from them. */
#include "capture/errors.h"
#include "capture/memory.h"

#include "base/hash.h"

LAP_HOOK_RESOURCE_REFERENCES(Texture)
LAP_HOOK_ALIKE_REFERENCES(TextureView)

static void describe(lap_image *image, const WGPUTextureDescriptor *descriptor) {
    image->format = descriptor->format;
    image->shape = (lap_texture_shape){
        .block = lap_block_of_format(descriptor->format, LAP_HAS_NORM16_FORMATS),
        .volume = descriptor->dimension == WGPUTextureDimension_3D,
        .width = descriptor->size.width,
        .height = descriptor->size.height,
        .layers = descriptor->size.depthOrArrayLayers,
        .mips = descriptor->mipLevelCount,
        .samples = descriptor->sampleCount};
}

WGPUTexture lap_on_DeviceCreateTexture(WGPUDevice handle, const WGPUTextureDescriptor *descriptor) {
    uint32_t errors = lap_errors_heard;
    WGPUTexture texture = lap_real.DeviceCreateTexture(handle, descriptor);
    lap_device *device = lap_device_of(handle);
    lap_image *image = lap_add_resource(texture, device, sizeof *image, 0);
    if (image)
        describe(image, descriptor);
    if (image && descriptor->usage & WGPUTextureUsage_RenderAttachment)
        image->name = lap_guess_for_target(lap_label_of(descriptor->label),
                                           lap_has_depth_or_stencil(image->shape.block),
                                           descriptor->size.width, descriptor->size.height);
    uint64_t bytes = image ? (uint64_t)lap_texture_bytes(image->shape) : 0;
    if (texture)
        lap_book(device, bytes ? &image->resource : NULL, LAP_OBJECT_TEXTURE, descriptor->label,
                 bytes, errors);
    return texture;
}

void lap_on_TextureSetLabel(WGPUTexture texture, WGPUStringView label) {
    lap_real.TextureSetLabel(texture, label);
    lap_relabel(texture, label);
}

void lap_on_TextureDestroy(WGPUTexture texture) {
    lap_write_off(lap_find_resource(texture));
    lap_real.TextureDestroy(texture);
}

/* So many of `all` from `first`, or as many as there are. */
static uint32_t take_range(uint32_t all, uint32_t first, uint32_t count) {
    return LAP_MIN(count, all - LAP_MIN(first, all));
}

static void narrow(lap_image *view, const lap_image *texture,
                   const WGPUTextureViewDescriptor *descriptor) {
    lap_texture_shape shape = texture->shape;
    uint64_t first_layer = 0;
    view->format = descriptor && descriptor->format ? descriptor->format : texture->format;
    if (descriptor) {
        bool flat = descriptor->dimension == WGPUTextureViewDimension_2D;
        bool cube = descriptor->dimension == WGPUTextureViewDimension_Cube;
        first_layer = descriptor->baseArrayLayer;
        shape.first_mip = descriptor->baseMipLevel;
        shape.mips = take_range(shape.mips, shape.first_mip, descriptor->mipLevelCount);
        if (!shape.volume)
            shape.layers = take_range(shape.layers, descriptor->baseArrayLayer,
                                      flat   ? 1
                                      : cube ? 6
                                             : descriptor->arrayLayerCount);
    }
    view->shape = shape;
    uint64_t key =
        lap_hash_word(texture->resource.key, (uint64_t)shape.first_mip << 32 | shape.mips);
    view->bound = (lap_bound){lap_hash_word(key, first_layer << 32 | shape.layers),
                              (uint64_t)lap_texture_bytes(shape), true};
}

static void describe_view(lap_image *view, lap_image *texture,
                          const WGPUTextureViewDescriptor *descriptor) {
    view->resource.parts[view->resource.part_count++] =
        (lap_part){.held = lap_hold(&texture->resource)};
    narrow(view, texture, descriptor);
    if (texture->name.rank != LAP_RANK_NONE)
        view->name = lap_guess_for_view(
            descriptor ? lap_label_of(descriptor->label) : (lap_label){0}, &texture->name);
}

WGPUTextureView lap_on_TextureCreateView(WGPUTexture handle,
                                         const WGPUTextureViewDescriptor *descriptor) {
    WGPUTextureView made = lap_real.TextureCreateView(handle, descriptor);
    lap_image *texture = lap_find_resource(handle);
    lap_device *device = texture ? texture->resource.device : NULL;
    lap_lock_alike();
    lap_image *view = lap_add_alike_resource(made, device, sizeof *view, 1);
    if (texture && view)
        describe_view(view, texture, descriptor);
    lap_unlock_alike();
    /* Each frame has to make one of the surface's. */
    if (texture && !texture->of_surface)
        lap_count_object(device, LAP_OBJECT_OTHER);
    return made;
}

void lap_on_SurfaceConfigure(WGPUSurface surface, const WGPUSurfaceConfiguration *configuration) {
    lap_real.SurfaceConfigure(surface, configuration);
    lap_device *device = lap_device_of(configuration->device);
    lap_facts *facts = lap_add_object(lap_surface_key(surface), device);
    if (facts)
        facts->surface =
            (lap_surface){configuration->format, configuration->width, configuration->height};
    if (lap_device_acquire(device)) {
        lap_framing_saw_surface(&device->watcher.framing);
        lap_device_release(device);
    }
}

/* The texture is not the program's, and so is in no account. */
void lap_on_SurfaceGetCurrentTexture(WGPUSurface surface, WGPUSurfaceTexture *current) {
    lap_hooked_call call =
        lap_begin_call(lap_surface_key(surface), "getCurrentTexture", GPULAP_ACTIVITY_WAIT);
    lap_real.SurfaceGetCurrentTexture(surface, current);
    lap_end_call(call);
    const lap_facts *facts = lap_find_object(lap_surface_key(surface));
    lap_image *image =
        lap_add_resource(current->texture, facts ? facts->device : NULL, sizeof *image, 0);
    if (!facts || !image)
        return;
    describe(image,
             &(WGPUTextureDescriptor){.size = {facts->surface.width, facts->surface.height, 1},
                                      .format = facts->surface.format,
                                      .mipLevelCount = 1,
                                      .sampleCount = 1});
    image->of_surface = true;
    image->name = LAP_SURFACE_GUESS;
}
