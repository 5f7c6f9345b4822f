/* All that it takes to draw a scene: the device, the passes, and a window or an image. */
#ifndef DEMO_STAGE_H
#define DEMO_STAGE_H

#include "display.h"
#include "tracer.h"
#include "window.h"

typedef struct stage {
    const scene *world;
    example_device gpu;
    window pane;
    image offscreen; /* The target when there is no window. */
    geometry buffers;
    tracer *rays;
    display screen;
    orbit path;
    extent size;
} stage;

static inline bool stage_has_window(const stage *set) {
    return set->pane.surface != NULL;
}

/* For a stage that has its device and any window, and is otherwise zero. Borrows the scene.
 * Complains on failure; either way the caller closes the stage. */
bool stage_furnish(stage *set, scene *world);

/* Starts a new picture, or complains. Call it before the first frame. */
bool stage_resize(stage *set, extent size);

void stage_close(stage *set);

#endif
