/* Stands in for the WebGPU calls that a graph makes, so that it can run without a device. A program
 * that links this gets these definitions in place of the real ones. */
#ifndef GRAPH_STUB_H
#define GRAPH_STUB_H

#include <gpulap/graph.h>

typedef struct stub_state {
    long live;             /* References to objects, of any type. */
    long creations;        /* Of buffers and textures. */
    long refused_creation; /* The number of one that fails for want of memory, or 0. */
    long views_made;
    bool lost;
    bool huge_limits;

    /* The commands recorded: "[" and "]" for a compute pass, "{" and "}" for a render pass, a debug
     * group's label and ";", "d" for a dispatch, and "i" with the offset for an indirect one. */
    bool logging;
    char log[1024];
    WGPUBuffer indirect;
    WGPURenderPassColorAttachment color;
    WGPURenderPassDepthStencilAttachment depth;
} stub_state;

extern stub_state stub;

/* Neither needs releasing. */
WGPUDevice stub_device(void);
WGPUCommandEncoder stub_encoder(void);

WGPUTexture stub_viewed_texture(WGPUTextureView view);
const WGPUTextureViewDescriptor *stub_view_descriptor(WGPUTextureView view);

#endif
