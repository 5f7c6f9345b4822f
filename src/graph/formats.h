/* The sizes of WebGPU's texture and vertex formats. */
#ifndef LAP_GRAPH_FORMATS_H
#define LAP_GRAPH_FORMATS_H

#include <gpulap/webgpu.h>

typedef struct lap_format {
    uint8_t block_bytes; /* 0 if the format is unknown. */
    bool depth, stencil;
    WGPUFeatureName feature; /* That the device needs for it, or 0. */
} lap_format;

lap_format lap_texture_format(WGPUTextureFormat format);
/* 0 if the format is unknown. */
uint32_t lap_vertex_bytes(WGPUVertexFormat format);

#endif
