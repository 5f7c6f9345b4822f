/* Passes, conditions, bindings and what callbacks are given. */
#include "sketch.h"

static int yes;
static gpulap_resource wanted;
static WGPUBindGroupEntry got;

static void expect_counts(uint32_t executed, uint32_t skipped, uint32_t passes,
                          uint32_t coalesced) {
    const gpulap_encoding *encoding = gpulap_graph_encoding(graph);
    assert_int_equal(encoding->node_count, executed + skipped);
    assert_int_equal(encoding->executed, executed);
    assert_int_equal(encoding->skipped, skipped);
    assert_int_equal(encoding->compute_passes, passes);
    assert_int_equal(encoding->coalesced, coalesced);
}

static const gpulap_encoded_node *encoded(size_t index) {
    return gpulap_encoding_node(gpulap_graph_encoding(graph), index);
}

static bool ask_for_wanted(gpulap_node_context *node) {
    got = gpulap_node_binding(node, 7, wanted);
    return true;
}

/* As many times as the parameters say. */
static bool dispatch(gpulap_node_context *node) {
    for (int count = *(int *)node->parameters; count > 0; count--)
        gpulap_node_dispatch(node, 1, 1, 1);
    return true;
}

TEST(compute_nodes_share_passes) {
    gpulap_resource target = image("target", 4);
    ADD("A");
    ADD("B");
    ADD("K", GPULAP_KIND_COPY);
    ADD("C");
    ADD("R", GPULAP_KIND_RENDER, COLORS({target}));
    ADD("D");
    ADD("E");
    compiled();
    assert_null(gpulap_graph_encoding(graph));
    OK(ENCODE(0));
    assert_string_equal(stub.log, "[A;B;]K;[C;]{R;}[D;E;]");
    expect_counts(7, 0, 3, 2);
    OK(ENCODE(.separate_passes = true));
    assert_string_equal(stub.log, "[A;][B;]K;[C;]{R;}[D;][E;]");
    expect_counts(7, 0, 5, 0);
}

TEST(a_skipped_node_leaves_the_pass_open) {
    ADD("A");
    ADD("K", GPULAP_KIND_COPY, .condition = if_asked);
    ADD("B");
    compiled();
    OK(ENCODE(.time_cpu = true));
    assert_string_equal(stub.log, "[A;B;]");
    expect_counts(2, 1, 1, 1);
    assert_string_equal(encoded(1)->id, "K");
    assert_int_equal(encoded(1)->outcome, GPULAP_SKIPPED);
    assert_true(encoded(1)->cpu_ns == GPULAP_NO_TIME);
    assert_in_range(encoded(0)->cpu_ns, 0, gpulap_graph_encoding(graph)->cpu_ns);
    OK(ENCODE(.parameters = &yes));
    expect_counts(3, 0, 2, 0);
    assert_int_equal(encoded(1)->outcome, GPULAP_EXECUTED);
    assert_true(encoded(0)->cpu_ns == GPULAP_NO_TIME);
    assert_null(encoded(3));
}

TEST(a_gpu_condition_makes_one_dispatch_indirect) {
    WGPUBuffer buffer = new_buffer(24, ANY_BUFFER_USAGE);
    gpulap_resource args = BUFFER("args", .buffer = buffer), tail = rows(args, 8, 4);
    ADD("A", USES(W(args)), .encode = dispatch);
    ADD("B", .condition = {"any", NULL, tail, 4}, .encode = dispatch);
    ADD("C");
    assert_int_equal(gpulap_plan_node_at(compiled(), 1)->edges[0].kind, GPULAP_READ_AFTER_WRITE);
    OK(ENCODE(.parameters = &(int){1}));
    assert_string_equal(stub.log, "[Ad;Bi12;C;]");
    assert_ptr_equal(stub.indirect, buffer);
    assert_int_equal(encoded(1)->outcome, GPULAP_GPU_RESOLVED);
    expect_counts(3, 0, 1, 2);
    REFUSED(ENCODE(.parameters = &(int){0}), CALLBACK, "'B'", "0 times");
    assert_string_equal(stub.log, "[A;B;]");
    REFUSED(ENCODE(.parameters = &(int){2}), CALLBACK, "2 times");
    assert_null(gpulap_graph_encoding(graph));
}

