/* Tries a few orders, and keeps the one whose transients take the least memory. */
#include "graph/planning.h"

#include <string.h>

/* Leaves room for the orders' signed sums. */
#define MAX_TOTAL_BYTES (UINT64_C(1) << 62)

static bool check_total_bytes(const lap_model *model, gpulap_error *error) {
    uint64_t room = MAX_TOTAL_BYTES;
    for (uint32_t resource = 0; resource < model->resources.count; resource++) {
        if (model->resources.items[resource].bytes > room)
            return LAP_REFUSE(error, LIMIT,
                              "with '%s', the resources' bytes add up to more than 2^62",
                              lap_resource_id(model, resource));
        room -= model->resources.items[resource].bytes;
    }
    return true;
}

/* Lists each scheduled node's transients by resource, and leaves in `last_user` one more than the
 * last node to use each. */
static void list_touched(lap_planning *planning, uint32_t *last_user) {
    const lap_model *model = planning->model;
    uint32_t count = 0;
    for (uint32_t index = 0; index < planning->node_count; index++) {
        const lap_node *node = &model->nodes.items[index];
        for (uint32_t use = 0; use < node->use_count && !planning->culled[index]; use++) {
            uint32_t resource = lap_use_of(model, node, use)->resource;
            if (model->resources.items[resource].origin == GPULAP_TRANSIENT &&
                last_user[resource] != index + 1) {
                last_user[resource] = index + 1;
                planning->touched[count++] = resource;
            }
        }
        planning->first_touched[index + 1] = count;
    }
}

static bool gather_transients(lap_planning *planning) {
    const lap_model *model = planning->model;
    const lap_resource *resources = model->resources.items;
    planning->touched = LAP_SCRATCH(planning, model->uses.count, uint32_t);
    planning->first_touched = LAP_SCRATCH(planning, planning->node_count + 1, uint32_t);
    size_t mark = planning->scratch.count;
    uint32_t *numbers = LAP_SCRATCH(planning, model->resources.count, uint32_t);
    if (planning->starved)
        return false;
    list_touched(planning, numbers);

    lap_keyed *sorted = planning->keyed;
    uint32_t count = 0;
    for (uint32_t resource = 0; resource < model->resources.count; resource++)
        if (numbers[resource])
            sorted[count++] = (lap_keyed){~resources[resource].bytes, resource};
    lap_sort_keyed(sorted, planning->spare, count);
    for (uint32_t at = 0; at < count; at++)
        sorted[at].key = resources[sorted[at].item].family;
    lap_sort_keyed(sorted, planning->spare, count);
    for (uint32_t at = 0; at < count; at++) {
        uint32_t resource = sorted[at].item;
        numbers[resource] = at;
        planning->transients[at] =
            (lap_transient){resources[resource].bytes, resource,
                            at + 1 == count || sorted[at + 1].key != sorted[at].key};
    }
    planning->transient_count = count;
    for (uint32_t at = 0; at < planning->first_touched[planning->node_count]; at++)
        planning->touched[at] = numbers[planning->touched[at]];
    return lap_drop_scratch(planning, mark);
}

static uint64_t bound_of(const lap_layout *layout) {
    return layout->bounds[GPULAP_BUFFER] + layout->bounds[GPULAP_TEXTURE];
}

static lap_layout empty_layout(lap_planning *planning, size_t transients) {
    lap_layout layout = {.order = LAP_SCRATCH(planning, planning->node_count, uint32_t)};
    layout.lifetimes = LAP_SCRATCH(planning, transients, lap_lifetime);
    layout.opens_family = LAP_SCRATCH(planning, transients, bool);
    layout.owners = LAP_SCRATCH(planning, transients, uint32_t);
    return layout;
}

static void copy_layout(const lap_planning *planning, lap_layout *to, const lap_layout *from) {
    size_t transients = planning->transient_count;
    memcpy(to->order, from->order, planning->scheduled_count * sizeof *to->order);
    memcpy(to->lifetimes, from->lifetimes, transients * sizeof *to->lifetimes);
    memcpy(to->opens_family, from->opens_family, transients * sizeof *to->opens_family);
    memcpy(to->owners, from->owners, transients * sizeof *to->owners);
    memcpy(to->bounds, from->bounds, sizeof to->bounds);
    to->bytes = from->bytes;
}

