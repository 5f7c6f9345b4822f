/* Passes whose dispatches and draws are timed one by one at GPULAP_DETAIL_DISPATCHES. At any other
 * detail, each call here only makes the matching WebGPU call and counts dispatches. If a pass makes
 * one dispatch through these calls, it must make all of its dispatches through them. The profiler
 * may be NULL.
 *
 * On a device without in-pass timestamps, gpulap splits a compute pass at each dispatch and
 * restores its state, so set that state through these calls too. Use each encoder from one thread
 * at a time. No call blocks. Names are UTF-8 and are copied. */
#ifndef GPULAP_DISPATCHES_H
#define GPULAP_DISPATCHES_H

#include "webgpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An open pass. The caller keeps it, and must close it before finishing the encoder. */
typedef struct gpulap_pass {
    /* One of these is the WebGPU pass, borrowed, for calls that this header does not wrap. Each
     * dispatch may replace `compute`, so set no state on it directly. */
    WGPUComputePassEncoder compute;
    WGPURenderPassEncoder render;

    struct {
        gpulap_profiler *profiler;
        WGPUCommandEncoder encoder;
        const char *pipeline;
        struct lap_pass_state *state;
        bool timed, counted;
    } own; /* gpulap's. */
} gpulap_pass;

/* As gpulap_begin_compute_pass and gpulap_begin_render_pass. */
GPULAP_API gpulap_pass gpulap_open_compute_pass(gpulap_profiler *profiler,
                                                WGPUCommandEncoder encoder,
                                                const WGPUComputePassDescriptor *descriptor);
GPULAP_API gpulap_pass gpulap_open_render_pass(gpulap_profiler *profiler,
                                               WGPUCommandEncoder encoder,
                                               const WGPURenderPassDescriptor *descriptor);
/* Ends and releases the pass. */
GPULAP_API void gpulap_close_pass(gpulap_pass *pass);

/* These work in both kinds of pass. A debug group gets a row that covers the work inside it. */
GPULAP_API void gpulap_push_debug_group(gpulap_pass *pass, const char *name);
GPULAP_API void gpulap_pop_debug_group(gpulap_pass *pass);
GPULAP_API void gpulap_set_bind_group(gpulap_pass *pass, uint32_t index, WGPUBindGroup group,
                                      size_t offset_count, const uint32_t *dynamic_offsets);

/* For a compute pass. A dispatch's row is named by the pipeline's name, which may be NULL, and by
 * the workgroup count. */
GPULAP_API void gpulap_set_compute_pipeline(gpulap_pass *pass, WGPUComputePipeline pipeline,
                                            const char *name);
/* Offset and size are in bytes. wgpu-native 27 calls these push constants. */
GPULAP_API void gpulap_set_immediates(gpulap_pass *pass, uint32_t offset, uint32_t size,
                                      const void *data);
GPULAP_API void gpulap_dispatch(gpulap_pass *pass, uint32_t x, uint32_t y, uint32_t z);
GPULAP_API void gpulap_dispatch_indirect(gpulap_pass *pass, WGPUBuffer buffer, uint64_t offset);

/* For a render pass. It is never split, so set its other state directly on `render`. A draw's row
 * is named by the pipeline's name, and has a time only on a device with in-pass timestamps. */
GPULAP_API void gpulap_set_render_pipeline(gpulap_pass *pass, WGPURenderPipeline pipeline,
                                           const char *name);
GPULAP_API void gpulap_draw(gpulap_pass *pass, uint32_t vertices, uint32_t instances,
                            uint32_t first_vertex, uint32_t first_instance);
GPULAP_API void gpulap_draw_indexed(gpulap_pass *pass, uint32_t indices, uint32_t instances,
                                    uint32_t first_index, int32_t base_vertex,
                                    uint32_t first_instance);
GPULAP_API void gpulap_draw_indirect(gpulap_pass *pass, WGPUBuffer buffer, uint64_t offset);
GPULAP_API void gpulap_draw_indexed_indirect(gpulap_pass *pass, WGPUBuffer buffer, uint64_t offset);

#ifdef __cplusplus
}
#endif
#endif
