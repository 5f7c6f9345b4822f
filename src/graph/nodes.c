/* Adding and removing nodes. */
#include "graph/graph.h"

#include <inttypes.h>

enum {
    INDIRECT_BYTES = 12
};

static bool refuse(const lap_draft *draft, const char *fault) {
    return LAP_REFUSE(draft->error, ARGUMENT, "node '%s' %s", draft->given->id, fault);
}

static bool take_label(const lap_draft *draft, const char *text, const char *what, uint32_t *id) {
    *id = LAP_NONE;
    if (!text || lap_take_id(&draft->graph->model, text, what, id, draft->error))
        return true;
    gpulap_error cause = *draft->error;
    lap_fail(draft->error, cause.status, "in node '%s', %s", draft->given->id, cause.message);
    return false;
}

static bool check_form(const lap_draft *draft) {
    const gpulap_node_descriptor *given = draft->given;
    const gpulap_workload *work = &given->workload;
    bool attaches = given->color_count || lap_is_given(given->depth.view);
    if (draft->graph->model.ids.items[draft->node.id].node != LAP_NONE)
        return refuse(draft, "exists already");
    if (given->kind != GPULAP_KIND_COMPUTE && given->kind != GPULAP_KIND_RENDER &&
        given->kind != GPULAP_KIND_COPY)
        return refuse(draft, "must be a compute, render or copy node");
    if ((given->use_count && !given->uses) || (given->after_count && !given->after) ||
        (given->color_count && !given->colors))
        return refuse(draft, "has a count without its array");
    if (attaches != (given->kind == GPULAP_KIND_RENDER))
        return refuse(draft, attaches ? "has attachments, but is not a render node"
                                      : "is a render node without attachments");
    if (work->commands < 0 || work->workgroups < 0 || work->invocations < 0 ||
        work->bytes_read < 0 || work->bytes_written < 0)
        return refuse(draft, "has a negative workload estimate");
    return true;
}

static bool draft_uses(lap_draft *draft) {
    for (size_t index = 0; index < draft->given->use_count; index++) {
        gpulap_use use = draft->given->uses[index];
        if ((unsigned)use.access > GPULAP_SAMPLED)
            return refuse(draft, "lists an access that is unknown, or is only for attachments");
        if (!lap_draft_use(draft, use.resource, use.access))
            return false;
    }
    return true;
}

static bool draft_gpu_condition(lap_draft *draft) {
    const gpulap_condition *condition = &draft->given->condition;
    if (draft->node.kind != GPULAP_KIND_COMPUTE)
        return refuse(draft, "has a GPU condition, but is not a compute node");
    if (!lap_draft_use(draft, condition->buffer, GPULAP_INDIRECT))
        return false;
    const lap_resource_view *view = &draft->graph->model.views.items[condition->buffer.index];
    uint64_t size = view->end - view->begin, offset = view->begin + condition->offset;
    bool overruns = size < INDIRECT_BYTES || condition->offset > size - INDIRECT_BYTES;
    if (overruns || offset % 4) {
        lap_view_words words = lap_describe_view(&draft->graph->model, view);
        return LAP_REFUSE(draft->error, ARGUMENT,
                          "the condition of node '%s' takes %d bytes at offset %" PRIu64
                          " in %s, which %s",
                          draft->given->id, INDIRECT_BYTES, condition->offset, words.text,
                          overruns ? "overruns them" : "is not aligned to 4 bytes");
    }
    draft->extras.indirect_resource = view->resource;
    draft->extras.indirect_offset = offset;
    return true;
}

static bool draft_condition(lap_draft *draft) {
    const gpulap_condition *condition = &draft->given->condition;
    bool on_cpu = condition->predicate != NULL, on_gpu = lap_is_given(condition->buffer);
    if (!take_label(draft, condition->id, "the condition's id", &draft->node.condition_id))
        return false;
    if (!condition->id && !on_cpu && !on_gpu)
        return true;
    if (!condition->id || on_cpu == on_gpu)
        return refuse(draft,
                      "has a condition that needs an id, and either a predicate or a buffer");
    if (draft->given->publishes)
        return refuse(draft, "publishes a result, and so cannot have a condition");
    draft->node.condition = on_cpu ? GPULAP_CPU_CONDITION : GPULAP_GPU_CONDITION;
    return on_cpu || draft_gpu_condition(draft);
}

/* Like the uses, these lie past the end of the model's until the node is accepted. */
static bool draft_dependencies(lap_draft *draft) {
    lap_model *model = &draft->graph->model;
    size_t count = draft->given->after_count;
    if (count > LAP_MAX_LINKS - model->afters.count)
        return LAP_REFUSE(draft->error, LIMIT, "the graph is past the limit of %d dependencies",
                          LAP_MAX_LINKS);
    if (!LAP_RESERVE(&model->allocator, model->afters, model->afters.count + count))
        return LAP_NO_MEMORY(draft->error);
    for (size_t index = 0; index < count; index++) {
        const char *id = draft->given->after[index];
        if (!take_label(draft, id ? id : "", "a dependency",
                        &model->afters.items[model->afters.count + index]))
            return false;
    }
    draft->node.after_count = (uint32_t)count;
    return true;
}

