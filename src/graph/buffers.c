/* Declaring buffers and their views. */
#include "graph/formats.h"
#include "graph/graph.h"

#include <inttypes.h>
#include <stdio.h>

bool lap_check_buffer(const char *id, uint64_t size, WGPUBufferUsage usage, WGPUBuffer buffer,
                      gpulap_error *error) {
    uint64_t actual = wgpuBufferGetSize(buffer), missing = usage & ~wgpuBufferGetUsage(buffer);
    if (actual < size)
        return LAP_REFUSE(error, ARGUMENT,
                          "'%s' needs %" PRIu64 " bytes, and its buffer has %" PRIu64, id, size,
                          actual);
    return !missing || LAP_REFUSE(error, ARGUMENT,
                                  "the buffer for '%s' lacks usage flags 0x%" PRIx64, id, missing);
}

static bool complete_buffer(const gpulap_graph *graph, gpulap_buffer_descriptor *given,
                            gpulap_error *error) {
    if (given->origin != GPULAP_TRANSIENT && given->origin != GPULAP_IMPORTED)
        return LAP_REFUSE(error, ARGUMENT, "buffer '%s' must be transient or imported", given->id);
    if (given->buffer) {
        given->origin = GPULAP_IMPORTED;
        given->size = given->size ? given->size : wgpuBufferGetSize(given->buffer);
        given->usage = given->usage ? given->usage : wgpuBufferGetUsage(given->buffer);
    }
    if (!given->size || !given->usage)
        return LAP_REFUSE(error, ARGUMENT, "buffer '%s' has no %s", given->id,
                          given->size ? "usage flags" : "size");
    if (given->size > graph->limits.maxBufferSize)
        return LAP_REFUSE(error, LIMIT,
                          "buffer '%s' has %" PRIu64 " bytes, past the device's limit of %" PRIu64,
                          given->id, given->size, graph->limits.maxBufferSize);
    if (given->persistent && given->origin == GPULAP_TRANSIENT)
        return LAP_REFUSE(error, ARGUMENT, "transient '%s' cannot be persistent", given->id);
    return !given->buffer ||
           lap_check_buffer(given->id, given->size, given->usage, given->buffer, error);
}

/* WebGPU allows a mappable buffer hardly any other usage, so those keep to their own kind. */
static bool find_family(gpulap_graph *graph, WGPUBufferUsage usage, uint32_t *family,
                        gpulap_error *error) {
    if (!(usage & (WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite)))
        return true;
    char name[32];
    snprintf(name, sizeof name, "usage 0x%" PRIx64, (uint64_t)usage);
    return lap_take_family(&graph->model, name, family, error);
}

static gpulap_resource add_buffer(gpulap_graph *graph, const gpulap_buffer_descriptor *buffer,
                                  size_t size, gpulap_error *error) {
    gpulap_buffer_descriptor given;
    lap_resource resource = {.kind = GPULAP_BUFFER};
    if (!lap_take_descriptor(graph, &given, sizeof given, buffer, size, error) ||
        !lap_take_resource_id(graph, given.id, &resource.id, error) ||
        !complete_buffer(graph, &given, error) ||
        !find_family(graph, given.usage, &resource.family, error))
        return (gpulap_resource){0};
    resource.bytes = given.size;
    resource.origin = (uint8_t)given.origin;
    resource.persistent = given.persistent;
    return lap_add_resource(
        graph, resource, (lap_storage){.usage = given.usage, .standing = given.buffer}, NULL,
        (lap_resource_view){.end = given.size, .end_layer = 1, .end_mip = 1, .end_aspect = 1},
        error);
}

gpulap_resource gpulap_graph_add_buffer_sized(gpulap_graph *graph,
                                              const gpulap_buffer_descriptor *buffer, size_t size,
                                              gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_resource handle = add_buffer(graph, buffer, size, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_add_buffer", &unheard);
    return handle;
}

static bool narrow_to_rows(const char *id, const gpulap_buffer_view_descriptor *given,
                           lap_resource_view *view, gpulap_error *error) {
    uint64_t format_size = lap_vertex_bytes(given->format);
    uint64_t row = given->row_size ? given->row_size : format_size;
    uint64_t stride = given->stride ? given->stride : row;
    if (!row || (given->format && !format_size))
        return LAP_REFUSE(error, ARGUMENT, "a view of '%s' needs a known format, or a row size",
                          id);
    if (given->rows != 1 && stride < row)
        return LAP_REFUSE(error, ARGUMENT,
                          "a view of '%s' has a stride of %" PRIu64 " for rows of %" PRIu64
                          " bytes",
                          id, stride, row);
    bool one_fits = given->offset <= view->end && row <= view->end - given->offset;
    uint64_t fitting = one_fits ? (view->end - given->offset - row) / stride + 1 : 0;
    if (!fitting || given->rows > fitting)
        return LAP_REFUSE(error, ARGUMENT,
                          "a view from byte %" PRIu64 " overruns the %" PRIu64
                          " bytes of '%s': only %" PRIu64 " of its rows fit",
                          given->offset, view->end, id, fitting);
    view->begin = given->offset;
    view->end = given->offset + ((given->rows ? given->rows : fitting) - 1) * stride + row;
    return true;
}

static gpulap_resource view_buffer(gpulap_graph *graph, const gpulap_buffer_view_descriptor *view,
                                   size_t size, gpulap_error *error) {
    gpulap_buffer_view_descriptor given;
    if (!lap_take_descriptor(graph, &given, sizeof given, view, size, error))
        return (gpulap_resource){0};
    const lap_resource_view *whole = lap_parent_view(graph, given.buffer, GPULAP_BUFFER, error);
    lap_resource_view part = whole ? *whole : (lap_resource_view){0};
    if (!whole ||
        !narrow_to_rows(lap_resource_id(&graph->model, part.resource), &given, &part, error))
        return (gpulap_resource){0};
    return lap_add_view(graph, part, NULL, error);
}

gpulap_resource gpulap_graph_view_buffer_sized(gpulap_graph *graph,
                                               const gpulap_buffer_view_descriptor *view,
                                               size_t size, gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_resource handle = view_buffer(graph, view, size, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_view_buffer", &unheard);
    return handle;
}
