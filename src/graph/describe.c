/* Writes the chosen layout down as a plan. */
#include "graph/planning.h"

#include <string.h>

typedef struct writing {
    lap_planning *planning;
    const lap_model *model;
    const lap_layout *layout;
    lap_plan *plan;
    uint32_t *places;           /* Each declared node's index in the plan. */
    lap_keyed *tenants, *spare; /* Each has room for the transients of any one allocation. */
} writing;

static const char *text_of(const writing *state, uint32_t id) {
    return id == LAP_NONE ? NULL : state->plan->text + state->model->ids.items[id].text;
}

static bool add_amount(int64_t *total, int64_t amount) {
    if (amount > INT64_MAX - *total)
        return false;
    *total += amount;
    return true;
}

static bool add_workload(gpulap_workload *total, const gpulap_workload *part) {
    return add_amount(&total->commands, part->commands) &&
           add_amount(&total->workgroups, part->workgroups) &&
           add_amount(&total->invocations, part->invocations) &&
           add_amount(&total->bytes_read, part->bytes_read) &&
           add_amount(&total->bytes_written, part->bytes_written);
}

static void describe_resources(const writing *state) {
    for (size_t index = 0; index < state->model->resources.count; index++) {
        const lap_resource *resource = &state->model->resources.items[index];
        state->plan->resources[index] = (gpulap_plan_resource){.id = text_of(state, resource->id),
                                                               .kind = resource->kind,
                                                               .origin = resource->origin,
                                                               .bytes = resource->bytes,
                                                               .first_use = LAP_NONE,
                                                               .last_use = LAP_NONE,
                                                               .allocation = LAP_NONE,
                                                               .blocker = LAP_NONE};
    }
}

static void describe_uses(const writing *state, uint32_t declared, gpulap_plan_use *uses) {
    const lap_node *node = &state->model->nodes.items[declared];
    uint32_t place = state->places[declared];
    for (uint32_t index = 0; index < node->use_count; index++) {
        const lap_use *use = lap_use_of(state->model, node, index);
        uses[index] = (gpulap_plan_use){use->resource, use->access};
        if (state->planning->culled[declared])
            continue;
        gpulap_plan_resource *resource = &state->plan->resources[use->resource];
        if (resource->first_use == LAP_NONE || place > resource->last_use)
            resource->last_use = place;
        resource->first_use = LAP_MIN(resource->first_use, place);
    }
}

static uint32_t describe_edges(const writing *state, uint32_t declared, gpulap_plan_edge *edges) {
    const lap_planning *planning = state->planning;
    uint32_t count = 0;
    for (uint32_t at = planning->first_edge[declared]; at < planning->first_edge[declared + 1];
         at++) {
        gpulap_plan_edge edge = planning->edges.items[at];
        if (planning->culled[declared] || !planning->culled[edge.from])
            edges[count++] = (gpulap_plan_edge){state->places[edge.from], edge.resource, edge.kind};
    }
    return count;
}

static bool describe_nodes(const writing *state) {
    gpulap_plan_use *uses = state->plan->uses;
    gpulap_plan_edge *edges = state->plan->edges;
    for (uint32_t declared = 0; declared < state->planning->node_count; declared++) {
        const lap_node *node = &state->model->nodes.items[declared];
        gpulap_plan_node *described = &state->plan->nodes[state->places[declared]];
        *described = (gpulap_plan_node){.id = text_of(state, node->id),
                                        .group = text_of(state, node->group),
                                        .condition_id = text_of(state, node->condition_id),
                                        .publishes = text_of(state, node->publishes),
                                        .kind = node->kind,
                                        .condition = node->condition,
                                        .declared = declared,
                                        .culled = state->planning->culled[declared],
                                        .use_count = node->use_count,
                                        .edge_count = describe_edges(state, declared, edges),
                                        .uses = uses,
                                        .edges = edges};
        describe_uses(state, declared, uses);
        uses += described->use_count;
        edges += described->edge_count;
        if (node->estimate == LAP_NONE)
            continue;
        described->workload = state->model->estimates.items[node->estimate];
        if (!described->culled &&
            !add_workload(&state->plan->public.workload, &described->workload))
            return LAP_REFUSE(state->planning->error, LIMIT,
                              "with node '%s', the workload estimates add up to 2^63 or more",
                              described->id);
    }
    return true;
}

/* Allocations are numbered as their owners are, by family and falling size. */
static void describe_allocations(const writing *state) {
    const lap_planning *planning = state->planning;
    const lap_transient *transients = planning->transients;
    lap_plan *plan = state->plan;
    for (uint32_t at = 0, count = 0; at < planning->transient_count; at++) {
        gpulap_plan_resource *resource = &plan->resources[transients[at].resource];
        if (state->layout->owners[at] != at)
            continue;
        resource->allocation = count;
        plan->allocations[count++] =
            (gpulap_plan_allocation){.kind = resource->kind, .owner = transients[at].resource};
    }
    for (uint32_t at = 0; at < planning->transient_count; at++) {
        uint32_t index = plan->resources[transients[state->layout->owners[at]].resource].allocation;
        plan->resources[transients[at].resource].allocation = index;
        plan->allocations[index].transient_count++;
        plan->allocations[index].bytes =
            LAP_MAX(plan->allocations[index].bytes, transients[at].bytes);
    }
}

static void blame(const writing *state, uint32_t owner, gpulap_obstacle obstacle,
                  uint32_t blocker) {
    const lap_transient *transients = state->planning->transients;
    gpulap_plan_resource *resource = &state->plan->resources[transients[owner].resource];
    resource->obstacle = obstacle;
    resource->blocker = transients[blocker].resource;
}

