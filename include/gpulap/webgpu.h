/* gpulap on webgpu.h. This header brings in the profiler, completion, kernels and pacing.
 *
 * Any thread may call these functions, one thread at a time for each encoder, and none blocks
 * unless it says so. Those that stand in for a WebGPU call always make that call, with the same
 * ownership, even when the profiler is NULL or cannot time it. The rest do nothing with a NULL
 * profiler. Encoders and queues must come from the profiler's device. Names are copied.
 *
 * wgpu-native holds a lock during its error and device-lost callbacks. From those, and from
 * Dawn's spontaneous callbacks, call nothing but gpulap_completion_lose_device. */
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

/* Room for what is added to a device request. Its fields are gpulap's. */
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

/* A profiler for gpulap_destroy to free, or NULL with the cause in *error. It holds a reference to
 * the device. The adapter only names the device; it, options and error may be NULL. A device
 * without timestamps gets the fence detail. */
static inline gpulap_profiler *gpulap_create(WGPUAdapter adapter, WGPUDevice device,
                                             const gpulap_options *options, gpulap_error *error) {
    return gpulap_create_sized(adapter, device, options, sizeof *options, error);
}

/* For gpulap_completion_destroy to free, or NULL with the cause in *error. It holds a reference to
 * the device, and needs no feature. Options and error may be NULL. */
static inline gpulap_completion *gpulap_completion_create(WGPUDevice device,
                                                          const gpulap_completion_options *options,
                                                          gpulap_error *error) {
    return gpulap_completion_create_sized(device, options, sizeof *options, error);
}

/* Stand in for wgpuCommandEncoderBegin*Pass, and time the pass under its label. The descriptor is
 * not changed, and timestamp writes of its own stay in force. */
GPULAP_API WGPUComputePassEncoder
gpulap_begin_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                          const WGPUComputePassDescriptor *descriptor);
GPULAP_API WGPURenderPassEncoder
gpulap_begin_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                         const WGPURenderPassDescriptor *descriptor);

/* Stand in for wgpu*PassEncoderEnd. Optional: they add the pass's CPU time, and let encoder stamps
 * time a pass that has timestamp writes of its own. */
GPULAP_API void gpulap_end_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                        WGPUComputePassEncoder pass);
GPULAP_API void gpulap_end_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                       WGPURenderPassEncoder pass);

/* Between passes. A group spans the passes, copies and groups within it, and costs no stamps. */
GPULAP_API gpulap_status gpulap_begin_group(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                            const char *name);
GPULAP_API gpulap_status gpulap_end_group(gpulap_profiler *profiler, WGPUCommandEncoder encoder);

/* Between passes, around copies or clears. Only CPU-timed where there are no encoder stamps.
 * Inside an open pass, either call is a WebGPU error that gpulap cannot see coming: a pass may be
 * ended without it, so it takes the pass for ended. */
GPULAP_API gpulap_status gpulap_begin_copy(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                           const char *name);
GPULAP_API gpulap_status gpulap_end_copy(gpulap_profiler *profiler, WGPUCommandEncoder encoder);

/* Inside a pass that gpulap began, around some of its work; they may nest. Their stamps disturb
 * that work. Only CPU-timed where there are no in-pass stamps. End each scope before its pass:
 * after wgpu*PassEncoderEnd, any of these calls is a WebGPU error that gpulap cannot see coming. */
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

/* Stands in for wgpuCommandEncoderFinish. At the frame and fence details, the descriptor's label
 * names the encoder or submit. */
GPULAP_API WGPUCommandBuffer gpulap_finish(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                           const WGPUCommandBufferDescriptor *descriptor);

/* Stands in for wgpuQueueSubmit. The buffers need not come from gpulap_finish. Blocks only under
 * the fence_wait option. */
GPULAP_API void gpulap_submit(gpulap_profiler *profiler, WGPUQueue queue, size_t count,
                              const WGPUCommandBuffer *commands);

/* The same, for wgpu-native's wgpuQueueSubmitForIndex. Elsewhere it submits, and returns 0. */
GPULAP_API uint64_t gpulap_submit_for_index(gpulap_profiler *profiler, WGPUQueue queue,
                                            size_t count, const WGPUCommandBuffer *commands);

/* gpulap_finish, then gpulap_submit. The caller still releases the encoder. */
GPULAP_API void gpulap_finish_and_submit(gpulap_profiler *profiler, WGPUQueue queue,
                                         WGPUCommandEncoder encoder);

/* Say that work will not be submitted, before releasing it. Optional: gpulap otherwise keeps a
 * reference to it for a while, and then counts it as abandoned. */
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

/* BLOCKS while it runs the kernel many times over, and times it. It needs no profiler and no
 * feature, but nothing else may submit meanwhile. A browser gets GPULAP_ERROR_WOULD_BLOCK. Even
 * with GPULAP_OK there may be no time: see result->reason. Adapter, options and error may be NULL.
 */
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
