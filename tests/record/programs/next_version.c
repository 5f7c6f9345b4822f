/* Stands before wgpu-native, and makes it seem a version that gpulap does not know. */
#include <dlfcn.h>
#include <string.h>
#include <wgpu.h>

__attribute__((visibility("default"))) uint32_t wgpuGetVersion(void) {
    return 99U << 24;
}

/* gpulap takes the library that has this function for the program's WebGPU. */
__attribute__((visibility("default"))) WGPUInstance
wgpuCreateInstance(const WGPUInstanceDescriptor *descriptor) {
    void *symbol = dlsym(RTLD_NEXT, "wgpuCreateInstance");
    WGPUProcCreateInstance real;
    memcpy(&real, &symbol, sizeof real);
    return real(descriptor);
}
