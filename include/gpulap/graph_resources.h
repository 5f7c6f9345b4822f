/* Declaring a command graph's buffers, textures and views. gpulap/graph.h has the shared rules. */
#ifndef GPULAP_GRAPH_RESOURCES_H
#define GPULAP_GRAPH_RESOURCES_H

#include "plan.h"
#include "webgpu.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_graph gpulap_graph;

/* A handle to a buffer, a texture or a view. It is a plain value, which lasts as long as its graph.
 * A zeroed handle means no resource, and is what a refused declaration returns. */
typedef struct gpulap_resource {
    uint32_t graph, index;
} gpulap_resource;

typedef struct gpulap_buffer_descriptor {
    const char *id;
    uint64_t size; /* In bytes. A binding may be larger. */
    WGPUBufferUsage usage;
    gpulap_origin origin; /* Transient or imported. */
    bool persistent; /* Marks an import whose contents stay valid when its writer is skipped. */
    /* The default binding, borrowed for as long as the graph lasts. Setting it makes the buffer an
     * import, and fills in a size or usage that you left at zero. */
    WGPUBuffer buffer;
} gpulap_buffer_descriptor;

/* An external texture needs only its id and origin. */
typedef struct gpulap_texture_descriptor {
    const char *id;
    WGPUTextureFormat format;
    WGPUTextureViewDimension dimension; /* Default 2D, or 2D array with several layers. */
    uint32_t width, height;
    uint32_t layers, mips, samples; /* Default 1. Layers are a 3D texture's depth. */
    WGPUTextureUsage usage;
    gpulap_origin origin;
    /* The default binding, as for a buffer. It fills in any field that you left at zero. */
    WGPUTexture texture;
    bool persistent;
} gpulap_texture_descriptor;

/* Rows of a buffer. Offsets and sizes are in bytes. */
typedef struct gpulap_buffer_view_descriptor {
    gpulap_resource buffer;
    WGPUVertexFormat format;
    uint64_t offset;
    uint64_t rows;     /* Default: as many as fit. */
    uint64_t stride;   /* Default: the row size. */
    uint64_t row_size; /* Default: the format's. */
} gpulap_buffer_view_descriptor;

typedef struct gpulap_texture_view_descriptor {
    gpulap_resource texture;
    WGPUTextureAspect aspect;
    WGPUTextureViewDimension dimension; /* Default: the texture's, or 2D or 2D array for a part. */
    uint32_t first_mip, mip_count;      /* A count of zero takes all the rest. */
    uint32_t first_layer, layer_count;
} gpulap_texture_view_descriptor;

/* Use the calls below. The sizes let descriptors grow between releases. */
GPULAP_API gpulap_resource gpulap_graph_add_buffer_sized(gpulap_graph *graph,
                                                         const gpulap_buffer_descriptor *buffer,
                                                         size_t size, gpulap_error *error);
GPULAP_API gpulap_resource gpulap_graph_add_texture_sized(gpulap_graph *graph,
                                                          const gpulap_texture_descriptor *texture,
                                                          size_t size, gpulap_error *error);
GPULAP_API gpulap_resource gpulap_graph_view_buffer_sized(gpulap_graph *graph,
                                                          const gpulap_buffer_view_descriptor *view,
                                                          size_t size, gpulap_error *error);
GPULAP_API gpulap_resource
gpulap_graph_view_texture_sized(gpulap_graph *graph, const gpulap_texture_view_descriptor *view,
                                size_t size, gpulap_error *error);

/* Buffers and textures share one namespace of ids. A resource's handle also serves as a view of the
 * whole resource. */
static inline gpulap_resource gpulap_graph_add_buffer(gpulap_graph *graph,
                                                      const gpulap_buffer_descriptor *buffer,
                                                      gpulap_error *error) {
    return gpulap_graph_add_buffer_sized(graph, buffer, sizeof *buffer, error);
}

static inline gpulap_resource gpulap_graph_add_texture(gpulap_graph *graph,
                                                       const gpulap_texture_descriptor *texture,
                                                       gpulap_error *error) {
    return gpulap_graph_add_texture_sized(graph, texture, sizeof *texture, error);
}

static inline gpulap_resource gpulap_graph_view_buffer(gpulap_graph *graph,
                                                       const gpulap_buffer_view_descriptor *view,
                                                       gpulap_error *error) {
    return gpulap_graph_view_buffer_sized(graph, view, sizeof *view, error);
}

static inline gpulap_resource gpulap_graph_view_texture(gpulap_graph *graph,
                                                        const gpulap_texture_view_descriptor *view,
                                                        gpulap_error *error) {
    return gpulap_graph_view_texture_sized(graph, view, sizeof *view, error);
}

#ifdef __cplusplus
}
#endif
#endif
