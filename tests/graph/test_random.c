/* What must hold for the plan of any graph. */
#include "random_graph.h"
#include "sketch.h"

#include <stdio.h>

enum {
    SEEDS_A_STYLE = 25
};

static bool overlap(const gpulap_plan_resource *a, const gpulap_plan_resource *b) {
    return a->first_use <= b->last_use && b->first_use <= a->last_use;
}

static void check_order(const random_graph *made, const gpulap_plan *plan) {
    assert_int_equal(plan->scheduled_count, made->node_count);
    for (size_t later = 0; later < plan->node_count; later++)
        for (size_t earlier = 0; earlier < later; earlier++) {
            uint32_t first = gpulap_plan_node_at(plan, earlier)->declared;
            uint32_t second = gpulap_plan_node_at(plan, later)->declared;
            assert_true(first < second ||
                        !random_nodes_conflict(&made->nodes[second], &made->nodes[first]));
        }
}

static void check_placement(const gpulap_plan *plan) {
    uint32_t explained = 0;
    for (size_t index = 0; index < plan->resource_count; index++) {
        const gpulap_plan_resource *resource = gpulap_plan_resource_at(plan, index);
        assert_true(gpulap_plan_allocation_at(plan, resource->allocation)->bytes >=
                    resource->bytes);
        for (size_t earlier = 0; earlier < index; earlier++) {
            const gpulap_plan_resource *other = gpulap_plan_resource_at(plan, earlier);
            assert_false(other->allocation == resource->allocation && overlap(resource, other));
        }
        if (resource->obstacle != GPULAP_NO_OBSTACLE) {
            assert_true(overlap(resource, gpulap_plan_resource_at(plan, resource->blocker)));
            explained++;
        }
    }
    assert_int_equal(explained, plan->allocation_count - 1);
}

TEST(plans_are_safe_and_small) {
    uint32_t near_bound[RANDOM_STYLES] = {0};
    for (uint32_t seed = 0; seed < SEEDS_A_STYLE * RANDOM_STYLES; seed++) {
        random_graph made = random_graph_make(seed, 0);
        start_again();
        random_graph_declare(&made, graph);
        const gpulap_plan *plan = compiled();
        check_order(&made, plan);
        check_placement(plan);
        uint64_t bound = random_graph_lower_bound(&made, plan);
        assert_int_equal(plan->buffers.lower_bound_bytes, bound);
        assert_in_range(plan->buffers.physical_bytes, bound, random_graph_luma_bytes(&made));
        near_bound[seed % RANDOM_STYLES] += plan->buffers.physical_bytes <= bound + bound / 10;
        random_graph_free(&made);
    }
    for (size_t style = 0; style < RANDOM_STYLES; style++)
        assert_in_range(near_bound[style], SEEDS_A_STYLE / 2 + 1, SEEDS_A_STYLE);
}

/* Each search for a short-lived transient meets all the larger, long-lived ones that lie between,
 * so that placing the largest first gives up. */
TEST(a_graph_that_defeats_the_search_is_still_placed) {
    enum {
        PAIRS = 4000
    };
    static gpulap_resource lasting[PAIRS];
    char id[16];
    for (uint32_t index = 0; index < 2 * PAIRS; index++) {
        snprintf(id, sizeof id, "%u", index);
        gpulap_resource made = transient(id, index % 2 ? 8192 : 4 + index);
        if (index % 2)
            lasting[index / 2] = made;
        ADD(id, USES(W(made)));
    }
    gpulap_resource largest = transient("largest", 16384);
    ADD("write", USES(W(largest)));
    for (uint32_t index = 0; index < PAIRS; index++) {
        snprintf(id, sizeof id, "read %u", index);
        ADD(id, USES(R(lasting[index]), R(largest)));
    }
    OK(COMPILE(.keep_order = true));
    assert_int_equal(gpulap_graph_plan(graph)->allocation_count, PAIRS + 1);
    check_placement(gpulap_graph_plan(graph));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(plans_are_safe_and_small),
        GRAPH_TEST(a_graph_that_defeats_the_search_is_still_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
