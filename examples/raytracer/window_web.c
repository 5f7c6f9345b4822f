/* The page's canvas, as far as a stage uses a window. */
#include "window.h"

#include "message.h"

#include <emscripten/html5.h>

#ifdef WGPU_STRLEN
typedef WGPUEmscriptenSurfaceSourceCanvasHTMLSelector canvas_source;
#define CANVAS_SOURCE WGPUSType_EmscriptenSurfaceSourceCanvasHTMLSelector
#else
typedef WGPUSurfaceDescriptorFromCanvasHTMLSelector canvas_source;
#define CANVAS_SOURCE WGPUSType_SurfaceDescriptorFromCanvasHTMLSelector
#endif

static const char CANVAS[] = "#picture";

bool window_open(window *pane, WGPUInstance instance) {
    canvas_source source = {.chain.sType = CANVAS_SOURCE, .selector = example_text(CANVAS)};
    *pane = (window){.surface = wgpuInstanceCreateSurface(
                         instance, &(WGPUSurfaceDescriptor){.nextInChain = &source.chain})};
    return pane->surface != NULL;
}

bool window_attach(window *pane, const example_device *gpu) {
    WGPUSurfaceCapabilities offered = {0};
    wgpuSurfaceGetCapabilities(pane->surface, gpu->adapter, &offered);
    pane->configuration = (WGPUSurfaceConfiguration){.device = gpu->device,
                                                     .format = offered.formats[0],
                                                     .usage = WGPUTextureUsage_RenderAttachment,
                                                     .alphaMode = WGPUCompositeAlphaMode_Opaque,
                                                     .presentMode = WGPUPresentMode_Fifo};
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    return true;
}

void window_show(window *pane, extent size) {
    (void)pane;
    emscripten_set_canvas_element_size(CANVAS, (int)size.width, (int)size.height);
}

extent window_size(const window *pane) {
    (void)pane;
    int width = 0, height = 0;
    emscripten_get_canvas_element_size(CANVAS, &width, &height);
    return height > 0 ? (extent){width, height} : (extent){0};
}

bool window_acquire(window *pane, extent size, image *target) {
    if (pane->configuration.width != size.width || pane->configuration.height != size.height) {
        pane->configuration.width = size.width;
        pane->configuration.height = size.height;
        wgpuSurfaceConfigure(pane->surface, &pane->configuration);
    }
    WGPUSurfaceTexture next = {0};
    wgpuSurfaceGetCurrentTexture(pane->surface, &next);
    *target =
        (image){next.texture, next.texture ? wgpuTextureCreateView(next.texture, NULL) : NULL};
    return next.texture || FAIL("the canvas cannot be drawn on");
}

/* The browser shows the picture once the animation frame returns. */
void window_present(window *pane, image *target) {
    (void)pane;
    image_release(target);
}

/* The page shows the figures itself. */
void window_set_title(window *pane, const readout *words) {
    (void)pane, (void)words;
}

void window_close(window *pane) {
    RELEASE(Surface, pane->surface);
}
