/* Hazards, dependencies, cycles and culling. */
#include "sketch.h"

#include <stdio.h>
#include <string.h>

/* Each edge as "from>to". */
static const char *edges(void) {
    static char text[256];
    const gpulap_plan *plan = gpulap_graph_plan(graph);
    text[0] = '\0';
    for (size_t index = 0; index < plan->scheduled_count; index++) {
        const gpulap_plan_node *node = gpulap_plan_node_at(plan, index);
        for (size_t from = 0; from < plan->node_count; from++)
            for (size_t at = 0; at < node->edge_count; at++)
                if (node->edges[at].from == from)
                    snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s>%s",
                             *text ? " " : "", gpulap_plan_node_at(plan, from)->id, node->id);
    }
    return text;
}

static void expect(const char *wanted_order, const char *wanted_edges) {
    compiled();
    assert_string_equal(order(), wanted_order);
    assert_string_equal(edges(), wanted_edges);
}

TEST(independent_pairs_keep_their_order) {
    gpulap_resource x = imported("x"), y = imported("y");
    ADD("A", USES(W(x)));
    ADD("B", USES(R(x)));
    ADD("C", USES(W(y)));
    ADD("D", USES(R(y)));
    expect("A B C D", "A>B C>D");
}

TEST(a_write_follows_the_readers_before_it) {
    gpulap_resource x = imported("x");
    ADD("A", USES(W(x)));
    ADD("B", USES(R(x)));
    ADD("C", USES(R(x)));
    ADD("D", USES(W(x)));
    ADD("E", USES(R(x)));
    ADD("F");
    expect("A B C D E F", "A>B A>C A>D B>D C>D D>E");
    const gpulap_plan_node *d = gpulap_plan_node_at(gpulap_graph_plan(graph), 3);
    assert_int_equal(d->edges[0].kind, GPULAP_WRITE_AFTER_WRITE);
    assert_int_equal(d->edges[1].kind, GPULAP_WRITE_AFTER_READ);
    assert_int_equal(d->edges[1].resource, 0);
    assert_int_equal(d->uses[0].access, GPULAP_STORAGE_WRITE);
}

TEST(dependencies_may_name_later_nodes) {
    ADD("A", AFTER("C"));
    ADD("B", AFTER("B"));
    ADD("C");
    expect("B C A", "C>A");
}

TEST(an_unknown_dependency_can_be_supplied) {
    ADD("A", AFTER("Z"));
    REFUSED(COMPILE(0), ORDER, "'A'", "'Z'");
    assert_null(gpulap_graph_plan(graph));
    ADD("Z");
    expect("Z A", "Z>A");
}

TEST(a_cycle_is_printed_and_can_be_broken) {
    gpulap_resource x = imported("x"), y = imported("y");
    ADD("waits", AFTER("C"));
    ADD("A", USES(R(x)), AFTER("C"));
    ADD("B", USES(W(x), W(y)));
    ADD("C", USES(R(y)));
    REFUSED(COMPILE(0), ORDER,
            "3 nodes form a cycle: 'C' -> 'A' (by a dependency) -> 'B' (overwrites 'x') -> 'C' "
            "(reads 'y')");
    REFUSED(gpulap_graph_remove_dependency(graph, "A", "B", &error), ARGUMENT, "'A'", "'B'");
    OK(gpulap_graph_remove_dependency(graph, "A", "C", &error));
    expect("A B C waits", "A>B B>C C>waits");
}

TEST(a_node_can_be_replaced) {
    gpulap_resource x = imported("x");
    ADD("A", USES(R(x)), AFTER("B"));
    ADD("B", USES(W(x)));
    REFUSED(COMPILE(0), ORDER, "cycle", "'A'", "'B'");
    OK(gpulap_graph_remove_node(graph, "A", &error));
    REFUSED(gpulap_graph_remove_node(graph, "A", &error), ARGUMENT, "no node 'A'");
    ADD("A", USES(R(x)), AFTER("B"));
    expect("B A", "B>A");
}

TEST(a_long_cycle_is_cut_short) {
    for (int index = 0; index < 1000; index++) {
        char id[16], after[16];
        snprintf(id, sizeof id, "n%d", index);
        snprintf(after, sizeof after, "n%d", (index + 999) % 1000);
        ADD(id, AFTER(after));
    }
    REFUSED(COMPILE(0), ORDER, "1000 nodes form a cycle: 'n999' -> 'n0' ", " -> ...");
}

TEST(disjoint_buffer_views_still_conflict) {
    gpulap_resource x = imported("x"), low = rows(x, 0, 64), high = rows(x, 256, 64);
    ADD("A", USES(W(low)));
    ADD("B", USES(W(high)));
    ADD("C");
    expect("A B C", "A>B");
}

TEST(mips_are_independent) {
    gpulap_resource m = TEXTURE("m", RGBA, .width = 16, 16, .mips = 2, .usage = ANY_TEXTURE_USAGE);
    gpulap_resource m0 = TEXTURE_VIEW(m, .mip_count = 1), m1 = TEXTURE_VIEW(m, .first_mip = 1);
    ADD("A", USES(W(m0)));
    ADD("B", USES(SAMPLES(m0)));
    ADD("C", USES(W(m1)));
    ADD("D", USES(SAMPLES(m)));
    expect("A B C D", "A>B A>D C>D");
    assert_int_equal(gpulap_graph_plan(graph)->textures.physical_count, 1);
    assert_int_equal(gpulap_graph_plan(graph)->textures.physical_bytes, 1280);
}

