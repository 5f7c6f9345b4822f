/* Recording a compiled graph on an encoder. */
#include "graph/formats.h"
#include "graph/timing.h"
#include "library/inspector.h"

typedef struct recording {
    gpulap_graph *graph;
    lap_graph_timing timing;
    lap_node_call call;
    WGPUComputePassEncoder open_pass;
} recording;

static void call_node(recording *state, uint32_t index, WGPUComputePassEncoder compute,
                      WGPURenderPassEncoder render) {
    const gpulap_encode_options *options = state->timing.options;
    state->call.context = (gpulap_node_context){.device = state->graph->device,
                                                .parameters = options->parameters,
                                                .profiler = options->profiler,
                                                .encoder = state->timing.encoder,
                                                .compute = compute,
                                                .render = render};
    lap_timing_begin_node(&state->timing, index, &state->call.context);
    lap_call_node(&state->call, &state->graph->compiled.plan->nodes[index], false);
    lap_timing_end_node(&state->timing, index, &state->call);
}

static void close_pass(recording *state) {
    if (!state->open_pass)
        return;
    lap_timing_end_compute_pass(&state->timing, state->open_pass);
    wgpuComputePassEncoderRelease(state->open_pass);
    state->open_pass = NULL;
}

static void record_compute(recording *state, uint32_t index, lap_string id) {
    if (state->open_pass && !state->timing.options->separate_passes &&
        lap_timing_may_share(&state->timing)) {
        state->graph->encoding.coalesced++;
    } else {
        close_pass(state);
        state->open_pass = lap_timing_begin_compute_pass(&state->timing, index);
        state->graph->encoding.compute_passes++;
    }
    wgpuComputePassEncoderPushDebugGroup(state->open_pass, id);
    call_node(state, index, state->open_pass, NULL);
    wgpuComputePassEncoderPopDebugGroup(state->open_pass);
}

/* WebGPU wants operations for just those aspects that exist and are written. */
static WGPURenderPassDepthStencilAttachment bind_depth(gpulap_graph *graph,
                                                       const gpulap_depth_attachment *depth) {
    uint32_t resource = graph->model.views.items[depth->view.index].resource;
    lap_format format = lap_texture_format(lap_shape_of(graph, resource)->format);
    WGPURenderPassDepthStencilAttachment bound = {.view = lap_bound_view(graph, depth->view.index),
                                                  .depthClearValue = depth->clear_depth,
                                                  .depthReadOnly = depth->read_only,
                                                  .stencilClearValue = depth->clear_stencil,
                                                  .stencilReadOnly = depth->read_only};
    if (format.depth && !depth->read_only) {
        bound.depthLoadOp = depth->load;
        bound.depthStoreOp = depth->store;
    }
    if (format.stencil && !depth->read_only) {
        bound.stencilLoadOp = depth->load;
        bound.stencilStoreOp = depth->store;
    }
    return bound;
}

static void record_render(recording *state, uint32_t index, lap_string id) {
    gpulap_graph *graph = state->graph;
    uint32_t declared = graph->compiled.plan->nodes[index].declared;
    const lap_attachments *given =
        &graph->attachments.items[graph->behaviors.items[declared].attachments];
    WGPURenderPassColorAttachment colors[LAP_MAX_COLORS];
    for (uint32_t at = 0; at < given->color_count; at++) {
        const gpulap_color_attachment *color = &given->colors[at];
        colors[at] = (WGPURenderPassColorAttachment){
            .view = lap_bound_view(graph, color->view.index),
            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
            .resolveTarget =
                lap_is_given(color->resolve) ? lap_bound_view(graph, color->resolve.index) : NULL,
            .loadOp = color->load,
            .storeOp = color->store,
            .clearValue = color->clear};
    }
    WGPURenderPassDescriptor descriptor = {
        .label = id, .colorAttachmentCount = given->color_count, .colorAttachments = colors};
    WGPURenderPassDepthStencilAttachment depth;
    if (lap_is_given(given->depth.view)) {
        depth = bind_depth(graph, &given->depth);
        descriptor.depthStencilAttachment = &depth;
    }
    close_pass(state);
    WGPURenderPassEncoder pass = lap_timing_begin_render_pass(&state->timing, index, &descriptor);
    wgpuRenderPassEncoderPushDebugGroup(pass, id);
    call_node(state, index, NULL, pass);
    wgpuRenderPassEncoderPopDebugGroup(pass);
    lap_timing_end_render_pass(&state->timing, pass);
    wgpuRenderPassEncoderRelease(pass);
}

