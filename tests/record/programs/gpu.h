/* What the steps of a script share. */
#ifndef TEST_GPU_H
#define TEST_GPU_H

#include "implementation.h"
#include "script.h"

typedef struct gpu_state {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUBuffer total; /* Each plain pass changes it, in a way that depends on their order. */
    WGPUComputePipeline advance;
    WGPUBindGroup bindings;
} gpu_state;

/* The device in use. */
extern gpu_state *gpu;

/* Makes what a plain pass needs. */
void use_device(WGPUDevice device);
void bind_total(WGPUBindGroupLayout layout);

/* This thread's encoder, which is made when it is first needed. */
WGPUCommandEncoder encoder(void);
WGPUCommandEncoder take_encoder(void);

/* Dispatches gpu->advance. */
void advance_total(WGPUComputePassEncoder pass);
WGPUShaderModule make_shader(const char *label, const char *wgsl);
WGPUBuffer make_buffer(WGPUBufferUsage usage, uint64_t size);

WGPUComputePassEncoder open_compute_pass(void);
WGPURenderPassEncoder open_render_pass(void);

/* Work of known sizes, which goes through the calls that are given. */
typedef struct kernel_calls {
    void (*set_group)(uint32_t index, WGPUBindGroup group);
    void (*dispatch)(WGPUComputePipeline pipeline, const char *name, uint32_t x, uint32_t y);
} kernel_calls;
void encode_kernels(kernel_calls calls);
void encode_scene(WGPURenderPassEncoder (*begin)(WGPUCommandEncoder,
                                                 const WGPURenderPassDescriptor *));

/* Later render passes draw to it. */
void set_target(WGPUTexture texture);

/* Empty text is no text. */
static inline WGPUStringView text(const char *string) {
    return (WGPUStringView){*string ? string : NULL, WGPU_STRLEN};
}

static inline void print_message(const char *what, unsigned status, WGPUStringView message) {
    printf("%s %u: %.*s\n", what, status, (int)message.length, message.data ? message.data : "");
}

#endif
