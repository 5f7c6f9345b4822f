#ifndef LAP_CAPTURE_CHECK_COPIES_H
#define LAP_CAPTURE_CHECK_COPIES_H

#include "capture/functions.h"
#include "capture/resources.h"
#include "outputs/steps.h"

/* How a copy lays out one layer of the texture, with rows that are `row_bytes` apart. The size of a
 * texel is 0 if the format is not known. */
lap_picture_rows lap_rows_of_copy(const lap_image *texture, WGPUTextureAspect aspect,
                                  WGPUExtent3D size, uint32_t row_bytes);

#endif
