/* Finds what must follow what, and the reads that may see no write, in one walk of the nodes. */
#include "graph/planning.h"

/* The smallest part of a resource that is tracked: a buffer, or a texture's subresource. Its links
 * are one more than an index, so that zero is none. */
typedef struct cell {
    uint32_t writer;
    uint32_t readers; /* Since the writer. */
    uint32_t doubt;   /* The last doubtful write, unless a sure one has been made. */
} cell;

typedef struct reader {
    uint32_t node, next;
} reader;

/* A texture is divided only along the axes on which some use takes a part of it. */
typedef struct grid {
    uint32_t first_cell;
    uint32_t layers;
    uint8_t mips, aspects;
    uint64_t written_begin, written_end; /* Spans all writes so far. */
} grid;

typedef struct walk {
    lap_planning *planning;
    const lap_model *model;
    lap_doubtful_uses *doubts;
    uint32_t node;
    grid *grids;
    cell *cells;
    LAP_ARRAY(reader) readers;
    uint32_t free_readers;
    uint32_t *edge_from; /* One more than the index of the latest edge from each node. */
} walk;

static bool too_many(const walk *state, const char *what) {
    return LAP_REFUSE(state->planning->error, LIMIT, "the graph is past the limit of %d %s",
                      LAP_MAX_LINKS, what);
}

/* Makes room for one more item. */
#define ROOM(state, array, what)                                                                   \
    ((array).count == LAP_MAX_LINKS                                                                \
         ? too_many(state, what)                                                                   \
         : LAP_RESERVE(&(state)->model->allocator, array, (array).count + 1) ||                    \
               LAP_NO_MEMORY((state)->planning->error))

static void divide_textures(const walk *state, const lap_node *node) {
    const lap_model *model = state->model;
    for (uint32_t index = 0; index < node->use_count; index++) {
        const lap_use *use = lap_use_of(model, node, index);
        const lap_resource_view *view = &model->views.items[use->view];
        const lap_resource_view *whole =
            &model->views.items[model->resources.items[use->resource].whole_view];
        grid *parts = &state->grids[use->resource];
        if (view->end_layer - view->first_layer < whole->end_layer)
            parts->layers = whole->end_layer;
        if (view->end_mip - view->first_mip < whole->end_mip)
            parts->mips = whole->end_mip;
        if (view->end_aspect - view->first_aspect < whole->end_aspect)
            parts->aspects = whole->end_aspect;
    }
}

static bool make_cells(walk *state) {
    const lap_model *model = state->model;
    for (size_t resource = 0; resource < model->resources.count; resource++)
        state->grids[resource] = (grid){0, 1, 1, 1, UINT64_MAX, 0};
    for (size_t node = 0; node < model->nodes.count; node++)
        divide_textures(state, &model->nodes.items[node]);
    uint64_t count = 0;
    for (size_t resource = 0; resource < model->resources.count; resource++) {
        grid *parts = &state->grids[resource];
        parts->first_cell = (uint32_t)count;
        count += (uint64_t)parts->layers * parts->mips * parts->aspects;
        if (count > LAP_MAX_LINKS)
            return too_many(state, "subresources");
    }
    state->cells = LAP_SCRATCH(state->planning, (size_t)count, cell);
    return state->cells != NULL;
}

static bool add_edge(walk *state, uint32_t from, uint32_t resource, gpulap_edge_kind kind) {
    lap_planning *planning = state->planning;
    gpulap_plan_edge edge = {from, resource, kind};
    if (from == state->node)
        return true;
    if (state->edge_from[from] > planning->first_edge[state->node]) {
        /* Culling follows every kind of edge but this one, which therefore yields. */
        gpulap_plan_edge *known = &planning->edges.items[state->edge_from[from] - 1];
        if (known->kind == GPULAP_WRITE_AFTER_READ)
            *known = edge;
        return true;
    }
    if (!ROOM(state, planning->edges, "edges"))
        return false;
    planning->edges.items[planning->edges.count++] = edge;
    state->edge_from[from] = (uint32_t)planning->edges.count;
    return true;
}

static bool refuse_unwritten(const walk *state, const lap_use *use) {
    lap_view_words words = lap_describe_view(state->model, &state->model->views.items[use->view]);
    return LAP_REFUSE(state->planning->error, STALE_READ,
                      "node '%s' reads %s (%s), but no node declared before it writes %s",
                      lap_node_id(state->model, state->node), words.text,
                      gpulap_access_text(use->access),
                      state->grids[use->resource].written_end ? "all of that" : "that transient");
}

static bool note_doubtful_read(walk *state, uint32_t resource, uint32_t write) {
    lap_doubtful_uses *doubts = state->doubts;
    if (doubts->reads.count) {
        const lap_doubtful_read *last = &doubts->reads.items[doubts->reads.count - 1];
        if (last->node == state->node && last->resource == resource && last->write == write)
            return true;
    }
    if (!ROOM(state, doubts->reads, "reads of conditional writes"))
        return false;
    doubts->reads.items[doubts->reads.count++] = (lap_doubtful_read){state->node, resource, write};
    return true;
}

