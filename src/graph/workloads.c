#include "graph/workloads.h"

#include "graph/formats.h"

#define BOUND_BYTES (LAP_BIT(LAP_BUFFER_BYTES) | LAP_BIT(LAP_TEXTURE_BYTES))

enum {
    /* Finding those that repeat takes their number squared, at each encoding. */
    MOST_COUNTED_USES = 64
};

static bool is_bound(gpulap_access access) {
    return access < GPULAP_ATTACHMENT_LOADED && access != GPULAP_INDIRECT &&
           access != GPULAP_COPY_SOURCE && access != GPULAP_COPY_DESTINATION;
}

static bool repeats(const lap_model *model, const lap_node *node, uint32_t index) {
    for (uint32_t earlier = 0; earlier < index; earlier++)
        if (lap_use_of(model, node, earlier)->view == lap_use_of(model, node, index)->view &&
            is_bound(lap_use_of(model, node, earlier)->access))
            return true;
    return false;
}

static void add_view(lap_workload *work, const gpulap_graph *graph, const lap_resource_view *view) {
    const lap_resource *resource = lap_resource_of(graph, view);
    if (resource->kind == GPULAP_BUFFER) {
        lap_add_amount(work, LAP_BUFFER_BYTES, view->end - view->begin, 1);
        return;
    }
    lap_texture_shape shape = lap_texels_of(lap_shape_of(graph, view->resource));
    shape.first_mip = view->first_mip;
    shape.mips = view->end_mip - view->first_mip;
    shape.layers = shape.volume ? shape.layers : view->end_layer - view->first_layer;
    uint64_t bytes = resource->origin == GPULAP_EXTERNAL ? 0 : (uint64_t)lap_texture_bytes(shape);
    lap_add_amount(work, LAP_TEXTURE_BYTES, bytes, 1);
    work->unknown |= bytes ? 0 : LAP_BIT(LAP_TEXTURE_BYTES);
}

static void add_uses(lap_workload *work, const gpulap_graph *graph, uint32_t declared) {
    const lap_model *model = &graph->model;
    const lap_node *node = &model->nodes.items[declared];
    if (node->use_count > MOST_COUNTED_USES) {
        work->unknown |= BOUND_BYTES;
        return;
    }
    for (uint32_t index = 0; index < node->use_count; index++) {
        const lap_use *use = lap_use_of(model, node, index);
        if (is_bound(use->access) && !repeats(model, node, index))
            add_view(work, graph, &model->views.items[use->view]);
    }
}

lap_workload lap_compute_node_workload(const gpulap_graph *graph, uint32_t node,
                                       const lap_workload *dispatched) {
    lap_workload work = *dispatched;
    /* Which of its uses each of several dispatches binds is not declared. */
    if (work.amounts[LAP_DISPATCHES] == 1)
        add_uses(&work, graph, graph->compiled.plan->nodes[node].declared);
    else
        work.unknown |= BOUND_BYTES;
    if (work.amounts[LAP_DISPATCHES] == 0)
        work.unknown |= LAP_BIT(LAP_DISPATCHES) | LAP_BIT(LAP_WORKGROUPS) |
                        LAP_BIT(LAP_INVOCATIONS) | LAP_BIT(LAP_INDIRECT_CALLS);
    return work;
}

static void attach(lap_workload *work, lap_open_setup *setup, const gpulap_graph *graph,
                   lap_catalog *catalog, gpulap_resource handle, const char *type) {
    const lap_resource_view *view = &graph->model.views.items[handle.index];
    const lap_shape *shape = lap_shape_of(graph, view->resource);
    lap_entry entry = {.kind = LAP_ENTRY_ATTACHMENT,
                       .name = lap_name_of_format(shape->format, LAP_HAS_NORM16_FORMATS),
                       .type = type,
                       .size = {lap_size_at_mip(shape->width, view->first_mip),
                                lap_size_at_mip(shape->height, view->first_mip), 1},
                       .samples = shape->samples};
    work->amounts[LAP_PIXELS] = (uint64_t)entry.size[0] * entry.size[1];
    if (catalog)
        lap_add_to_setup(setup, lap_catalog_add(catalog, &entry));
}

lap_workload lap_render_node_workload(const gpulap_graph *graph, uint32_t node,
                                      lap_catalog *catalog) {
    uint32_t declared = graph->compiled.plan->nodes[node].declared;
    const lap_attachments *given =
        &graph->attachments.items[graph->behaviors.items[declared].attachments];
    /* Its callback sets pipelines and draws on the pass itself. */
    lap_workload work = {.unknown = LAP_BIT(LAP_DRAWS) | LAP_BIT(LAP_VERTICES) |
                                    LAP_BIT(LAP_INSTANCES) | LAP_BIT(LAP_TRIANGLES) |
                                    LAP_BIT(LAP_INDIRECT_CALLS)};
    lap_open_setup setup;
    setup.count = 0;
    setup.incomplete = true;
    for (uint32_t index = 0; index < given->color_count; index++)
        attach(&work, &setup, graph, catalog, given->colors[index].view, "color");
    if (lap_is_given(given->depth.view))
        attach(&work, &setup, graph, catalog, given->depth.view, "depth");
    work.setup = lap_close_setup(catalog, &setup);
    add_uses(&work, graph, declared);
    return work;
}
