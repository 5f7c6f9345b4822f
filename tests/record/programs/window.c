/* Steps that draw to a window. */
#include "gpu.h"

#include <X11/Xlib.h>

static WGPUSurface surface;

/* It holds a second reference for a while, as a C++ wrapper would. */
STEP(window) {
    Display *display = XOpenDisplay(NULL);
    if (!display)
        abort();
    WGPUSurfaceSourceXlibWindow source = {
        .chain.sType = WGPUSType_SurfaceSourceXlibWindow,
        .display = display,
        .window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 32, 32, 0, 0, 0)};
    XSync(display, False);
    surface = wgpuInstanceCreateSurface(gpu->instance,
                                        &(WGPUSurfaceDescriptor){.nextInChain = &source.chain});
    wgpuSurfaceAddRef(surface);
    wgpuSurfaceConfigure(surface,
                         &(WGPUSurfaceConfiguration){.device = gpu->device,
                                                     .format = WGPUTextureFormat_BGRA8Unorm,
                                                     .usage = WGPUTextureUsage_RenderAttachment,
                                                     .width = 32,
                                                     .height = 32,
                                                     .presentMode = WGPUPresentMode_Fifo});
    wgpuSurfaceRelease(surface);
}

/* Its block draws the picture. */
STEP(present) {
    WGPUSurfaceTexture current = {0};
    wgpuSurfaceGetCurrentTexture(surface, &current);
    set_target(current.texture);
    run_steps(self->block);
    printf("presented %u\n", wgpuSurfacePresent(surface));
    wgpuTextureRelease(current.texture);
}

/* Makes shaders until malloc gives one the address of a surface that is gone, and builds with it.
 */
STEP(reuse_surfaces) {
    WGPUSurface gone[48];
    for (size_t index = 0; index < sizeof gone / sizeof *gone; index++) {
        step_window(self);
        gone[index] = surface;
    }
    for (size_t index = 0; index < sizeof gone / sizeof *gone; index++)
        wgpuSurfaceRelease(gone[index]);
    for (int tries = 0; tries < 5000; tries++) {
        WGPUShaderModule module = make_shader("", "@compute @workgroup_size(1) fn main() {}");
        for (size_t index = 0; index < sizeof gone / sizeof *gone; index++)
            if ((void *)module == (void *)gone[index]) {
                puts("an address is reused");
                fflush(stdout);
                build_kernel(&(WGPUComputePipelineDescriptor){
                    .compute = {.module = module, .entryPoint = text("main")}});
                return;
            }
    }
}
