/* Checking a render node's attachments, and declaring their uses. */
#include "graph/formats.h"
#include "graph/graph.h"

typedef struct render_target {
    const lap_resource_view *view;
    WGPUTextureFormat format;
    uint32_t width, height, samples;
} render_target;

static bool refuse(const lap_draft *draft, const render_target *about, const char *fault) {
    lap_view_words words = lap_describe_view(&draft->graph->model, about->view);
    return LAP_REFUSE(draft->error, ARGUMENT, "node '%s' attaches %s (%ux%u, %u samples), which %s",
                      draft->given->id, words.text, about->width, about->height, about->samples,
                      fault);
}

static bool attach(lap_draft *draft, gpulap_resource handle, gpulap_access access, bool depth,
                   render_target *made) {
    if (!lap_draft_use(draft, handle, access))
        return false;
    const gpulap_graph *graph = draft->graph;
    const lap_resource_view *view = &graph->model.views.items[handle.index];
    const lap_shape *shape = lap_shape_of(graph, view->resource);
    *made = (render_target){view, shape->format, LAP_MAX(shape->width >> view->first_mip, 1),
                            LAP_MAX(shape->height >> view->first_mip, 1), shape->samples};
    lap_format format = lap_texture_format(shape->format);
    if (graph->views.items[handle.index].dimension != WGPUTextureViewDimension_2D ||
        view->end_mip - view->first_mip > 1)
        return refuse(draft, made, "is not a 2D view of one mip and one layer");
    if ((format.depth || format.stencil) != depth)
        return refuse(draft, made, depth ? "has no depth or stencil" : "is not a colour format");
    return view->end_aspect - view->first_aspect == 1 + (format.depth && format.stencil) ||
           refuse(draft, made, "leaves out an aspect");
}

static bool same_extent(const render_target *a, const render_target *b) {
    return a->width == b->width && a->height == b->height;
}

static bool match_first(const lap_draft *draft, render_target *first, const render_target *next) {
    if (!first->view)
        *first = *next;
    return (same_extent(first, next) && first->samples == next->samples) ||
           refuse(draft, next, "differs from the first attachment in extent or samples");
}

static bool attach_resolve(lap_draft *draft, gpulap_resource handle, const render_target *source) {
    render_target resolved;
    if (source->samples == 1)
        return refuse(draft, source, "has one sample, and so cannot be resolved");
    if (!attach(draft, handle, GPULAP_RESOLVE_TARGET, false, &resolved))
        return false;
    if (resolved.samples > 1)
        return refuse(draft, &resolved, "is multisampled, and so cannot be a resolve target");
    return (same_extent(&resolved, source) && resolved.format == source->format) ||
           refuse(draft, &resolved, "differs in format or extent from what it resolves");
}

static bool complete_operations(const lap_draft *draft, WGPULoadOp *load, WGPUStoreOp *store) {
    *load = *load ? *load : WGPULoadOp_Clear;
    *store = *store ? *store : WGPUStoreOp_Store;
    return ((*load == WGPULoadOp_Clear || *load == WGPULoadOp_Load) &&
            (*store == WGPUStoreOp_Store || *store == WGPUStoreOp_Discard)) ||
           LAP_REFUSE(draft->error, ARGUMENT, "node '%s' has an unknown load or store operation",
                      draft->given->id);
}

static gpulap_access access_for(WGPULoadOp load) {
    return load == WGPULoadOp_Load ? GPULAP_ATTACHMENT_LOADED : GPULAP_ATTACHMENT_CLEARED;
}

bool lap_draft_attachments(lap_draft *draft, lap_attachments *attachments) {
    const gpulap_node_descriptor *given = draft->given;
    uint32_t most = LAP_MIN(draft->graph->limits.maxColorAttachments, LAP_MAX_COLORS);
    if (given->color_count > most)
        return LAP_REFUSE(draft->error, LIMIT,
                          "node '%s' is past the limit of %u colour attachments", given->id, most);
    *attachments =
        (lap_attachments){.color_count = (uint32_t)given->color_count, .depth = given->depth};
    render_target first = {0}, next;
    for (size_t index = 0; index < given->color_count; index++) {
        gpulap_color_attachment *color = &attachments->colors[index];
        *color = given->colors[index];
        if (!complete_operations(draft, &color->load, &color->store) ||
            !attach(draft, color->view, access_for(color->load), false, &next) ||
            !match_first(draft, &first, &next) ||
            (lap_is_given(color->resolve) && !attach_resolve(draft, color->resolve, &next)))
            return false;
    }
    gpulap_depth_attachment *depth = &attachments->depth;
    return !lap_is_given(depth->view) ||
           (complete_operations(draft, &depth->load, &depth->store) &&
            attach(draft, depth->view,
                   depth->read_only ? GPULAP_ATTACHMENT_READ_ONLY : access_for(depth->load), true,
                   &next) &&
            match_first(draft, &first, &next));
}