static void record_copy(recording *state, uint32_t index, lap_string id) {
    close_pass(state);
    wgpuCommandEncoderPushDebugGroup(state->timing.encoder, id);
    call_node(state, index, NULL, NULL);
    wgpuCommandEncoderPopDebugGroup(state->timing.encoder);
}

static bool record(recording *state) {
    gpulap_graph *graph = state->graph;
    lap_commit_frame(graph, state->timing.options);
    lap_timing_begin(&state->timing);
    for (uint32_t index = 0; index < graph->encoding.node_count && !state->call.failed; index++) {
        const gpulap_encoded_node *node = &graph->compiled.encoded[index];
        if (node->outcome == GPULAP_SKIPPED)
            continue;
        if (node->kind == GPULAP_KIND_COMPUTE)
            record_compute(state, index, lap_text_of(node->id));
        else if (node->kind == GPULAP_KIND_RENDER)
            record_render(state, index, lap_text_of(node->id));
        else
            record_copy(state, index, lap_text_of(node->id));
    }
    close_pass(state);
    lap_timing_end(&state->timing, !state->call.failed);
    return !state->call.failed;
}

static bool check_ready(const lap_graph_timing *timing, gpulap_error *error) {
    const gpulap_graph *graph = timing->graph;
    const char *id = lap_id_text(&graph->model, graph->model.id);
    if (!graph->compiled.plan)
        return LAP_REFUSE(error, STAGE, "graph '%s' is not compiled", id);
    if (!timing->encoder)
        return LAP_REFUSE(error, ARGUMENT, "the encoder is NULL");
    if (timing->options->device && timing->options->device != graph->device)
        return LAP_REFUSE(error, ARGUMENT, "graph '%s' is for another device", id);
    if (graph->lost)
        return LAP_REFUSE(error, DEVICE_LOST, "the device is lost");
    return lap_timing_check(timing, error);
}

static bool encode(gpulap_graph *graph, WGPUCommandEncoder encoder,
                   const gpulap_encode_options *options, gpulap_error *error) {
    recording state = {.graph = graph,
                       .timing = {.graph = graph, .options = options, .encoder = encoder},
                       .call = {.graph = graph, .error = error}};
    if (!check_ready(&state.timing, error))
        return false;
    graph->busy = true;
    bool recorded = lap_bind(graph, options, error) && lap_decide_outcomes(graph, options, error) &&
                    record(&state);
    lap_unbind(graph);
    graph->busy = false;
    if (recorded)
        graph->encoding.plan = &graph->compiled.plan->public;
    else if (error->status == GPULAP_ERROR_ALIAS)
        lap_note_rejection(lap_timing_inspector(options), error->message);
    return recorded;
}

gpulap_status gpulap_graph_encode_sized(gpulap_graph *graph, WGPUCommandEncoder encoder,
                                        const gpulap_encode_options *options, size_t size,
                                        gpulap_error *error) {
    gpulap_error unheard = {0};
    error = error ? error : &unheard;
    /* Even options that are refused say who is to hear of that. */
    gpulap_encode_options given, checked;
    lap_take_options(&given, sizeof given, options, LAP_MIN(size, sizeof given), NULL);
    gpulap_inspector *listener = gpulap_profiler_inspector(given.profiler);
    given.observer = lap_safe_observer(given.observer, listener);
    listener = listener ? listener : given.observer.inspector;
    bool recorded = lap_check_idle(graph, error);
    if (recorded) {
        graph->encoding = (gpulap_encoding){.cpu_ns = GPULAP_NO_TIME};
        recorded = lap_take_options(&checked, sizeof checked, options, size, error) &&
                   encode(graph, encoder, &given, error);
    }
    lap_tell_kept_refusals(graph, listener);
    lap_pass_refusal_on(graph, listener, "gpulap_graph_encode", &unheard);
    return lap_status(recorded, error);
}

const gpulap_encoding *gpulap_graph_encoding(const gpulap_graph *graph) {
    return graph && graph->encoding.plan ? &graph->encoding : NULL;
}

const gpulap_encoded_node *gpulap_encoding_node(const gpulap_encoding *encoding, size_t index) {
    return encoding && index < encoding->node_count
               ? &((const gpulap_graph *)encoding)->compiled.encoded[index]
               : NULL;
}

const gpulap_stale_read *gpulap_encoding_stale_read(const gpulap_encoding *encoding, size_t index) {
    return encoding && index < encoding->stale_read_count
               ? &((const gpulap_graph *)encoding)->compiled.stale_reads[index]
               : NULL;
}
