/* An X11 window, or a page's canvas, and its WebGPU surface. */
#ifndef DEMO_WINDOW_H
#define DEMO_WINDOW_H

#include "readout.h"
#include "resources.h"

typedef struct window {
    struct GLFWwindow *handle;
    WGPUSurface surface; /* NULL when there is no window. */
    WGPUSurfaceConfiguration configuration;
} window;

/* Makes a hidden window. Returns false, silently, when there is no display. */
bool window_open(window *pane, WGPUInstance instance);

/* Chooses the surface's format, or complains. */
bool window_attach(window *pane, const example_device *gpu);

void window_show(window *pane, extent size);

/* Handles events. Returns false once the user has closed the window or pressed Esc. */
bool window_poll(window *pane);

/* Zero while minimised. */
extent window_size(const window *pane);

/* The next image to draw on. It is empty when there is none just now. Complains on failure. */
bool window_acquire(window *pane, extent size, image *target);

/* Shows the image and releases it. */
void window_present(window *pane, image *target);

void window_set_title(window *pane, const readout *words);

/* Accepts a window that never opened. */
void window_close(window *pane);

#endif
