/* What the steps do in one way on wgpu-native, and in another on Dawn. */
#ifndef TEST_IMPLEMENTATION_H
#define TEST_IMPLEMENTATION_H

#include <gpulap/webgpu.h>

#ifdef WGPU_PASS_TIMESTAMP_WRITES_INIT
typedef WGPUPassTimestampWrites compute_stamps;
#define WORK_DONE_MESSAGE __attribute__((unused)) WGPUStringView message,
#define IMMEDIATE "var<immediate>"
#define SPECIAL_BIND_GROUPS 4
#else
typedef WGPUComputePassTimestampWrites compute_stamps;
#define WORK_DONE_MESSAGE
#define IMMEDIATE "var<push_constant>"
#define SPECIAL_BIND_GROUPS 5
#endif

/* Of every callback that a step asks for. */
extern WGPUCallbackMode callback_mode;

WGPUInstance make_instance(void);
/* For a request that wgpu-native answers at once. */
void await_answer(WGPUFuture future);

/* Asks for a feature and for immediates, in storage that lasts. */
void make_special(WGPUDeviceDescriptor *descriptor, WGPULimits *limits);
void describe_extensions(void);

/* These run the callbacks that are due. */
void wait_for_queue(void);
void poll_queue(void);

uint64_t submit_for_index(WGPUCommandBuffer commands);
void wait_for_index(uint64_t index);

WGPUPipelineLayout make_layout_with_immediates(WGPUPipelineLayoutDescriptor layout, uint32_t bytes);
/* Dawn refuses to read those that were never set. */
void zero_immediates(WGPUComputePassEncoder pass);
void set_immediates(WGPUComputePassEncoder pass, uint32_t offset, uint32_t size, const void *data);

/* In the background, where that is implemented. */
WGPUComputePipeline build_kernel(const WGPUComputePipelineDescriptor *descriptor);

/* Four draws. */
void multi_draw(WGPURenderPassEncoder pass, WGPUBuffer zeros);

#endif