TEST(layers_and_aspects_are_independent) {
    gpulap_resource t = TEXTURE("t", WGPUTextureFormat_Depth24PlusStencil8, .width = 4, 4, 3,
                                .usage = WGPUTextureUsage_CopyDst | WGPUTextureUsage_TextureBinding,
                                .origin = GPULAP_IMPORTED);
    gpulap_resource depth = TEXTURE_VIEW(t, WGPUTextureAspect_DepthOnly);
    gpulap_resource stencil = TEXTURE_VIEW(t, WGPUTextureAspect_StencilOnly, .layer_count = 2);
    gpulap_resource last = TEXTURE_VIEW(t, .first_layer = 2);
    ADD("A", USES({depth, GPULAP_COPY_DESTINATION}));
    ADD("B", USES({stencil, GPULAP_COPY_DESTINATION}));
    ADD("C", USES(SAMPLES(last)));
    ADD("D", USES(SAMPLES(stencil)));
    expect("A B C D", "A>C B>D");
}

TEST(a_read_of_nothing_is_refused) {
    gpulap_resource t = transient("t", 1024);
    ADD("A", USES(RW(t)));
    REFUSED(COMPILE(0), STALE_READ, "'A'", "bytes 0 to 1024 of 't'");

    start_again();
    t = transient("t", 1024);
    gpulap_resource low = rows(t, 0, 64), high = rows(t, 256, 64);
    ADD("A", USES(W(low)));
    ADD("B", USES(R(high)));
    REFUSED(COMPILE(0), STALE_READ, "'B'", "bytes 256 to 512 of 't'");

    start_again();
    t = TEXTURE("m", RGBA, .width = 16, 16, .mips = 2, .usage = ANY_TEXTURE_USAGE);
    low = TEXTURE_VIEW(t, .mip_count = 1);
    ADD("A", USES(W(low)));
    ADD("B", USES(SAMPLES(t)));
    REFUSED(COMPILE(0), STALE_READ, "'B'", "mips 0-1");

    start_again();
    t = image("t", 4);
    ADD("A", GPULAP_KIND_RENDER, COLORS({t, .load = WGPULoadOp_Load}));
    REFUSED(COMPILE(0), STALE_READ, "'A'", "loaded attachment");
}

static void declare_some_waste(void) {
    gpulap_resource out = imported("out"), a = transient("a", 16), b = transient("b", 32);
    gpulap_resource c = transient("c", 64), d = transient("d", 4), e = transient("e", 4);
    ADD("feeds", USES(W(a)));
    ADD("wasted", USES(R(a), R(out), W(b)), .workload.invocations = 1);
    ADD("wasted2", USES(R(b), W(c)));
    ADD("awaited", USES(W(d)));
    ADD("result", USES(R(a), W(out)), AFTER("awaited"), .workload.invocations = 2);
    ADD("kept", USES(W(e)), .keep = true);
    ADD("shown", USES(W(e)), .publishes = "e");
    ADD("silent");
}

TEST(culling_is_on_request) {
    declare_some_waste();
    assert_int_equal(compiled()->scheduled_count, 8);

    start_again();
    declare_some_waste();
    OK(COMPILE(.cull = true, .keep_order = true));
    assert_string_equal(order(), "feeds awaited result kept shown silent");
    assert_string_equal(edges(), "feeds>result awaited>result kept>shown");
    const gpulap_plan *plan = gpulap_graph_plan(graph);
    assert_true(gpulap_plan_node_at(plan, 6)->culled);
    assert_string_equal(gpulap_plan_node_at(plan, 7)->id, "wasted2");
    assert_null(gpulap_plan_node_at(plan, 8));
    assert_int_equal(plan->buffers.unused_bytes, 96);
    assert_int_equal(plan->workload.invocations, 2);
    OK(ENCODE(0));
    assert_string_equal(stub.log, "[feeds;awaited;result;kept;shown;silent;]");
}

TEST(culling_does_not_hide_a_cycle) {
    gpulap_resource t = transient("t", 4);
    ADD("A", USES(W(t)), AFTER("B"));
    ADD("B", USES(W(t)));
    REFUSED(COMPILE(.cull = true), ORDER, "cycle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(independent_pairs_keep_their_order),
        GRAPH_TEST(a_write_follows_the_readers_before_it),
        GRAPH_TEST(dependencies_may_name_later_nodes),
        GRAPH_TEST(an_unknown_dependency_can_be_supplied),
        GRAPH_TEST(a_cycle_is_printed_and_can_be_broken),
        GRAPH_TEST(a_node_can_be_replaced),
        GRAPH_TEST(a_long_cycle_is_cut_short),
        GRAPH_TEST(disjoint_buffer_views_still_conflict),
        GRAPH_TEST(mips_are_independent),
        GRAPH_TEST(layers_and_aspects_are_independent),
        GRAPH_TEST(a_read_of_nothing_is_refused),
        GRAPH_TEST(culling_is_on_request),
        GRAPH_TEST(culling_does_not_hide_a_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
