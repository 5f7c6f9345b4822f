/* Which objects stand for the imports in one encoding. */
#include "base/hash.h"
#include "graph/graph.h"

#include <inttypes.h>
#include <string.h>

static bool check_object(const gpulap_graph *graph, uint32_t index, const gpulap_binding *binding,
                         gpulap_error *error) {
    const gpulap_plan_resource *resource = &graph->compiled.plan->resources[index];
    const lap_storage *storage = &graph->storage.items[index];
    bool external = resource->origin == GPULAP_EXTERNAL;
    if (!storage->bound)
        return LAP_REFUSE(error, ARGUMENT, "the binding for '%s' has no %s", resource->id,
                          resource->kind == GPULAP_BUFFER ? "buffer"
                          : external                      ? "view"
                                                          : "texture");
    if (external)
        return binding->view != storage->view ||
               LAP_REFUSE(error, ARGUMENT,
                          "external texture '%s' has the same view as in the last encoding",
                          resource->id);
    return resource->kind == GPULAP_BUFFER
               ? lap_check_buffer(resource->id, resource->bytes, storage->usage, binding->buffer,
                                  error)
               : lap_check_texture(resource->id, lap_shape_of(graph, index), storage->usage,
                                   binding->texture, error);
}

static bool apply(gpulap_graph *graph, const gpulap_binding *binding, gpulap_error *error) {
    const lap_resource_view *view = lap_view_of(graph, binding->resource);
    if (!view)
        return LAP_REFUSE(error, ARGUMENT, "a binding names %s", lap_bad_handle(binding->resource));
    const lap_resource *resource = lap_resource_of(graph, view);
    lap_storage *storage = &graph->storage.items[view->resource];
    const char *fault = resource->origin == GPULAP_TRANSIENT              ? "is a transient"
                        : resource->whole_view != binding->resource.index ? "is named by a view"
                        : storage->rebound                                ? "is bound twice"
                                                                          : NULL;
    if (fault)
        return LAP_REFUSE(error, ARGUMENT, "cannot bind '%s', which %s",
                          lap_id_text(&graph->model, resource->id), fault);
    storage->rebound = true;
    if (resource->origin == GPULAP_EXTERNAL) {
        storage->bound = binding->view;
    } else {
        storage->bound =
            resource->kind == GPULAP_BUFFER ? (void *)binding->buffer : binding->texture;
        storage->view = binding->view;
    }
    return check_object(graph, view->resource, binding, error);
}

/* Emscripten numbers buffers, textures and views separately, so equal handles do not suffice. */
static bool same_type(const gpulap_plan_resource *a, const gpulap_plan_resource *b) {
    return a->kind == b->kind && (a->origin == GPULAP_EXTERNAL) == (b->origin == GPULAP_EXTERNAL);
}

/* The graph orders nodes by resource, so it cannot see a hazard between two names for one object.
 * Each object's first user is enough to remember: any later one that passes is a reader too. */
static bool check_unshared(gpulap_graph *graph, uint32_t index, gpulap_error *error) {
    const lap_compiled *compiled = &graph->compiled;
    const lap_storage *storage = &graph->storage.items[index];
    for (uint64_t at = lap_hash_word(0, (uintptr_t)storage->bound);; at++) {
        uint32_t *slot = &compiled->objects[at & (compiled->object_slots - 1)];
        if (!*slot) {
            *slot = index + 1;
            return true;
        }
        const lap_storage *other = &graph->storage.items[*slot - 1];
        if (other->bound == storage->bound &&
            same_type(&compiled->plan->resources[*slot - 1], &compiled->plan->resources[index]))
            return !(other->written || storage->written) ||
                   LAP_REFUSE(error, ALIAS,
                              "'%s' and '%s' are bound to one object, and '%s' is written. Import "
                              "it once, and take views of it",
                              compiled->plan->resources[*slot - 1].id,
                              compiled->plan->resources[index].id,
                              compiled->plan->resources[storage->written ? index : *slot - 1].id);
    }
}

