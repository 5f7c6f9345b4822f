#include "base/hash.h"
#include "plan/fields.h"
#include "plan/plan.h"

static void mix_fields(uint64_t *hash, const void *object, const lap_field *fields) {
    for (const lap_field *field = fields; field->name; field++) {
        lap_field_value value = lap_get_field(object, field);
        if (value.text)
            *hash = lap_hash_word(*hash, lap_hash_text(value.text));
        *hash = lap_hash_word(*hash, (uint64_t)value.number + 1);
    }
}

uint64_t lap_plan_shape(const gpulap_plan *plan) {
    lap_plan *whole = (lap_plan *)plan;
    uint64_t hash = whole->shape;
    if (hash != 0)
        return hash;
    hash = lap_hash_text(plan->id);
    for (const gpulap_plan_node *node = whole->nodes; node < whole->nodes + plan->node_count;
         node++) {
        mix_fields(&hash, node, lap_node_fields);
        mix_fields(&hash, &node->workload, lap_workload_fields);
        for (size_t index = 0; index < node->use_count; index++)
            mix_fields(&hash, &node->uses[index], lap_use_fields);
        for (size_t index = 0; index < node->edge_count; index++)
            mix_fields(&hash, &node->edges[index], lap_edge_fields);
    }
    for (size_t index = 0; index < plan->resource_count; index++)
        mix_fields(&hash, &whole->resources[index], lap_resource_fields);
    whole->shape = hash | 1;
    return hash | 1;
}
