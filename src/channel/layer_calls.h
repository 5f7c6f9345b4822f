/* How the WebGPU hooks keep the Vulkan layer, in the same process, from timing a device twice.
 * WebGPU gives out no Vulkan handle, so each call is about what its own thread makes. */
#ifndef LAP_LAYER_CALLS_H
#define LAP_LAYER_CALLS_H

#include "frames/adoption.h"

/* Also its SONAME. */
#define LAP_LAYER_FILE "libgpulap-vulkan.so"

typedef enum lap_expected {
    LAP_NOTHING_OF_OURS,
    LAP_HOOKED_DEVICE, /* The hooks will time it. */
    LAP_OWN_QUERY_SET  /* One of the hooks' pool, on wgpu-native; see vulkan/resets.h. */
} lap_expected;

typedef struct lap_layer_calls {
    /* Says what this thread is about to ask WebGPU for. It holds until the next call. */
    void (*expect)(lap_expected what);
    /* The gpulap library has just made a profiler on this thread, for a device that the hooks never
     * saw. The layer stops timing that device. */
    void (*leave_device_to_library)(void);
} lap_layer_calls;

/* The layer defines it. NULL unless `build` is its own LAP_BUILD. */
GPULAP_API const lap_layer_calls *gpulap_layer_calls(const char *build);

#endif