/* Every owner but the family's first overlaps a tenant of the first's allocation. */
static void blame_overlaps(const writing *state, uint32_t begin, uint32_t end, uint32_t first) {
    const lap_lifetime *lifetimes = state->layout->lifetimes;
    lap_keyed *tenants = state->tenants;
    size_t count = 0;
    for (uint32_t at = begin; at < end; at++)
        if (state->layout->owners[at] == first)
            tenants[count++] = (lap_keyed){lifetimes[at].last, at};
    lap_sort_keyed(tenants, state->spare, count);
    for (uint32_t owner = begin; owner < end; owner++) {
        if (state->layout->owners[owner] != owner || owner == first)
            continue;
        size_t low = 0, high = count - 1;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (tenants[middle].key >= lifetimes[owner].first)
                high = middle;
            else
                low = middle + 1;
        }
        blame(state, owner, GPULAP_LIFETIMES_OVERLAP, tenants[low].item);
    }
}

static bool find_obstacles(writing *state) {
    lap_planning *planning = state->planning;
    uint32_t most_tenants = 0;
    for (uint32_t index = 0; index < state->plan->public.allocation_count; index++)
        most_tenants = LAP_MAX(most_tenants, state->plan->allocations[index].transient_count);
    state->tenants = LAP_SCRATCH(planning, most_tenants, lap_keyed);
    state->spare = LAP_SCRATCH(planning, most_tenants, lap_keyed);
    if (planning->starved)
        return false;
    uint32_t previous[2] = {LAP_NONE, LAP_NONE}; /* A family's first owner, by kind. */
    for (uint32_t begin = 0, end; begin < planning->transient_count; begin = end) {
        end = lap_family_end(planning, begin);
        uint32_t first = begin;
        while (!state->layout->opens_family[first])
            first++;
        gpulap_resource_kind kind =
            state->plan->resources[planning->transients[first].resource].kind;
        if (previous[kind] != LAP_NONE)
            blame(state, first,
                  kind == GPULAP_BUFFER ? GPULAP_USAGES_DIFFER : GPULAP_TEXTURES_DIFFER,
                  previous[kind]);
        previous[kind] = first;
        blame_overlaps(state, begin, end, first);
    }
    return true;
}

static gpulap_plan_memory sum_memory(const writing *state, bool buffers, bool textures) {
    const lap_plan *plan = state->plan;
    const bool counted[] = {[GPULAP_BUFFER] = buffers, [GPULAP_TEXTURE] = textures};
    gpulap_plan_memory memory = {.lower_bound_bytes =
                                     buffers * state->layout->bounds[GPULAP_BUFFER] +
                                     textures * state->layout->bounds[GPULAP_TEXTURE]};
    for (uint32_t index = 0; index < plan->public.resource_count; index++) {
        const gpulap_plan_resource *resource = &plan->resources[index];
        if (!counted[resource->kind])
            continue;
        if (resource->origin != GPULAP_TRANSIENT) {
            memory.imported_count++;
            memory.imported_bytes += resource->bytes;
            continue;
        }
        memory.logical_count++;
        memory.logical_bytes += resource->bytes;
        if (resource->allocation == LAP_NONE) {
            memory.unused_count++;
            memory.unused_bytes += resource->bytes;
        } else if (plan->allocations[resource->allocation].owner == index) {
            memory.physical_count++;
            memory.physical_bytes += plan->allocations[resource->allocation].bytes;
        }
    }
    uint64_t used = lap_used_bytes(&memory);
    memory.reuse = used ? (double)(used - memory.physical_bytes) / (double)used : 0;
    return memory;
}

static void number_nodes(const writing *state, lap_doubtful_uses *doubts) {
    const lap_planning *planning = state->planning;
    uint32_t place = 0;
    for (; place < planning->scheduled_count; place++)
        state->places[state->layout->order[place]] = place;
    for (uint32_t node = 0; node < planning->node_count; node++)
        if (planning->culled[node])
            state->places[node] = place++;
    for (size_t at = 0; at < doubts->writes.count; at++)
        doubts->writes.items[at].node = state->places[doubts->writes.items[at].node];
    for (size_t at = 0; at < doubts->reads.count; at++)
        doubts->reads.items[at].node = state->places[doubts->reads.items[at].node];
}

lap_plan *lap_describe_plan(lap_planning *planning, const lap_layout *layout,
                            lap_doubtful_uses *doubts) {
    const lap_model *model = planning->model;
    lap_plan_sizes sizes = {.nodes = planning->node_count,
                            .resources = (uint32_t)model->resources.count,
                            .uses = model->uses.count,
                            .edges = planning->edges.count,
                            .text = model->text.count};
    for (uint32_t at = 0; at < planning->transient_count; at++)
        sizes.allocations += layout->owners[at] == at;
    writing state = {.planning = planning,
                     .model = model,
                     .layout = layout,
                     .places = LAP_SCRATCH(planning, planning->node_count, uint32_t)};
    lap_plan *plan = state.plan =
        planning->starved ? NULL : lap_plan_create(&model->allocator, sizes);
    if (!plan)
        return lap_fail(planning->error, GPULAP_ERROR_MEMORY, "out of memory");
    memcpy(plan->text, model->text.items, sizes.text);
    plan->public.id = text_of(&state, model->id);
    plan->public.scheduled_count = planning->scheduled_count;
    number_nodes(&state, doubts);
    describe_resources(&state);
    describe_allocations(&state);
    if (!describe_nodes(&state) || !find_obstacles(&state)) {
        lap_plan_release(&plan->public);
        return NULL;
    }
    plan->public.buffers = sum_memory(&state, true, false);
    plan->public.textures = sum_memory(&state, false, true);
    plan->public.total = sum_memory(&state, true, true);
    return plan;
}
