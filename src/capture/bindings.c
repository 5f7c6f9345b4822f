/* Hooks for the groups and buffers that are set in a render pass or a bundle. */
#include "capture/device.h"

static lap_tally *tally_of(const void *encoder) {
    const lap_facts *facts = atomic_load_explicit(&lap_open_tallies, memory_order_relaxed)
                                 ? lap_find_object(encoder)
                                 : NULL;
    return facts ? facts->pass.tally : NULL;
}

#define HOOK_BINDINGS(type)                                                                        \
    void lap_on_##type##SetBindGroup(WGPU##type in, uint32_t index, WGPUBindGroup group,           \
                                     size_t count, const uint32_t *offsets) {                      \
        lap_tally *tally = tally_of(in);                                                           \
        if (tally)                                                                                 \
            lap_tally_bind_group(tally, index, group, count, offsets);                             \
        lap_real.type##SetBindGroup(in, index, group, count, offsets);                             \
    }                                                                                              \
    void lap_on_##type##SetVertexBuffer(WGPU##type in, uint32_t index, WGPUBuffer buffer,          \
                                        uint64_t offset, uint64_t size) {                          \
        lap_tally *tally = tally_of(in);                                                           \
        if (tally)                                                                                 \
            lap_tally_vertex_buffer(tally, index, buffer, offset, size);                           \
        lap_real.type##SetVertexBuffer(in, index, buffer, offset, size);                           \
    }                                                                                              \
    void lap_on_##type##SetIndexBuffer(WGPU##type in, WGPUBuffer buffer, WGPUIndexFormat format,   \
                                       uint64_t offset, uint64_t size) {                           \
        lap_tally *tally = tally_of(in);                                                           \
        if (tally)                                                                                 \
            lap_tally_index_buffer(tally, buffer, offset, size);                                   \
        lap_real.type##SetIndexBuffer(in, buffer, format, offset, size);                           \
    }

HOOK_BINDINGS(RenderPassEncoder)
HOOK_BINDINGS(RenderBundleEncoder)