/* Orders that repeat an earlier one are left out. Returns how many are left, or 0 on failure. */
static size_t make_layouts(lap_planning *planning, lap_layout *layouts, size_t orderings) {
    size_t count = 0;
    for (lap_ordering ordering = 0; ordering < orderings; ordering++) {
        lap_layout *layout = &layouts[count];
        if (!layout->order)
            *layout = empty_layout(planning, planning->transient_count);
        if (planning->starved || !lap_order(planning, ordering, layout->order))
            return 0;
        size_t same = 0;
        while (same < count && memcmp(layouts[same].order, layout->order,
                                      planning->scheduled_count * sizeof *layout->order) != 0)
            same++;
        if (same == count && !lap_bound(planning, &layouts[count++]))
            return 0;
    }
    return count;
}

/* Places the orders from the lowest bound up, until none that is left could do better. Of two that
 * take the same memory, the one nearer to the declaration wins. */
static const lap_layout *choose_layout(lap_planning *planning, lap_layout *layouts, size_t count) {
    lap_keyed by_bound[LAP_ORDERING_COUNT];
    for (uint32_t at = 0; at < count; at++)
        by_bound[at] = (lap_keyed){bound_of(&layouts[at]), at};
    lap_sort_keyed(by_bound, planning->spare, count);
    const lap_layout *best = NULL;
    for (size_t at = 0; at < count; at++) {
        lap_layout *layout = &layouts[by_bound[at].item];
        if (best && bound_of(layout) >= best->bytes + (layout < best))
            continue;
        if (!lap_place(planning, layout))
            return NULL;
        if (!best || layout->bytes < best->bytes + (layout < best))
            best = layout;
    }
    return best;
}

/* Leaves the best layout in the first. Frees all its scratch, so that the plan can take that memory
 * and need not fault in fresh pages. */
static bool lay_out(lap_planning *planning, lap_plan_options options, lap_layout *layouts) {
    size_t mark = planning->scratch.count;
    size_t nodes = planning->node_count, resources = planning->model->resources.count;
    planning->keyed = LAP_SCRATCH(planning, nodes + resources, lap_keyed);
    planning->spare = LAP_SCRATCH(planning, LAP_MAX(nodes, resources), lap_keyed);
    if (planning->starved || !lap_link_followers(planning) ||
        (options.cull && !lap_cull(planning)) || !gather_transients(planning))
        return false;
    bool reorder = !options.keep_order && planning->transient_count > 1;
    size_t count = make_layouts(planning, layouts, reorder ? LAP_ORDERING_COUNT : 1);
    const lap_layout *best = choose_layout(planning, layouts, count);
    if (best && best != layouts)
        copy_layout(planning, layouts, best);
    return lap_drop_scratch(planning, mark) && best;
}

static lap_plan *run_stages(lap_planning *planning, lap_plan_options options,
                            lap_doubtful_uses *doubts) {
    size_t resources = planning->model->resources.count;
    planning->culled = LAP_SCRATCH(planning, planning->node_count, bool);
    planning->transients = LAP_SCRATCH(planning, resources, lap_transient);
    lap_layout layouts[LAP_ORDERING_COUNT] = {empty_layout(planning, resources)};
    if (planning->starved || !check_total_bytes(planning->model, planning->error) ||
        !lap_find_edges(planning, doubts) || !lay_out(planning, options, layouts))
        return NULL;
    return lap_describe_plan(planning, layouts, doubts);
}

lap_plan *lap_make_plan(const lap_model *model, lap_plan_options options, lap_doubtful_uses *doubts,
                        gpulap_error *error) {
    lap_planning planning = {.model = model,
                             .error = error,
                             .node_count = (uint32_t)model->nodes.count,
                             .scheduled_count = (uint32_t)model->nodes.count};
    lap_plan *plan = run_stages(&planning, options, doubts);
    lap_drop_scratch(&planning, 0);
    lap_free(&model->allocator, planning.scratch.items);
    lap_free(&model->allocator, planning.edges.items);
    return plan;
}