static bool accept(lap_draft *draft, const lap_attachments *attachments) {
    gpulap_graph *graph = draft->graph;
    lap_model *model = &graph->model;
    size_t index = model->nodes.count;
    if (index == LAP_MAX_NODES)
        return LAP_REFUSE(draft->error, LIMIT, "the graph is past the limit of %d nodes",
                          LAP_MAX_NODES);
    const gpulap_workload *work = &draft->given->workload;
    bool has_estimate = work->commands || work->workgroups || work->invocations ||
                        work->bytes_read || work->bytes_written;
    bool has_extras = draft->extras.compile || draft->extras.destroy || draft->node.condition;
    if (!LAP_RESERVE(&model->allocator, model->nodes, index + 1) ||
        !LAP_RESERVE(&model->allocator, graph->behaviors, index + 1) ||
        !LAP_RESERVE(&model->allocator, model->estimates, model->estimates.count + has_estimate) ||
        !LAP_RESERVE(&model->allocator, graph->extras, graph->extras.count + has_extras) ||
        (attachments &&
         !LAP_RESERVE(&model->allocator, graph->attachments, graph->attachments.count + 1)))
        return LAP_NO_MEMORY(draft->error);
    if (has_estimate) {
        draft->node.estimate = (uint32_t)model->estimates.count;
        model->estimates.items[model->estimates.count++] = *work;
    }
    if (has_extras) {
        draft->behavior.extras = (uint32_t)graph->extras.count;
        graph->extras.items[graph->extras.count++] = draft->extras;
    }
    if (attachments) {
        draft->behavior.attachments = (uint32_t)graph->attachments.count;
        graph->attachments.items[graph->attachments.count++] = *attachments;
    }
    model->nodes.items[model->nodes.count++] = draft->node;
    graph->behaviors.items[graph->behaviors.count++] = draft->behavior;
    model->uses.count += draft->node.use_count;
    model->afters.count += draft->node.after_count;
    model->ids.items[draft->node.id].node = (uint32_t)index;
    return true;
}

static gpulap_status add_node(gpulap_graph *graph, const gpulap_node_descriptor *node, size_t size,
                              gpulap_error *error) {
    gpulap_node_descriptor given;
    if (!lap_take_descriptor(graph, &given, sizeof given, node, size, error))
        return error->status;
    lap_draft draft = {.graph = graph,
                       .given = &given,
                       .node = {.first_use = (uint32_t)graph->model.uses.count,
                                .first_after = (uint32_t)graph->model.afters.count,
                                .estimate = LAP_NONE,
                                .kind = (uint8_t)given.kind,
                                .keep = given.keep || given.publishes},
                       .behavior = {.encode = given.encode, .user = given.user, .extras = LAP_NONE},
                       .extras = {.compile = given.compile,
                                  .destroy = given.destroy,
                                  .predicate = given.condition.predicate},
                       .error = error};
    lap_attachments attachments;
    bool renders = given.kind == GPULAP_KIND_RENDER;
    return lap_status(
        lap_take_id(&graph->model, given.id, "a node's id", &draft.node.id, error) &&
            check_form(&draft) && take_label(&draft, given.group, "the group", &draft.node.group) &&
            take_label(&draft, given.publishes, "the published name", &draft.node.publishes) &&
            draft_uses(&draft) && draft_condition(&draft) &&
            (!renders || lap_draft_attachments(&draft, &attachments)) &&
            lap_check_aliases(&draft) && draft_dependencies(&draft) &&
            accept(&draft, renders ? &attachments : NULL),
        error);
}

gpulap_status gpulap_graph_add_node_sized(gpulap_graph *graph, const gpulap_node_descriptor *node,
                                          size_t size, gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_status status = add_node(graph, node, size, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_add_node", &unheard);
    return status;
}

static lap_id *find_node(gpulap_graph *graph, const char *id, gpulap_error *error) {
    *error = (gpulap_error){0};
    if (!lap_check_open(graph, error))
        return NULL;
    lap_id *found = lap_find_id(&graph->model, id);
    return found && found->node != LAP_NONE
               ? found
               : lap_fail(error, GPULAP_ERROR_ARGUMENT, "there is no node '%s'", id ? id : "");
}

static gpulap_status remove_node(gpulap_graph *graph, const char *id, gpulap_error *error) {
    lap_id *found = find_node(graph, id, error);
    if (!found)
        return error->status;
    lap_model *model = &graph->model;
    graph->behaviors.count = --model->nodes.count;
    for (uint32_t index = found->node; index < model->nodes.count; index++) {
        model->nodes.items[index] = model->nodes.items[index + 1];
        graph->behaviors.items[index] = graph->behaviors.items[index + 1];
        model->ids.items[model->nodes.items[index].id].node = index;
    }
    found->node = LAP_NONE;
    return GPULAP_OK;
}

gpulap_status gpulap_graph_remove_node(gpulap_graph *graph, const char *id, gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_status status = remove_node(graph, id, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_remove_node", &unheard);
    return status;
}

static gpulap_status remove_dependency(gpulap_graph *graph, const char *id, const char *after,
                                       gpulap_error *error) {
    const lap_id *found = find_node(graph, id, error);
    if (!found)
        return error->status;
    lap_model *model = &graph->model;
    lap_node *node = &model->nodes.items[found->node];
    const lap_id *unwanted = lap_find_id(model, after);
    uint32_t kept = 0, had = node->after_count;
    for (uint32_t index = 0; index < had; index++) {
        uint32_t *afters = &model->afters.items[node->first_after];
        if (&model->ids.items[afters[index]] != unwanted)
            afters[kept++] = afters[index];
    }
    node->after_count = kept;
    return lap_status(kept < had ||
                          LAP_REFUSE(error, ARGUMENT, "node '%s' does not come after '%s'", id,
                                     after ? after : ""),
                      error);
}

gpulap_status gpulap_graph_remove_dependency(gpulap_graph *graph, const char *id, const char *after,
                                             gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_status status = remove_dependency(graph, id, after, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_remove_dependency", &unheard);
    return status;
}