static bool note_doubtful_write(walk *state, cell *place) {
    lap_doubtful_uses *doubts = state->doubts;
    lap_doubtful_write write = {state->node, place->doubt ? place->doubt - 1 : LAP_NONE};
    size_t count = doubts->writes.count;
    if (!count || doubts->writes.items[count - 1].node != write.node ||
        doubts->writes.items[count - 1].previous != write.previous) {
        if (!ROOM(state, doubts->writes, "conditional writes"))
            return false;
        doubts->writes.items[doubts->writes.count++] = write;
    }
    place->doubt = (uint32_t)doubts->writes.count;
    return true;
}

static bool read_cell(walk *state, const lap_use *use, cell *place) {
    if (!place->writer && state->model->resources.items[use->resource].origin == GPULAP_TRANSIENT)
        return refuse_unwritten(state, use);
    if (place->writer &&
        !add_edge(state, place->writer - 1, use->resource, GPULAP_READ_AFTER_WRITE))
        return false;
    if (place->doubt && !note_doubtful_read(state, use->resource, place->doubt - 1))
        return false;
    uint32_t link = state->free_readers;
    if (link)
        state->free_readers = state->readers.items[link - 1].next;
    else if (ROOM(state, state->readers, "subresource reads"))
        link = (uint32_t)++state->readers.count;
    else
        return false;
    state->readers.items[link - 1] = (reader){state->node, place->readers};
    place->readers = link;
    return true;
}

static bool write_cell(walk *state, const lap_use *use, cell *place) {
    if (place->writer &&
        !add_edge(state, place->writer - 1, use->resource, GPULAP_WRITE_AFTER_WRITE))
        return false;
    while (place->readers) {
        uint32_t link = place->readers;
        reader *earlier = &state->readers.items[link - 1];
        if (!add_edge(state, earlier->node, use->resource, GPULAP_WRITE_AFTER_READ))
            return false;
        place->readers = earlier->next;
        earlier->next = state->free_readers;
        state->free_readers = link;
    }
    bool was_sure = place->writer && !place->doubt;
    place->writer = state->node + 1;
    if (!was_sure && state->model->nodes.items[state->node].condition == GPULAP_CPU_CONDITION &&
        !state->model->resources.items[use->resource].persistent)
        return note_doubtful_write(state, place);
    place->doubt = 0;
    return true;
}

static bool visit_cells(walk *state, const lap_use *use, bool writing) {
    const lap_resource_view *view = &state->model->views.items[use->view];
    grid *parts = &state->grids[use->resource];
    if (writing) {
        parts->written_begin = LAP_MIN(parts->written_begin, view->begin);
        parts->written_end = LAP_MAX(parts->written_end, view->end);
    } else if (state->model->resources.items[use->resource].origin == GPULAP_TRANSIENT &&
               (view->end <= parts->written_begin || view->begin >= parts->written_end)) {
        return refuse_unwritten(state, use);
    }
    /* On an undivided axis every view starts at 0, and the grid ends at 1. */
    for (uint32_t aspect = view->first_aspect; aspect < view->end_aspect && aspect < parts->aspects;
         aspect++)
        for (uint32_t mip = view->first_mip; mip < view->end_mip && mip < parts->mips; mip++) {
            cell *row =
                &state->cells[parts->first_cell + (aspect * parts->mips + mip) * parts->layers];
            for (uint32_t layer = view->first_layer;
                 layer < view->end_layer && layer < parts->layers; layer++)
                if (!(writing ? write_cell : read_cell)(state, use, &row[layer]))
                    return false;
        }
    return true;
}

static bool visit_node(walk *state) {
    const lap_model *model = state->model;
    const lap_node *node = &model->nodes.items[state->node];
    /* Reads come first: a node's own writes do not count as their source. */
    for (int writing = 0; writing < 2; writing++)
        for (uint32_t index = 0; index < node->use_count; index++) {
            const lap_use *use = lap_use_of(model, node, index);
            if ((writing ? use->writes : use->reads) && !visit_cells(state, use, writing))
                return false;
        }
    for (uint32_t index = 0; index < node->after_count; index++) {
        uint32_t id = model->afters.items[node->first_after + index];
        if (model->ids.items[id].node == LAP_NONE)
            return LAP_REFUSE(state->planning->error, ORDER,
                              "node '%s' comes after '%s', but there is no such node",
                              lap_id_text(model, node->id), lap_id_text(model, id));
        if (!add_edge(state, model->ids.items[id].node, LAP_NONE, GPULAP_DEPENDENCY))
            return false;
    }
    return true;
}

bool lap_find_edges(lap_planning *planning, lap_doubtful_uses *doubts) {
    planning->first_edge = LAP_SCRATCH(planning, planning->node_count + 1, uint32_t);
    size_t mark = planning->scratch.count;
    walk state = {.planning = planning, .model = planning->model, .doubts = doubts};
    state.grids = LAP_SCRATCH(planning, state.model->resources.count, grid);
    state.edge_from = LAP_SCRATCH(planning, planning->node_count, uint32_t);
    bool fine = !planning->starved && make_cells(&state) && ROOM(&state, state.readers, "reads");
    for (; fine && state.node < planning->node_count; state.node++) {
        fine = visit_node(&state);
        planning->first_edge[state.node + 1] = (uint32_t)planning->edges.count;
    }
    lap_free(&state.model->allocator, state.readers.items);
    return lap_drop_scratch(planning, mark) && fine;
}
