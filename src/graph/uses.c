/* The rules on what a node may use, and how. */
#include "graph/graph.h"
#include "library/inspector.h"

typedef struct flag {
    uint64_t bit; /* 0 if the access does not suit this kind of resource. */
    const char *name;
} flag;

#define BUFFER_FLAG(name) ((flag){texture ? 0 : WGPUBufferUsage_##name, #name})
#define TEXTURE_FLAG(name) ((flag){texture ? WGPUTextureUsage_##name : 0, #name})

static flag flag_for(gpulap_access access, bool texture) {
    switch (access) {
    case GPULAP_STORAGE_READ:
    case GPULAP_STORAGE_WRITE:
    case GPULAP_STORAGE_READ_WRITE:
        return texture ? TEXTURE_FLAG(StorageBinding) : BUFFER_FLAG(Storage);
    case GPULAP_COPY_SOURCE:
        return texture ? TEXTURE_FLAG(CopySrc) : BUFFER_FLAG(CopySrc);
    case GPULAP_COPY_DESTINATION:
        return texture ? TEXTURE_FLAG(CopyDst) : BUFFER_FLAG(CopyDst);
    case GPULAP_UNIFORM:
        return BUFFER_FLAG(Uniform);
    case GPULAP_INDIRECT:
        return BUFFER_FLAG(Indirect);
    case GPULAP_VERTEX:
        return BUFFER_FLAG(Vertex);
    case GPULAP_INDEX:
        return BUFFER_FLAG(Index);
    case GPULAP_SAMPLED:
        return TEXTURE_FLAG(TextureBinding);
    default:
        return TEXTURE_FLAG(RenderAttachment);
    }
}

static bool is_storage(gpulap_access access) {
    return access <= GPULAP_STORAGE_READ_WRITE;
}

static bool is_attachment(gpulap_access access) {
    return access >= GPULAP_ATTACHMENT_LOADED;
}

static bool check_use(const lap_draft *draft, const lap_resource_view *view, gpulap_access access) {
    const lap_resource *resource = lap_resource_of(draft->graph, view);
    flag needed = flag_for(access, resource->kind == GPULAP_TEXTURE);
    const char *fault = NULL, *detail = "";
    if (resource->origin == GPULAP_EXTERNAL &&
        (access != GPULAP_SAMPLED || draft->node.kind != GPULAP_KIND_RENDER)) {
        fault = "an external texture can only be sampled by a render node";
    } else if (!needed.bit) {
        fault = resource->kind == GPULAP_TEXTURE ? "it is a texture" : "it is a buffer";
    } else if (!(draft->graph->storage.items[view->resource].usage & needed.bit)) {
        fault = "it lacks the usage flag ";
        detail = needed.name;
    } else if (is_storage(access) && view->end_mip - view->first_mip > 1) {
        fault = "a storage view must have one mip";
    }
    return !fault || LAP_REFUSE(draft->error, ARGUMENT, "node '%s' cannot use '%s' (%s): %s%s",
                                draft->given->id, lap_id_text(&draft->graph->model, resource->id),
                                gpulap_access_text(access), fault, detail);
}

bool lap_draft_use(lap_draft *draft, gpulap_resource handle, gpulap_access access) {
    lap_model *model = &draft->graph->model;
    const lap_resource_view *view = lap_view_of(draft->graph, handle);
    if (!view)
        return LAP_REFUSE(draft->error, ARGUMENT, "node '%s' names %s (%s)", draft->given->id,
                          lap_bad_handle(handle), gpulap_access_text(access));
    if (!check_use(draft, view, access))
        return false;
    size_t index = model->uses.count + draft->node.use_count;
    if (draft->node.use_count == LAP_MAX_NODE_USES || index == LAP_MAX_LINKS)
        return LAP_REFUSE(draft->error, LIMIT,
                          "node '%s' is past the limit of %d uses a node, or %d a graph",
                          draft->given->id, LAP_MAX_NODE_USES, LAP_MAX_LINKS);
    if (!LAP_RESERVE(&model->allocator, model->uses, index + 1))
        return LAP_NO_MEMORY(draft->error);
    model->uses.items[index] = (lap_use){handle.index, view->resource, (uint8_t)access,
                                         gpulap_access_reads(access), gpulap_access_writes(access)};
    draft->node.use_count++;
    return true;
}

static lap_resource_view as_bound(const lap_model *model, const lap_use *use) {
    lap_resource_view view = model->views.items[use->view];
    view.begin -= view.begin % LAP_BINDING_ALIGNMENT;
    return view;
}

/* Whether WebGPU would refuse these two together, if they overlap. */
static bool exclusive(const lap_model *model, const lap_use *a, const lap_use *b) {
    if (a->resource != b->resource || !(a->writes || b->writes))
        return false;
    if (model->resources.items[a->resource].kind == GPULAP_TEXTURE)
        return is_attachment(a->access) || is_attachment(b->access);
    return a->view != b->view && is_storage(a->access) && is_storage(b->access);
}

bool lap_check_aliases(const lap_draft *draft) {
    const lap_model *model = &draft->graph->model;
    const lap_node *node = &draft->node;
    for (uint32_t second = 1; second < node->use_count && node->kind != GPULAP_KIND_COPY; second++)
        for (uint32_t first = 0; first < second; first++) {
            const lap_use *a = lap_use_of(model, node, first), *b = lap_use_of(model, node, second);
            if (!exclusive(model, a, b))
                continue;
            lap_resource_view views[] = {as_bound(model, a), as_bound(model, b)};
            if (!lap_views_overlap(&views[0], &views[1]))
                continue;
            lap_view_words words[] = {lap_describe_view(model, &views[0]),
                                      lap_describe_view(model, &views[1])};
            bool rounded = views[0].begin != model->views.items[a->view].begin ||
                           views[1].begin != model->views.items[b->view].begin;
            lap_fail(draft->error, GPULAP_ERROR_ALIAS,
                     "node '%s' binds %s (%s) and %s (%s), which overlap%s. Separate the "
                     "bindings, or split the node",
                     draft->given->id, words[0].text, gpulap_access_text(a->access), words[1].text,
                     gpulap_access_text(b->access),
                     rounded ? " once starts are rounded down to 256 bytes" : "");
            lap_note_rejection(draft->graph->inspector, draft->error->message);
            return false;
        }
    return true;
}