static gpulap_status encode_twins(gpulap_access first, const gpulap_access *second) {
    start_again();
    WGPUBuffer shared = new_buffer(1024, ANY_BUFFER_USAGE);
    gpulap_resource x = BUFFER("x", .buffer = shared), y = BUFFER("y", .buffer = shared);
    gpulap_use uses[] = {{x, first}, {y, second ? *second : first}};
    ADD("A", .uses = uses, .use_count = second ? 2 : 1);
    compiled();
    return ENCODE(0);
}

TEST(two_imports_may_share_only_to_read) {
    gpulap_access read = GPULAP_STORAGE_READ, write = GPULAP_STORAGE_WRITE;
    OK(encode_twins(read, &read));
    REFUSED(encode_twins(read, &write), ALIAS, "'x' and 'y'", "'y' is written");
    assert_string_equal(stub.log, "");
    OK(encode_twins(write, NULL));
}

TEST(a_binding_lasts_for_one_encoding) {
    WGPUBuffer first = new_buffer(1024, ANY_BUFFER_USAGE);
    WGPUBuffer second = new_buffer(2048, ANY_BUFFER_USAGE);
    gpulap_resource x = BUFFER("x", .buffer = first);
    wanted = rows(x, 260, 10);
    ADD("A", USES(R(x)), .encode = ask_for_wanted);
    compiled();
    OK(ENCODE(BINDINGS({x, second})));
    assert_ptr_equal(got.buffer, second);
    assert_int_equal(got.binding, 7);
    assert_int_equal(got.offset, 256);
    assert_int_equal(got.size, 44);
    OK(ENCODE(0));
    assert_ptr_equal(got.buffer, first);
}

TEST(bad_bindings_are_refused_before_recording) {
    gpulap_resource foreign = imported("foreign");
    start_again();
    gpulap_resource x = BUFFER("x", 64, WGPUBufferUsage_Storage, GPULAP_IMPORTED);
    gpulap_resource part = rows(x, 0, 1), scratch = transient("scratch", 4);
    gpulap_resource t = TEXTURE("t", .texture = new_texture(4, ANY_TEXTURE_USAGE));
    ADD("A");
    compiled();
    gpulap_binding good = {x, new_buffer(64, ANY_BUFFER_USAGE)};
    WGPUBuffer small = new_buffer(63, ANY_BUFFER_USAGE);
    WGPUBuffer uniform = new_buffer(64, WGPUBufferUsage_Uniform);
    WGPUTexture large = new_texture(8, ANY_TEXTURE_USAGE);
    WGPUTexture copied = new_texture(4, WGPUTextureUsage_CopyDst);
    REFUSED(ENCODE(0), ARGUMENT, "'x' has no binding");
    REFUSED(ENCODE(BINDINGS({x})), ARGUMENT, "no buffer");
    REFUSED(ENCODE(BINDINGS({foreign, good.buffer})), ARGUMENT, "another graph");
    REFUSED(ENCODE(BINDINGS({scratch, good.buffer})), ARGUMENT, "transient");
    REFUSED(ENCODE(BINDINGS({part, good.buffer})), ARGUMENT, "view");
    REFUSED(ENCODE(BINDINGS(good, good)), ARGUMENT, "twice");
    REFUSED(ENCODE(BINDINGS({x, small})), ARGUMENT, "64 bytes", "63");
    REFUSED(ENCODE(BINDINGS({x, uniform})), ARGUMENT, "lacks usage");
    REFUSED(ENCODE(BINDINGS(good, {t, .texture = large})), ARGUMENT, "4x4x1", "8x8x1");
    REFUSED(ENCODE(BINDINGS(good, {t, .texture = copied})), ARGUMENT, "lacks usage");
    REFUSED(ENCODE(BINDINGS(good), .device = (WGPUDevice)&yes), ARGUMENT, "another device");
    assert_string_equal(stub.log, "");
    OK(ENCODE(BINDINGS(good), .device = stub_device()));
    gpulap_graph_lose_device(graph);
    REFUSED(ENCODE(BINDINGS(good)), DEVICE_LOST, "lost");
}

