/* Which transients share memory, and what the plan says of it. */
#include "sketch.h"

#include "plan/plan.h"

#include <stdio.h>

static void expect_obstacle(const char *id, gpulap_obstacle obstacle, const char *blocker) {
    assert_int_equal(planned(id)->obstacle, obstacle);
    assert_ptr_equal(gpulap_plan_resource_at(gpulap_graph_plan(graph), planned(id)->blocker),
                     blocker ? planned(blocker) : NULL);
}

TEST(a_chain_takes_two_buffers) {
    gpulap_resource a = transient("a", 100), b = transient("b", 200), c = transient("c", 300);
    gpulap_resource d = transient("d", 400), out = imported("out");
    transient("spare", 1000);
    ADD("A", USES(W(a)));
    ADD("B", USES(R(a), W(b)));
    ADD("C", USES(R(b), W(c)));
    ADD("D", USES(R(c), W(d)));
    ADD("E", USES(R(d), W(out)));
    gpulap_plan_memory memory = compiled()->buffers;
    assert_string_equal(order(), "A B C D E");
    assert_int_equal(memory.logical_count, 5);
    assert_int_equal(memory.logical_bytes, 2000);
    assert_int_equal(memory.unused_bytes, 1000);
    assert_int_equal(memory.imported_bytes, 1024);
    assert_int_equal(memory.physical_count, 2);
    assert_int_equal(memory.physical_bytes, 700);
    assert_int_equal(memory.lower_bound_bytes, 700);
    assert_float_equal(memory.reuse, 0.3, 1e-6);
    assert_int_equal(planned("a")->allocation, planned("c")->allocation);
    assert_int_equal(planned("spare")->allocation, GPULAP_NO_INDEX);
    assert_int_equal(planned("b")->first_use, 1);
    assert_int_equal(planned("b")->last_use, 2);
    expect_obstacle("b", GPULAP_LIFETIMES_OVERLAP, "a");
}

TEST(a_large_transient_takes_the_large_buffer) {
    gpulap_resource big = transient("big", 4096), small = transient("small", 256);
    gpulap_resource next = transient("next", 4096);
    ADD("A", USES(W(big), W(small)));
    ADD("B", USES(W(next)), AFTER("A"));
    gpulap_plan_memory memory = compiled()->buffers;
    assert_int_equal(memory.logical_bytes, 8448);
    assert_int_equal(memory.physical_bytes, 4352);
    assert_int_equal(memory.lower_bound_bytes, 4352);
    expect_obstacle("big", GPULAP_NO_OBSTACLE, NULL);
    expect_obstacle("small", GPULAP_LIFETIMES_OVERLAP, "big");
}

/* All the producers come first, which is the worst order. */
static void declare_pairs(void) {
    gpulap_resource scratch[8];
    for (int index = 0; index < 16; index++) {
        char id[16];
        snprintf(id, sizeof id, "%d", index);
        if (index < 8)
            scratch[index] = transient(id, 1024);
        ADD(id, USES(index < 8 ? W(scratch[index]) : R(scratch[index - 8])));
    }
}

TEST(eight_pairs_take_one_buffer) {
    declare_pairs();
    assert_int_equal(compiled()->buffers.physical_count, 1);
    start_again();
    declare_pairs();
    OK(COMPILE(.keep_order = true));
    assert_int_equal(gpulap_graph_plan(graph)->buffers.physical_count, 8);
}

static bool keep_texture(gpulap_node_context *node) {
    void **slots = node->user;
    slots[0] = gpulap_node_texture(node, *(gpulap_resource *)slots[1]);
    return true;
}

TEST(textures_share_only_when_they_match) {
    WGPUTextureUsage storage = WGPUTextureUsage_StorageBinding;
    WGPUTextureUsage both = storage | WGPUTextureUsage_TextureBinding;
    gpulap_resource p = TEXTURE("p", RGBA, .width = 16, 16, .usage = storage), q = image("q", 8);
    gpulap_resource s = TEXTURE("s", RGBA, .width = 16, 16, .usage = both);
    void *slots[] = {NULL, &p};
    ADD("A", USES(W(p)), .compile = keep_texture, .user = slots);
    ADD("B", USES(W(q)), AFTER("A"));
    ADD("C", USES(W(s)), AFTER("B"));
    gpulap_plan_memory memory = compiled()->textures;
    assert_int_equal(memory.logical_count, 3);
    assert_int_equal(memory.logical_bytes, 2304);
    assert_int_equal(memory.physical_count, 2);
    assert_int_equal(memory.physical_bytes, 1280);
    assert_int_equal(memory.lower_bound_bytes, 1280);
    assert_int_equal(wgpuTextureGetUsage(slots[0]), both);
    expect_obstacle("q", GPULAP_TEXTURES_DIFFER, "p");
}

TEST(mappable_buffers_keep_apart) {
    WGPUBufferUsage readable = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
    gpulap_resource work = transient("work", 64);
    gpulap_resource first = BUFFER("first", 64, readable), second = BUFFER("second", 64, readable);
    ADD("A", USES(W(work)));
    ADD("B", GPULAP_KIND_COPY, USES({first, GPULAP_COPY_DESTINATION}));
    ADD("C", GPULAP_KIND_COPY, USES({second, GPULAP_COPY_DESTINATION}));
    assert_int_equal(compiled()->buffers.physical_count, 2);
    expect_obstacle("first", GPULAP_USAGES_DIFFER, "work");
}

TEST(texture_bytes_cover_mips_layers_and_samples) {
    WGPUTextureUsage usage = WGPUTextureUsage_TextureBinding;
    OK(TEXTURE("volume", RGBA, WGPUTextureViewDimension_3D, 8, 4, 2, .mips = 3, .usage = usage));
    OK(TEXTURE("cube", WGPUTextureFormat_RGBA16Float, WGPUTextureViewDimension_Cube, 2, 2, 6, 2,
               .usage = usage));
    OK(TEXTURE("samples", WGPUTextureFormat_R8Unorm, .width = 3, 5, .samples = 4, .usage = usage));
    OK(TEXTURE("blocks", WGPUTextureFormat_BC1RGBAUnorm, .width = 8, 8, .mips = 4, .usage = usage));
    assert_int_equal(compiled()->textures.physical_bytes, 0);
    assert_int_equal(planned("volume")->bytes, (64 + 8 + 2) * 4);
    assert_int_equal(planned("cube")->bytes, (4 + 1) * 6 * 8);
    assert_int_equal(planned("samples")->bytes, 60);
    assert_int_equal(planned("blocks")->bytes, (4 + 1 + 1 + 1) * 8);
}

TEST(a_plan_outlives_its_graph) {
    ADD("A", .group = "stage", .condition = if_asked);
    const gpulap_plan *plan = lap_plan_retain(compiled());
    start_again();
    assert_true(compiled()->number > plan->number);
    assert_string_equal(plan->id, "graph");
    assert_string_equal(gpulap_plan_node_at(plan, 0)->group, "stage");
    assert_string_equal(gpulap_plan_node_at(plan, 0)->condition_id, "asked");
    lap_plan_release(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_chain_takes_two_buffers),
        GRAPH_TEST(a_large_transient_takes_the_large_buffer),
        GRAPH_TEST(eight_pairs_take_one_buffer),
        GRAPH_TEST(textures_share_only_when_they_match),
        GRAPH_TEST(mappable_buffers_keep_apart),
        GRAPH_TEST(texture_bytes_cover_mips_layers_and_samples),
        GRAPH_TEST(a_plan_outlives_its_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
