/* The compute passes, which turn geometry into a finished picture. */
#ifndef DEMO_TRACER_H
#define DEMO_TRACER_H

#include "camera.h"
#include "geometry.h"

typedef struct tracer tracer;

/* Borrows the device and geometry. Complains and returns NULL on failure. */
tracer *tracer_create(const example_device *gpu, const geometry *buffers);

/* Starts a new picture, or complains. Call it before the first frame. */
bool tracer_resize(tracer *rays, extent size);

/* Submits one frame, or complains. While the camera is still, the picture is the mean of all. */
bool tracer_submit(tracer *rays, gpulap_profiler *profiler, const camera *view, bool moving);

/* The same for a still camera, in bands from the top down. Each starts at a multiple of the step.
 */
#define TRACER_ROW_STEP 16
bool tracer_submit_rows(tracer *rays, gpulap_profiler *profiler, const camera *view,
                        uint32_t first_row, uint32_t rows);

/* RGBA8 that holds sRGB values. Borrowed until the next resize. */
const image *tracer_picture(const tracer *rays);

/* NULL is ignored. */
void tracer_destroy(tracer *rays);

#endif
