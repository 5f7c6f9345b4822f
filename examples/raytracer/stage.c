#include "stage.h"

#include "message.h"

static const WGPUTextureFormat OFFSCREEN_FORMAT = WGPUTextureFormat_RGBA8Unorm;

bool stage_furnish(stage *set, scene *world) {
    const example_device *gpu = &set->gpu;
    set->world = world;
    if ((stage_has_window(set) && !window_attach(&set->pane, gpu)) ||
        !geometry_upload(&set->buffers, gpu, world))
        return false;
    set->rays = tracer_create(gpu, &set->buffers);
    return set->rays && display_create(&set->screen, gpu,
                                       stage_has_window(set) ? set->pane.configuration.format
                                                             : OFFSCREEN_FORMAT);
}

bool stage_resize(stage *set, extent size) {
    if (!tracer_resize(set->rays, size) ||
        !display_set_picture(&set->screen, tracer_picture(set->rays), size))
        return false;
    if (!stage_has_window(set)) {
        image_release(&set->offscreen);
        set->offscreen = make_image(&set->gpu, "target", size, OFFSCREEN_FORMAT,
                                    WGPUTextureUsage_RenderAttachment);
    }
    set->path = orbit_round(set->world, (float)size.width / (float)size.height);
    set->size = size;
    return !set->gpu.errors ||
           FAIL("the device has no room for %ux%u pixels", size.width, size.height);
}

void stage_close(stage *set) {
    display_release(&set->screen);
    tracer_destroy(set->rays);
    geometry_release(&set->buffers);
    image_release(&set->offscreen);
    window_close(&set->pane);
    example_close(&set->gpu);
}
