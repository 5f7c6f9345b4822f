#include "library/linked.h"

#if defined(LAP_BROWSER_HEADER)
#define OWN_FUNCTIONS(X)
#elif defined(LAP_DAWN_HEADER)
#define OWN_FUNCTIONS LAP_DAWN_FUNCTIONS
#else
#define OWN_FUNCTIONS LAP_NATIVE_FUNCTIONS
#endif

#define LINKED(name) .name = wgpu##name,
const lap_api lap_linked = {LAP_STANDARD_FUNCTIONS(LINKED) OWN_FUNCTIONS(LINKED)};

WGPULimits lap_device_limits(WGPUDevice device) {
#ifdef LAP_LEGACY_HEADER
    WGPUSupportedLimits supported = {0};
    wgpuDeviceGetLimits(device, &supported);
    return supported.limits;
#else
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(device, &limits);
    return limits;
#endif
}
