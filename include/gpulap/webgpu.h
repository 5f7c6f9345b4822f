/* gpulap for webgpu.h. This header includes the profiler, completion, kernel timing and pacing.
 *
 * Any thread may call these functions, but use each encoder from one thread at a time. No call
 * blocks unless it says so. A function that replaces a WebGPU call always makes that call, with the
 * same ownership, even if the profiler is NULL or cannot time it. The other functions do nothing
 * with a NULL profiler. Encoders and queues must come from the profiler's device. Names are copied.
 *
 * wgpu-native holds a lock during its error and device-lost callbacks. From those callbacks, and
 * from Dawn's spontaneous callbacks, call only gpulap_completion_lose_device. */
#ifndef GPULAP_WEBGPU_H
#define GPULAP_WEBGPU_H

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

#include "kernel.h"
#include "pacer.h"
#include "profiler.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Storage for what gpulap_request_timestamps adds to a device request. Its fields are private. */
typedef struct gpulap_features {
    WGPUFeatureName names[256];
    struct gpulap_dawn_toggles {
        WGPUChainedStruct chain;
        size_t enabled_count;
        const char *const *enabled;
        size_t disabled_count;
        const char *const *disabled;
    } toggles;
    const char *disabled[128];
} gpulap_features;

/* Adds the adapter's timestamp features to a device request, keeping all that it asks for already.
 * On Dawn it also switches off the rounding of timestamps. The descriptor then points into storage,
 * which must last until the request is made. */
GPULAP_API gpulap_status gpulap_request_timestamps(WGPUAdapter adapter,
                                                   WGPUDeviceDescriptor *descriptor,
                                                   gpulap_features *storage);

/* Use gpulap_create and gpulap_completion_create. The sizes let options grow between releases. */
GPULAP_API gpulap_profiler *gpulap_create_sized(WGPUAdapter adapter, WGPUDevice device,
                                                const gpulap_options *options, size_t size,
                                                gpulap_error *error);
GPULAP_API gpulap_completion *
gpulap_completion_create_sized(WGPUDevice device, const gpulap_completion_options *options,
                               size_t size, gpulap_error *error);

/* Returns a profiler, which gpulap_destroy frees, or NULL with the cause in *error. The profiler
 * holds a reference to the device. The adapter is used only to describe the device. The adapter,
 * options and error may be NULL. A device without timestamps gets the fence detail. */
static inline gpulap_profiler *gpulap_create(WGPUAdapter adapter, WGPUDevice device,
                                             const gpulap_options *options, gpulap_error *error) {
    return gpulap_create_sized(adapter, device, options, sizeof *options, error);
}

/* Returns a completion, which gpulap_completion_destroy frees, or NULL with the cause in *error. It
 * holds a reference to the device, and needs no device feature. The options and error may be
 * NULL. */
static inline gpulap_completion *gpulap_completion_create(WGPUDevice device,
                                                          const gpulap_completion_options *options,
                                                          gpulap_error *error) {
    return gpulap_completion_create_sized(device, options, sizeof *options, error);
}

/* These replace wgpuCommandEncoderBegin*Pass, and time the pass under its label. The descriptor is
 * not changed, and its own timestamp writes still happen. */
GPULAP_API WGPUComputePassEncoder
gpulap_begin_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                          const WGPUComputePassDescriptor *descriptor);
GPULAP_API WGPURenderPassEncoder
gpulap_begin_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                         const WGPURenderPassDescriptor *descriptor);

/* These replace wgpu*PassEncoderEnd, and are optional. They add the pass's CPU time, and let gpulap
 * use encoder timestamps to time a pass that has its own timestamp writes. */
GPULAP_API void gpulap_end_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                        WGPUComputePassEncoder pass);
GPULAP_API void gpulap_end_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                       WGPURenderPassEncoder pass);

/* Call these between passes. A group covers the passes, copies and groups inside it, and needs no
 * timestamps of its own. */
GPULAP_API gpulap_status gpulap_begin_group(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                            const char *name);
GPULAP_API gpulap_status gpulap_end_group(gpulap_profiler *profiler, WGPUCommandEncoder encoder);

