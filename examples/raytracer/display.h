/* The render passes, which put the picture and the readout on a target of the same size. */
#ifndef DEMO_DISPLAY_H
#define DEMO_DISPLAY_H

#include "readout.h"
#include "resources.h"

typedef struct display {
    const example_device *gpu;
    WGPURenderPipeline picture_pipeline, overlay_pipeline;
    WGPUBindGroup picture;
    WGPUBuffer quads;
    extent size;
} display;

/* Borrows the device. Complains on failure; either way the caller releases the display. */
bool display_create(display *screen, const example_device *gpu, WGPUTextureFormat target_format);

/* Call it before the first frame, and whenever the picture is replaced. */
void display_set_picture(display *screen, const image *picture, extent size);

void display_submit(const display *screen, gpulap_profiler *profiler, WGPUTextureView target,
                    const readout *words);

void display_release(display *screen);

#endif
