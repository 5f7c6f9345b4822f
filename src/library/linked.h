/* The WebGPU that the program links. */
#ifndef LAP_LIBRARY_LINKED_H
#define LAP_LIBRARY_LINKED_H

#include "webgpu/api.h"

extern const lap_api lap_linked;

WGPULimits lap_device_limits(WGPUDevice device);

#endif