/* Call these between passes, around copies or clears. On a device without encoder timestamps, the
 * scope has only a CPU time. Calling either inside an open pass is a WebGPU error. gpulap cannot
 * catch that mistake, because it does not see every pass end. */
GPULAP_API gpulap_status gpulap_begin_copy(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                           const char *name);
GPULAP_API gpulap_status gpulap_end_copy(gpulap_profiler *profiler, WGPUCommandEncoder encoder);

/* Call these inside a pass that gpulap began, around some of its work. The scopes may nest, and
 * their timestamps slow the work down. On a device without in-pass timestamps, a scope has only a
 * CPU time. End each scope before you end its pass. After wgpu*PassEncoderEnd, any of these calls
 * is a WebGPU error that gpulap cannot catch. */
GPULAP_API gpulap_status gpulap_begin_dispatches(gpulap_profiler *profiler,
                                                 WGPUCommandEncoder encoder,
                                                 WGPUComputePassEncoder pass, const char *name);
GPULAP_API gpulap_status gpulap_end_dispatches(gpulap_profiler *profiler,
                                               WGPUCommandEncoder encoder,
                                               WGPUComputePassEncoder pass);
GPULAP_API gpulap_status gpulap_begin_draws(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                            WGPURenderPassEncoder pass, const char *name);
GPULAP_API gpulap_status gpulap_end_draws(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                          WGPURenderPassEncoder pass);

/* Replaces wgpuCommandEncoderFinish. At the frame and fence details, the descriptor's label names
 * the row of the encoder or submit. */
GPULAP_API WGPUCommandBuffer gpulap_finish(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                           const WGPUCommandBufferDescriptor *descriptor);

/* Replaces wgpuQueueSubmit. The command buffers need not come from gpulap_finish. It blocks only
 * under the fence_wait option. */
GPULAP_API void gpulap_submit(gpulap_profiler *profiler, WGPUQueue queue, size_t count,
                              const WGPUCommandBuffer *commands);

/* Replaces wgpu-native's wgpuQueueSubmitForIndex. On other implementations, it submits and returns
 * 0. */
GPULAP_API uint64_t gpulap_submit_for_index(gpulap_profiler *profiler, WGPUQueue queue,
                                            size_t count, const WGPUCommandBuffer *commands);

/* gpulap_finish, then gpulap_submit. The caller still releases the encoder. */
GPULAP_API void gpulap_finish_and_submit(gpulap_profiler *profiler, WGPUQueue queue,
                                         WGPUCommandEncoder encoder);

/* Tell gpulap that this work will not be submitted, before you release it. These calls are
 * optional. Without them, gpulap keeps a reference to the work for a while, and then counts it as
 * abandoned. */
GPULAP_API void gpulap_discard_encoder(gpulap_profiler *profiler, WGPUCommandEncoder encoder);
GPULAP_API void gpulap_discard_commands(gpulap_profiler *profiler, WGPUCommandBuffer commands);

/* Adds one call of a kernel to the pass: sets its pipeline and bind groups, and dispatches. */
typedef void (*gpulap_kernel_encoder)(void *user, WGPUComputePassEncoder pass);

/* Use gpulap_time_kernel. */
GPULAP_API gpulap_status gpulap_time_kernel_sized(WGPUAdapter adapter, WGPUDevice device,
                                                  gpulap_kernel_encoder encode, void *user,
                                                  const gpulap_kernel_options *options,
                                                  size_t options_size, gpulap_kernel_time *result,
                                                  size_t result_size, gpulap_error *error);

/* Runs the kernel many times and times it, and BLOCKS until that is done. It needs no profiler and
 * no device feature, but nothing else may submit work meanwhile. In a browser, it returns
 * GPULAP_ERROR_WOULD_BLOCK. Even with GPULAP_OK there may be no time, and result->reason then says
 * why. The adapter, options and error may be NULL. */
static inline gpulap_status gpulap_time_kernel(WGPUAdapter adapter, WGPUDevice device,
                                               gpulap_kernel_encoder encode, void *user,
                                               const gpulap_kernel_options *options,
                                               gpulap_kernel_time *result, gpulap_error *error) {
    return gpulap_time_kernel_sized(adapter, device, encode, user, options, sizeof *options, result,
                                    sizeof *result, error);
}

#ifdef __cplusplus
}
#endif
#endif
