#include "stage.h"

#include "message.h"

static const WGPUTextureFormat OFFSCREEN_FORMAT = WGPUTextureFormat_RGBA8Unorm;

static bool open_device(example_device *gpu) {
    /* The default limits would refuse large meshes that the adapter can hold. */
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(gpu->adapter, &limits);
    WGPUDeviceDescriptor descriptor = {.requiredLimits = &limits};
    /* An adapter without timestamps adds none, and the profiler then uses the fence detail. */
    gpulap_features features;
    gpulap_request_timestamps(gpu->adapter, &descriptor, &features);
    return example_open_device(gpu, descriptor);
}

bool stage_open(stage *set, scene *world, bool headless) {
    *set = (stage){.world = world};
    example_device *gpu = &set->gpu;
    if (!example_open_instance(gpu))
        return false;
    if (!headless && !window_open(&set->pane, gpu->instance))
        complain("no X11 display, so running headless");
    if (!example_open_adapter(gpu, set->pane.surface) || !open_device(gpu) ||
        (stage_has_window(set) && !window_attach(&set->pane, gpu)) ||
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