TEST(frames_are_bound_anew_under_a_rising_number) {
    gpulap_resource screen =
        TEXTURE("screen", RGBA, .width = 4, 4, .usage = ANY_TEXTURE_USAGE, .origin = GPULAP_FRAME);
    wanted = TEXTURE("video", .origin = GPULAP_EXTERNAL);
    ADD("R", GPULAP_KIND_RENDER, USES(SAMPLES(wanted)), COLORS({screen}), .encode = ask_for_wanted);
    compiled();
    WGPUTexture texture = new_texture(4, ANY_TEXTURE_USAGE);
    WGPUTextureView views[3];
    for (size_t index = 0; index < 3; index++)
        views[index] = wgpuTextureCreateView(texture, NULL);
    gpulap_binding frame = {screen, .texture = texture};
    gpulap_binding early = {wanted, .view = views[0]}, late = {wanted, .view = views[1]};
    long live = stub.live;
    OK(ENCODE(BINDINGS(frame, early)));
    assert_ptr_equal(got.textureView, views[0]);
    assert_int_equal(stub.live, live);
    REFUSED(ENCODE(BINDINGS(frame, late)), ARGUMENT, "frame number 0");
    REFUSED(ENCODE(BINDINGS(frame, early), .frame_number = 1), ARGUMENT, "'video'", "last");
    REFUSED(ENCODE(BINDINGS(late), .frame_number = 1), ARGUMENT, "'screen' has no binding");
    REFUSED(ENCODE(BINDINGS(frame), .frame_number = 1), ARGUMENT, "'video' has no binding");
    frame.view = views[2];
    OK(ENCODE(BINDINGS(frame, late), .frame_number = 1));
    assert_ptr_equal(stub.color.view, views[2]);
    for (size_t index = 0; index < 3; index++)
        wgpuTextureViewRelease(views[index]);
}

TEST(attachments_reach_the_pass) {
    WGPUTextureUsage usage = ANY_TEXTURE_USAGE;
    gpulap_resource many = TEXTURE("many", RGBA, .width = 4, 4, .samples = 4, .usage = usage);
    gpulap_resource mips = TEXTURE("mips", RGBA, .width = 8, 8, 3, 2, .usage = usage);
    gpulap_resource one = TEXTURE_VIEW(mips, .first_mip = 1, .first_layer = 2);
    gpulap_resource z =
        TEXTURE("z", WGPUTextureFormat_Depth32Float, .width = 4, 4, .samples = 4, .usage = usage);
    ADD("R", GPULAP_KIND_RENDER, COLORS({many, one, .store = WGPUStoreOp_Discard, .clear.g = 1}),
        .depth = {z, .clear_depth = 1});
    compiled();
    OK(ENCODE(0));
    OK(ENCODE(0));
    assert_int_equal(stub.views_made, 3);
    assert_int_equal(stub.color.loadOp, WGPULoadOp_Clear);
    assert_int_equal(stub.color.storeOp, WGPUStoreOp_Discard);
    assert_true(stub.color.clearValue.g == 1 && stub.depth.depthClearValue == 1);
    assert_int_equal(stub.depth.depthStoreOp, WGPUStoreOp_Store);
    assert_int_equal(stub.depth.stencilLoadOp, WGPULoadOp_Undefined);
    const WGPUTextureViewDescriptor *view = stub_view_descriptor(stub.color.resolveTarget);
    assert_true(view->baseMipLevel == 1 && view->baseArrayLayer == 2);
    assert_int_equal(view->dimension, WGPUTextureViewDimension_2D);
    assert_int_equal(wgpuTextureGetWidth(stub_viewed_texture(stub.color.resolveTarget)), 8);
}

