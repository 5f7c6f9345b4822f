/* Calling a node, and answering what it asks. */
#include "graph/graph.h"

/* Only a call's first fault is reported. */
#define FAULT(call, ...)                                                                           \
    ((call)->failed                                                                                \
         ? NULL                                                                                    \
         : ((call)->failed = true, lap_fail((call)->error, GPULAP_ERROR_CALLBACK, __VA_ARGS__)))

bool lap_call_node(lap_node_call *call, const gpulap_plan_node *node, bool compiling) {
    const lap_behavior *behavior = &call->graph->behaviors.items[node->declared];
    call->node = node;
    call->dispatches = 0;
    if (call->context.profiler)
        call->dispatched = (lap_workload){0};
    call->context.id = node->id;
    call->context.user = behavior->user;
    call->context.state = compiling ? NULL : behavior->state;
    bool (*callback)(gpulap_node_context *) =
        compiling ? lap_extras_of(call->graph, behavior)->compile : behavior->encode;
    bool succeeded = !callback || callback(&call->context);
    if (!succeeded)
        FAULT(call, "the %s callback of node '%s' failed", compiling ? "compile" : "encode",
              node->id);
    if (!compiling && node->condition == GPULAP_GPU_CONDITION && call->dispatches != 1)
        FAULT(call,
              "node '%s' has a GPU condition, so it must call gpulap_node_dispatch once, not %u "
              "times",
              node->id, call->dispatches);
    return succeeded;
}

static bool is_declared(const lap_node_call *call, const lap_resource_view *view) {
    const lap_model *model = &call->graph->model;
    const lap_node *node = &model->nodes.items[call->node->declared];
    for (uint32_t index = 0; index < node->use_count; index++) {
        const lap_use *use = lap_use_of(model, node, index);
        if (use->resource == view->resource &&
            lap_view_contains(&model->views.items[use->view], view))
            return true;
    }
    return false;
}

/* NULL if there is no such thing to give. */
static const lap_resource_view *ask(lap_node_call *call, gpulap_resource handle,
                                    gpulap_resource_kind kind) {
    const lap_resource_view *view = lap_view_of(call->graph, handle);
    if (!view)
        return FAULT(call, "node '%s' asked for %s", call->node->id, lap_bad_handle(handle));
    if (lap_resource_of(call->graph, view)->kind != kind)
        return FAULT(call, "node '%s' asked for '%s' as a %s", call->node->id,
                     lap_resource_id(&call->graph->model, view->resource),
                     kind == GPULAP_BUFFER ? "buffer" : "texture");
    if (!is_declared(call, view)) {
        lap_view_words words = lap_describe_view(&call->graph->model, view);
        FAULT(call, "node '%s' asked for %s, which none of its uses covers", call->node->id,
              words.text);
    }
    return view;
}

gpulap_buffer_range gpulap_node_buffer(gpulap_node_context *node, gpulap_resource resource) {
    lap_node_call *call = (lap_node_call *)node;
    const lap_resource_view *view = call ? ask(call, resource, GPULAP_BUFFER) : NULL;
    if (!view)
        return (gpulap_buffer_range){0};
    return (gpulap_buffer_range){call->graph->storage.items[view->resource].bound, view->begin,
                                 view->end - view->begin};
}

WGPUTexture gpulap_node_texture(gpulap_node_context *node, gpulap_resource resource) {
    lap_node_call *call = (lap_node_call *)node;
    const lap_resource_view *view = call ? ask(call, resource, GPULAP_TEXTURE) : NULL;
    if (!view)
        return NULL;
    if (lap_resource_of(call->graph, view)->origin == GPULAP_EXTERNAL)
        return FAULT(call, "node '%s' asked for the texture of '%s', which has only a view",
                     call->node->id, lap_resource_id(&call->graph->model, view->resource));
    return call->graph->storage.items[view->resource].bound;
}

WGPUTextureView gpulap_node_view(gpulap_node_context *node, gpulap_resource resource) {
    lap_node_call *call = (lap_node_call *)node;
    return call && ask(call, resource, GPULAP_TEXTURE) ? lap_bound_view(call->graph, resource.index)
                                                       : NULL;
}

WGPUBindGroupEntry gpulap_node_binding(gpulap_node_context *node, uint32_t binding,
                                       gpulap_resource resource) {
    const lap_node_call *call = (lap_node_call *)node;
    const lap_resource_view *view = call ? lap_view_of(call->graph, resource) : NULL;
    if (view && lap_resource_of(call->graph, view)->kind == GPULAP_TEXTURE)
        return (WGPUBindGroupEntry){.binding = binding,
                                    .textureView = gpulap_node_view(node, resource)};
    gpulap_buffer_range range = gpulap_node_buffer(node, resource);
    uint64_t lead = range.offset % LAP_BINDING_ALIGNMENT;
    return (WGPUBindGroupEntry){.binding = binding,
                                .buffer = range.buffer,
                                .offset = range.offset - lead,
                                .size = range.size + lead};
}

void gpulap_node_dispatch(gpulap_node_context *node, uint32_t x, uint32_t y, uint32_t z) {
    lap_node_call *call = (lap_node_call *)node;
    if (!call)
        return;
    if (!node->compute) {
        FAULT(call, "node '%s' dispatched without a compute pass", call->node->id);
        return;
    }
    bool direct = call->node->condition != GPULAP_GPU_CONDITION;
    if (node->profiler)
        lap_count_dispatch(&call->dispatched, NULL, direct ? (uint32_t[]){x, y, z} : NULL);
    if (direct) {
        wgpuComputePassEncoderDispatchWorkgroups(node->compute, x, y, z);
    } else if (call->dispatches++ == 0) {
        const lap_node_extras *extras =
            lap_extras_of(call->graph, &call->graph->behaviors.items[call->node->declared]);
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(
            node->compute, call->graph->storage.items[extras->indirect_resource].bound,
            extras->indirect_offset);
    }
}