bool lap_bind(gpulap_graph *graph, const gpulap_encode_options *options, gpulap_error *error) {
    const lap_compiled *compiled = &graph->compiled;
    if (options->binding_count && !options->bindings)
        return LAP_REFUSE(error, ARGUMENT, "the bindings are NULL");
    for (size_t index = 0; index < options->binding_count; index++)
        if (!apply(graph, &options->bindings[index], error))
            return false;
    memset(compiled->objects, 0, compiled->object_slots * sizeof *compiled->objects);
    for (uint32_t at = 0; at < compiled->import_count; at++) {
        uint32_t index = compiled->imports[at];
        const gpulap_plan_resource *resource = &compiled->plan->resources[index];
        if (!graph->storage.items[index].bound)
            return LAP_REFUSE(error, ARGUMENT, "'%s' has no binding", resource->id);
        if (resource->first_use != LAP_NONE && !check_unshared(graph, index, error))
            return false;
    }
    return !graph->has_frame_number || options->frame_number > graph->frame_number ||
           LAP_REFUSE(error, ARGUMENT, "frame number %" PRIu64 " does not rise above %" PRIu64,
                      options->frame_number, graph->frame_number);
}

void lap_commit_frame(gpulap_graph *graph, const gpulap_encode_options *options) {
    const lap_compiled *compiled = &graph->compiled;
    graph->has_frame_number = compiled->has_frames;
    graph->frame_number = options->frame_number;
    for (uint32_t at = 0; compiled->has_frames && at < compiled->import_count; at++) {
        lap_storage *storage = &graph->storage.items[compiled->imports[at]];
        if (compiled->plan->resources[compiled->imports[at]].origin != GPULAP_EXTERNAL)
            continue;
        /* The reference stops a new view from taking this one's address, and so looking stale. */
        if (storage->view)
            wgpuTextureViewRelease(storage->view);
        storage->view = storage->bound;
        wgpuTextureViewAddRef(storage->view);
    }
}

void lap_unbind(gpulap_graph *graph) {
    lap_compiled *compiled = &graph->compiled;
    while (compiled->passing_count > 0) {
        lap_texture_view *view =
            &graph->views.items[compiled->passing_views[--compiled->passing_count]];
        wgpuTextureViewRelease(view->passing);
        view->passing = NULL;
    }
    for (uint32_t at = 0; at < compiled->import_count; at++) {
        lap_storage *storage = &graph->storage.items[compiled->imports[at]];
        storage->rebound = false;
        storage->bound = storage->standing;
        if (compiled->plan->resources[compiled->imports[at]].origin != GPULAP_EXTERNAL)
            storage->view = NULL;
    }
}

WGPUTextureView lap_bound_view(gpulap_graph *graph, uint32_t view) {
    const lap_resource_view *part = &graph->model.views.items[view];
    const lap_resource *resource = lap_resource_of(graph, part);
    const lap_storage *storage = &graph->storage.items[part->resource];
    if (!storage->bound || (storage->view && view == resource->whole_view))
        return storage->view;
    lap_texture_view *made = &graph->views.items[view];
    bool passing = storage->bound != storage->standing;
    WGPUTextureView *kept = passing ? &made->passing : &made->standing;
    if (*kept)
        return *kept;
    *kept = wgpuTextureCreateView(
        storage->bound,
        &(WGPUTextureViewDescriptor){.label = lap_text_of(lap_id_text(&graph->model, resource->id)),
                                     .dimension = made->dimension,
                                     .baseMipLevel = part->first_mip,
                                     .mipLevelCount = part->end_mip - part->first_mip,
                                     .baseArrayLayer = part->first_layer,
                                     .arrayLayerCount = part->end_layer - part->first_layer,
                                     .aspect = made->aspect});
    if (passing && *kept)
        graph->compiled.passing_views[graph->compiled.passing_count++] = view;
    return *kept;
}
