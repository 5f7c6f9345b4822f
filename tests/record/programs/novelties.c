/* Steps whose labels and shaders never come twice. */
#include "gpu.h"

/* Of letters alone, so that no part of it can be taken for a counter. */
static const char *new_word(void) {
    static uint64_t state = 1;
    static char word[13];
    for (size_t at = 0; at < sizeof word - 1; at++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        word[at] = (char)('g' + (state >> 33) % 20);
    }
    return word;
}

STEP(novel_group) {
    wgpuCommandEncoderPushDebugGroup(encoder(), text(new_word()));
    run_steps(self->block);
    wgpuCommandEncoderPopDebugGroup(encoder());
}

STEP(novel_buffer) {
    wgpuBufferRelease(wgpuDeviceCreateBuffer(
        gpu->device, &(WGPUBufferDescriptor){
                         .label = text(new_word()), .usage = WGPUBufferUsage_Storage, .size = 4}));
}

STEP(novel_shader) {
    char wgsl[64];
    snprintf(wgsl, sizeof wgsl, "// %s", new_word());
    wgpuShaderModuleRelease(make_shader("", wgsl));
}
