/* The render passes, which put the picture and the readout on a target of the same size. */
#ifndef DEMO_DISPLAY_H
#define DEMO_DISPLAY_H

#include "readout.h"
#include "resources.h"

#include <gpulap/graph.h>

typedef struct display {
    const example_device *gpu;
    WGPURenderPipeline picture_pipeline, overlay_pipeline;
    WGPUBindGroup picture;
    WGPUBuffer quads;
    extent size;
    WGPUTextureFormat format;
    gpulap_graph *graph;
    gpulap_resource target;
    uint64_t frames;
} display;

/* Borrows the device. Complains on failure; either way the caller releases the display. */
bool display_create(display *screen, const example_device *gpu, WGPUTextureFormat target_format);

/* Call it before the first frame, and whenever the picture is replaced. This and the next complain
 * on failure. */
bool display_set_picture(display *screen, const image *picture, extent size);

bool display_submit(display *screen, gpulap_profiler *profiler, const image *target,
                    const readout *words);

void display_release(display *screen);

#endif
