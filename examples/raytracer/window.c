#include "window.h"

#include "message.h"

#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <stdio.h>

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS)
        glfwSetWindowShouldClose(handle, GLFW_TRUE);
}

bool window_open(window *pane, WGPUInstance instance) {
    *pane = (window){0};
#ifdef GLFW_PLATFORM_X11 /* From 3.4, GLFW would choose Wayland where it can. */
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        return false;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    pane->handle = glfwCreateWindow(64, 64, "gpulap demo", NULL, NULL);
    if (!pane->handle) {
        glfwTerminate();
        return false;
    }
    glfwSetKeyCallback(pane->handle, on_key);
    WGPUSurfaceSourceXlibWindow source = {.chain.sType = WGPUSType_SurfaceSourceXlibWindow,
                                          .display = glfwGetX11Display(),
                                          .window = glfwGetX11Window(pane->handle)};
    pane->surface =
        wgpuInstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = &source.chain});
    return true;
}

bool window_attach(window *pane, const example_device *gpu) {
    WGPUSurfaceCapabilities offered = {0};
    if (wgpuSurfaceGetCapabilities(pane->surface, gpu->adapter, &offered) != WGPUStatus_Success ||
        offered.formatCount == 0)
        return FAIL("%s cannot draw on this display; try --headless", gpu->name);
    pane->configuration = (WGPUSurfaceConfiguration){.device = gpu->device,
                                                     .format = offered.formats[0],
                                                     .usage = WGPUTextureUsage_RenderAttachment,
                                                     .presentMode = WGPUPresentMode_Fifo};
    /* These take the picture's values as they are. */
    for (size_t i = 0; i < offered.formatCount; i++)
        if (offered.formats[i] == WGPUTextureFormat_BGRA8Unorm ||
            offered.formats[i] == WGPUTextureFormat_RGBA8Unorm)
            pane->configuration.format = offered.formats[i];
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    return true;
}

void window_show(window *pane, extent size) {
    glfwSetWindowSize(pane->handle, (int)size.width, (int)size.height);
    glfwShowWindow(pane->handle);
}

bool window_poll(window *pane) {
    if (window_size(pane).width)
        glfwPollEvents();
    else
        glfwWaitEventsTimeout(0.1);
    return !glfwWindowShouldClose(pane->handle);
}

extent window_size(const window *pane) {
    int width, height;
    glfwGetFramebufferSize(pane->handle, &width, &height);
    if (width <= 0 || height <= 0 || glfwGetWindowAttrib(pane->handle, GLFW_ICONIFIED))
        return (extent){0};
    return (extent){width, height};
}

bool window_acquire(window *pane, extent size, image *target) {
    *target = (image){0};
    if (pane->configuration.width != size.width || pane->configuration.height != size.height) {
        pane->configuration.width = size.width;
        pane->configuration.height = size.height;
        wgpuSurfaceConfigure(pane->surface, &pane->configuration);
    }
    WGPUSurfaceTexture next = {0};
    wgpuSurfaceGetCurrentTexture(pane->surface, &next);
    switch (next.status) {
    case WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal:
    case WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal:
        *target = (image){next.texture, wgpuTextureCreateView(next.texture, NULL)};
        return true;
    case WGPUSurfaceGetCurrentTextureStatus_Timeout:
        return true;
    case WGPUSurfaceGetCurrentTextureStatus_Outdated:
        pane->configuration.width = 0; /* Has the next call configure it again. */
        return true;
    default:
        return FAIL("the window's surface was lost");
    }
}

void window_present(window *pane, image *target) {
    wgpuSurfacePresent(pane->surface);
    image_release(target);
}

void window_set_title(window *pane, const readout *words) {
    char title[sizeof *words + 32];
    snprintf(title, sizeof title, "gpulap demo | %s | %s | %s", words->time, words->rate,
             words->device);
    glfwSetWindowTitle(pane->handle, title);
}

void window_close(window *pane) {
    RELEASE(Surface, pane->surface);
    if (pane->handle)
        glfwTerminate();
    *pane = (window){0};
}
