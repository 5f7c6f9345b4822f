/* What all declarations share: checks on the graph's state, and adding resources and views. */
#include "graph/graph.h"

bool lap_check_idle(const gpulap_graph *graph, gpulap_error *error) {
    if (!graph)
        return LAP_REFUSE(error, ARGUMENT, "the graph is NULL");
    if (!LAP_OWN(graph))
        return LAP_REFUSE(error, DEVICE_LOST, "the graph's device did not survive a fork");
    return !graph->busy || LAP_REFUSE(error, REENTERED, "graph '%s' was called by its own node",
                                      lap_id_text(&graph->model, graph->model.id));
}

bool lap_check_open(const gpulap_graph *graph, gpulap_error *error) {
    return lap_check_idle(graph, error) &&
           (!graph->compiled.plan || LAP_REFUSE(error, STAGE, "graph '%s' is already compiled",
                                                graph->compiled.plan->public.id));
}

bool lap_take_descriptor(const gpulap_graph *graph, void *ours, size_t our_size, const void *theirs,
                         size_t their_size, gpulap_error *error) {
    return lap_take_options(ours, our_size, theirs, their_size, error) &&
           lap_check_open(graph, error) &&
           (theirs || LAP_REFUSE(error, ARGUMENT, "the descriptor is NULL"));
}

const lap_resource_view *lap_parent_view(const gpulap_graph *graph, gpulap_resource handle,
                                         gpulap_resource_kind kind, gpulap_error *error) {
    const lap_resource_view *view = lap_view_of(graph, handle);
    if (!view)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "a view names %s", lap_bad_handle(handle));
    const lap_resource *resource = lap_resource_of(graph, view);
    if (resource->kind == kind && resource->whole_view == handle.index &&
        resource->origin != GPULAP_EXTERNAL)
        return view;
    return lap_fail(error, GPULAP_ERROR_ARGUMENT,
                    "this view of '%s' needs the handle of a whole %s",
                    lap_id_text(&graph->model, resource->id),
                    kind == GPULAP_BUFFER ? "buffer" : "texture that is not external");
}

bool lap_take_resource_id(gpulap_graph *graph, const char *text, uint32_t *id,
                          gpulap_error *error) {
    return lap_take_id(&graph->model, text, "a resource's id", id, error) &&
           (graph->model.ids.items[*id].resource == LAP_NONE ||
            LAP_REFUSE(error, ARGUMENT, "there is a resource '%s' already", text));
}

gpulap_resource lap_add_view(gpulap_graph *graph, lap_resource_view view,
                             const lap_texture_view *texture, gpulap_error *error) {
    lap_model *model = &graph->model;
    size_t index = model->views.count;
    if (index == LAP_MAX_VIEWS) {
        lap_fail(error, GPULAP_ERROR_LIMIT, "the graph is past the limit of %d resources and views",
                 LAP_MAX_VIEWS);
    } else if (!LAP_RESERVE(&model->allocator, model->views, index + 1) ||
               (texture && !LAP_RESERVE(&model->allocator, graph->views, index + 1))) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    } else {
        model->views.items[model->views.count++] = view;
        if (texture) {
            while (graph->views.count < index)
                graph->views.items[graph->views.count++] = (lap_texture_view){0};
            graph->views.items[graph->views.count++] = *texture;
        }
        return (gpulap_resource){graph->number, (uint32_t)index};
    }
    return (gpulap_resource){0};
}

gpulap_resource lap_add_resource(gpulap_graph *graph, lap_resource resource, lap_storage storage,
                                 const lap_shape *shape, lap_resource_view whole,
                                 gpulap_error *error) {
    lap_model *model = &graph->model;
    whole.resource = (uint32_t)model->resources.count;
    if (!LAP_RESERVE(&model->allocator, model->resources, whole.resource + 1) ||
        !LAP_RESERVE(&model->allocator, graph->storage, whole.resource + 1) ||
        (shape && !LAP_RESERVE(&model->allocator, graph->shapes, graph->shapes.count + 1))) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
        return (gpulap_resource){0};
    }
    lap_texture_view texture = {.dimension = shape ? shape->dimension : 0,
                                .aspect = WGPUTextureAspect_All};
    gpulap_resource handle = lap_add_view(graph, whole, shape ? &texture : NULL, error);
    if (lap_is_given(handle)) {
        resource.whole_view = handle.index;
        storage.bound = storage.standing;
        if (shape) {
            storage.shape = (uint32_t)graph->shapes.count;
            graph->shapes.items[graph->shapes.count++] = *shape;
        }
        model->ids.items[resource.id].resource = whole.resource;
        model->resources.items[model->resources.count++] = resource;
        graph->storage.items[graph->storage.count++] = storage;
    }
    return handle;
}