TEST(undeclared_access_is_caught) {
    gpulap_resource x = imported("x"), y = imported("y"), low = rows(x, 0, 16);
    ADD("A", USES(R(low)), .encode = ask_for_wanted);
    ADD("B");
    compiled();
    wanted = y;
    REFUSED(ENCODE(0), CALLBACK, "'A'", "'y'");
    assert_string_equal(stub.log, "[A;]");
    wanted = x;
    REFUSED(ENCODE(0), CALLBACK, "bytes 0 to 1024 of 'x'");
    wanted = (gpulap_resource){0};
    REFUSED(ENCODE(0), CALLBACK, "empty handle");
    wanted = low;
    OK(ENCODE(0));
}

TEST(a_read_whose_writers_were_all_skipped_is_stale) {
    gpulap_resource t = transient("t", 4), cleared = transient("cleared", 4), x = imported("x");
    gpulap_resource cache =
        BUFFER("cache", .buffer = new_buffer(4, ANY_BUFFER_USAGE), .persistent = true);
    ADD("clear", USES(W(cleared)));
    ADD("writer", USES(W(t), W(cleared), W(cache), W(x)), .condition = if_asked);
    ADD("careful", USES(R(t)), .condition = if_asked);
    ADD("reader", USES(R(t), R(cleared), R(cache), R(x)));
    compiled();
    OK(ENCODE(0));
    assert_string_equal(stub.log, "[clear;reader;]");
    const gpulap_encoding *encoding = gpulap_graph_encoding(graph);
    assert_int_equal(encoding->stale_read_count, 2);
    assert_memory_equal(gpulap_encoding_stale_read(encoding, 0), (&(gpulap_stale_read){3, 1, 0}),
                        sizeof(gpulap_stale_read));
    assert_int_equal(gpulap_encoding_stale_read(encoding, 1)->resource, 2);
    assert_null(gpulap_encoding_stale_read(encoding, 2));
    REFUSED(ENCODE(.refuse_stale_reads = true), STALE_READ, "'reader'", "'writer'", "'t'");
    assert_string_equal(stub.log, "");
    OK(ENCODE(.refuse_stale_reads = true, .parameters = &yes));
}

static bool unless_asked(void *user, void *parameters) {
    (void)user;
    return !parameters;
}

TEST(either_of_two_conditional_writers_will_do) {
    gpulap_resource t = transient("t", 4);
    ADD("if", USES(W(t)), .condition = if_asked);
    ADD("else", USES(W(t)), .condition = {"not asked", unless_asked});
    ADD("reader", USES(R(t)));
    compiled();
    OK(ENCODE(.refuse_stale_reads = true));
    OK(ENCODE(.refuse_stale_reads = true, .parameters = &yes));
}

static bool meddle(gpulap_node_context *node) {
    REFUSED(NODE("late"), REENTERED, "own node");
    REFUSED(gpulap_graph_encode(graph, node->encoder, NULL, &error), REENTERED, "own node");
    return true;
}

TEST(a_node_cannot_call_its_graph) {
    ADD("A", .compile = meddle, .encode = meddle);
    assert_int_equal(gpulap_graph_compile(graph, NULL, NULL), GPULAP_OK);
    assert_int_equal(gpulap_graph_encode(graph, stub_encoder(), NULL, NULL), GPULAP_OK);
    expect_counts(1, 0, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(compute_nodes_share_passes),
        GRAPH_TEST(a_skipped_node_leaves_the_pass_open),
        GRAPH_TEST(a_gpu_condition_makes_one_dispatch_indirect),
        GRAPH_TEST(two_imports_may_share_only_to_read),
        GRAPH_TEST(a_binding_lasts_for_one_encoding),
        GRAPH_TEST(bad_bindings_are_refused_before_recording),
        GRAPH_TEST(frames_are_bound_anew_under_a_rising_number),
        GRAPH_TEST(attachments_reach_the_pass),
        GRAPH_TEST(undeclared_access_is_caught),
        GRAPH_TEST(a_read_whose_writers_were_all_skipped_is_stale),
        GRAPH_TEST(either_of_two_conditional_writers_will_do),
        GRAPH_TEST(a_node_cannot_call_its_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
