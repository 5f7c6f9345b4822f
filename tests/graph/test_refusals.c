/* What is refused while declaring and compiling. */
#include "sketch.h"

#include <string.h>

#define STORAGE WGPUBufferUsage_Storage
#define DIMENSION(name) WGPUTextureViewDimension_##name
#define SHAPE(...) TEXTURE(.id = "t", .format = RGBA, .usage = ANY_TEXTURE_USAGE, __VA_ARGS__)
#define RENDER(...) NODE("R", GPULAP_KIND_RENDER, __VA_ARGS__)

TEST(ids) {
    gpulap_resource x = imported("x");
    ADD("x");
    REFUSED(BUFFER("", 4, STORAGE), ARGUMENT, "empty");
    REFUSED(NODE(NULL), ARGUMENT, "empty");
    REFUSED(BUFFER("x", 4, STORAGE), ARGUMENT, "'x'", "already");
    REFUSED(TEXTURE("x", RGBA, .width = 1, 1, .usage = ANY_TEXTURE_USAGE), ARGUMENT, "already");
    REFUSED(NODE("x"), ARGUMENT, "'x'", "already");
    REFUSED(NODE("A", AFTER("")), ARGUMENT, "'A'", "dependency");
    char long_id[257] = {0};
    memset(long_id, 'a', 256);
    REFUSED(NODE(long_id), LIMIT, "255");
    ADD(long_id + 1);

    start_again();
    imported("y");
    REFUSED(NODE("A", USES(R(x))), ARGUMENT, "'A'", "another graph");
    REFUSED(BUFFER_VIEW(x, .row_size = 4), ARGUMENT, "another graph");
    REFUSED(NODE("A", USES(R((gpulap_resource){0}))), ARGUMENT, "empty handle");
}

TEST(stages_and_nulls) {
    gpulap_resource x = imported("x");
    REFUSED(ENCODE(0), STAGE, "not compiled");
    REFUSED(gpulap_graph_create(NULL, NULL, &error), ARGUMENT, "device");
    REFUSED(gpulap_graph_add_node(graph, NULL, &error), ARGUMENT, "descriptor");
    REFUSED(gpulap_graph_encode(NULL, stub_encoder(), NULL, &error), ARGUMENT, "graph");
    assert_int_equal(gpulap_graph_compile(NULL, NULL, NULL), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_graph_add_buffer(graph, NULL, NULL).graph, 0);
    REFUSED(NODE("A", .use_count = 1), ARGUMENT, "array");
    REFUSED(NODE("A", GPULAP_KIND_GROUP), ARGUMENT, "compute, render or copy");
    assert_int_equal(compiled()->node_count, 0);
    REFUSED(COMPILE(0), STAGE, "already");
    REFUSED(NODE("A"), STAGE, "already");
    REFUSED(BUFFER("b", 4, STORAGE), STAGE, "already");
    REFUSED(BUFFER_VIEW(x, .row_size = 4), STAGE, "already");
    REFUSED(gpulap_graph_encode(graph, NULL, NULL, &error), ARGUMENT, "encoder");
    OK(gpulap_graph_encode(graph, stub_encoder(), NULL, &error));
}

TEST(buffers) {
    REFUSED(BUFFER("b", 0, STORAGE), ARGUMENT, "'b'", "no size");
    REFUSED(BUFFER("b", 4), ARGUMENT, "no usage");
    REFUSED(BUFFER("b", (1 << 28) + 1, STORAGE), LIMIT, "268435456");
    REFUSED(BUFFER("b", 4, STORAGE, GPULAP_FRAME), ARGUMENT, "transient or imported");
    REFUSED(BUFFER("b", 4, STORAGE, .persistent = true), ARGUMENT, "persistent");
    REFUSED(BUFFER("b", 8, .buffer = new_buffer(4, STORAGE)), ARGUMENT, "needs 8 bytes");
    OK(BUFFER("b", 1 << 28, STORAGE));
}

TEST(buffer_views) {
    gpulap_resource x = imported("x"), part = rows(x, 1020, 1);
    REFUSED(BUFFER_VIEW(x, .offset = 1021, .row_size = 4), ARGUMENT, "overruns", "'x'");
    REFUSED(BUFFER_VIEW(x, WGPUVertexFormat_Float32x3, .rows = 86), ARGUMENT, "only 85");
    REFUSED(BUFFER_VIEW(x, .rows = UINT64_MAX, .stride = UINT64_MAX, 1), ARGUMENT, "overruns");
    REFUSED(BUFFER_VIEW(x, .rows = 2, .stride = 2, .row_size = 4), ARGUMENT, "stride of 2");
    REFUSED(BUFFER_VIEW(x), ARGUMENT, "format");
    REFUSED(BUFFER_VIEW(part, .row_size = 4), ARGUMENT, "whole buffer");
    REFUSED(TEXTURE_VIEW(x), ARGUMENT, "whole texture");
    OK(BUFFER_VIEW(x, .rows = 1, .stride = 2, .row_size = 4));
    OK(BUFFER_VIEW(x, .rows = 2, .stride = 1020, .row_size = 4));
}

TEST(textures) {
    REFUSED(SHAPE(.width = 4), ARGUMENT, "'t'", "no height");
    REFUSED(TEXTURE("t", RGBA, .width = 4, 4), ARGUMENT, "no usage");
    REFUSED(TEXTURE("t", .width = 4, 4, .usage = ANY_TEXTURE_USAGE), ARGUMENT, "format that");
    REFUSED(TEXTURE("t", WGPUTextureFormat_ASTC4x4Unorm, .width = 4, 4, .usage = ANY_TEXTURE_USAGE),
            ARGUMENT, "device lacks");
    REFUSED(SHAPE(.width = 15, 4, .mips = 5), ARGUMENT, "more mips");
    REFUSED(SHAPE(.width = 8193, 4), LIMIT, "8192");
    REFUSED(SHAPE(.width = 4, 4, 257), LIMIT, "256 layers");
    REFUSED(SHAPE(.dimension = DIMENSION(3D), 4, 4, 2049), LIMIT, "2048");
    REFUSED(SHAPE(.dimension = DIMENSION(1D), 4, 2), ARGUMENT, "is 1D");
    REFUSED(SHAPE(.dimension = DIMENSION(1D), 4, 1, 2), ARGUMENT, "is 1D");
    REFUSED(SHAPE(.dimension = DIMENSION(Cube), 4, 2, 6), ARGUMENT, "square");
    REFUSED(SHAPE(.dimension = DIMENSION(CubeArray), 4, 4, 8), ARGUMENT, "6 layers");
    REFUSED(SHAPE(.width = 4, 4, .samples = 3), ARGUMENT, "sample count");
    REFUSED(SHAPE(.width = 4, 4, .mips = 2, .samples = 4), ARGUMENT, "multisampled");
    REFUSED(SHAPE(.width = 8, .texture = new_texture(4, ANY_TEXTURE_USAGE)), ARGUMENT, "8x4x1");
    REFUSED(SHAPE(.origin = GPULAP_FRAME, .texture = new_texture(4, ANY_TEXTURE_USAGE)), ARGUMENT,
            "default");
    OK(SHAPE(.dimension = DIMENSION(CubeArray), 16, 16, 12, 5));
}

TEST(texture_views) {
    gpulap_resource t = SHAPE(.width = 4, 4, 3, 2);
    REFUSED(TEXTURE_VIEW(t, .first_mip = 2), ARGUMENT, "'t'", "starts past");
    REFUSED(TEXTURE_VIEW(t, .first_layer = 3), ARGUMENT, "starts past");
    REFUSED(TEXTURE_VIEW(t, .first_mip = 1, .mip_count = 2), ARGUMENT, "runs past");
    REFUSED(TEXTURE_VIEW(t, .first_layer = 1, .layer_count = UINT32_MAX), ARGUMENT, "runs past");
    REFUSED(TEXTURE_VIEW(t, WGPUTextureAspect_DepthOnly), ARGUMENT, "aspect");
    REFUSED(TEXTURE_VIEW(t, .dimension = DIMENSION(3D)), ARGUMENT, "dimension");
    REFUSED(TEXTURE_VIEW(t, .dimension = DIMENSION(Cube)), ARGUMENT, "6 layers");
    REFUSED(NODE("A", USES(W(t))), ARGUMENT, "'A'", "one mip");
}

TEST(uses) {
    gpulap_resource x = imported("x"), t = image("t", 4);
    gpulap_resource video = TEXTURE("video", .origin = GPULAP_EXTERNAL);
    REFUSED(NODE("A", USES({x, GPULAP_UNIFORM})), ARGUMENT, "'A'", "'x'", "flag Uniform");
    REFUSED(NODE("A", USES({t, GPULAP_COPY_SOURCE})), ARGUMENT, "flag CopySrc");
    REFUSED(NODE("A", USES(SAMPLES(x))), ARGUMENT, "is a buffer");
    REFUSED(NODE("A", USES({t, GPULAP_VERTEX})), ARGUMENT, "is a texture");
    REFUSED(NODE("A", USES({t, GPULAP_RESOLVE_TARGET})), ARGUMENT, "only for attachments");
    REFUSED(NODE("A", USES(SAMPLES(video))), ARGUMENT, "external");
    REFUSED(RENDER(COLORS({t}), USES(R(video))), ARGUMENT, "external");
    static gpulap_use many[1025];
    for (size_t index = 0; index < 1025; index++)
        many[index] = R(x);
    REFUSED(NODE("A", .uses = many, .use_count = 1025), LIMIT, "1024");
    ADD("A", .uses = many, .use_count = 1024);
}

TEST(overlapping_bindings) {
    gpulap_resource x = imported("x"), p16 = rows(x, 0, 16), p64 = rows(x, 0, 64);
    gpulap_resource p65 = rows(x, 0, 65), near = rows(x, 64, 16), far = rows(x, 256, 16);
    REFUSED(NODE("A", USES(R(p16), W(near))), ALIAS, "'A'", "bytes 0 to 64 of 'x'",
            "bytes 0 to 128 of 'x'", "rounded");
    ADD("A", USES(R(p64), W(far)));
    REFUSED(NODE("B", USES(R(p65), W(far))), ALIAS, "0 to 260", "256 to 320");
    ADD("B", USES(R(p16), R(near)));
    ADD("C", USES(R(p16), W(p16)));
    ADD("D", GPULAP_KIND_COPY, USES(R(p16), W(near)));
    assert_int_equal(gpulap_plan_node_at(compiled(), 1)->use_count, 2);
}

TEST(attachments) {
    gpulap_resource a = image("a", 4), b = image("b", 4), large = image("large", 8);
    gpulap_resource many = SHAPE(.width = 4, 4, .samples = 4);
    WGPUTextureUsage usage = ANY_TEXTURE_USAGE;
    gpulap_resource more = TEXTURE("more", RGBA, .width = 4, 4, .samples = 4, .usage = usage);
    gpulap_resource mips = TEXTURE("mips", RGBA, .width = 8, 8, .mips = 2, .usage = usage);
    gpulap_resource layers = TEXTURE("layers", RGBA, .width = 4, 4, 2, .usage = usage);
    gpulap_resource red = TEXTURE("red", WGPUTextureFormat_R8Unorm, .width = 4, 4, .usage = usage);
    gpulap_resource z = TEXTURE("z", WGPUTextureFormat_Depth32Float, .width = 4, 4, .usage = usage);
    REFUSED(NODE("R", GPULAP_KIND_RENDER), ARGUMENT, "without attachments");
    REFUSED(NODE("R", COLORS({a})), ARGUMENT, "not a render node");
    REFUSED(RENDER(COLORS({mips})), ARGUMENT, "'mips'", "one mip");
    REFUSED(RENDER(COLORS({layers})), ARGUMENT, "one layer");
    REFUSED(RENDER(COLORS({a}, {large})), ARGUMENT, "'large'", "extent or samples");
    REFUSED(RENDER(COLORS({many}), .depth.view = z), ARGUMENT, "'z'", "extent or samples");
    REFUSED(RENDER(COLORS({z})), ARGUMENT, "not a colour");
    REFUSED(RENDER(.depth.view = a), ARGUMENT, "no depth");
    REFUSED(RENDER(COLORS({a}, {a})), ALIAS, "'a'");
    REFUSED(RENDER(COLORS({a}), USES(SAMPLES(a))), ALIAS, "sampled");
    REFUSED(RENDER(COLORS({a, b})), ARGUMENT, "one sample");
    REFUSED(RENDER(COLORS({many, more})), ARGUMENT, "multisampled");
    REFUSED(RENDER(COLORS({many, layers})), ARGUMENT, "one layer");
    REFUSED(RENDER(COLORS({many, z})), ARGUMENT, "not a colour");
    REFUSED(RENDER(COLORS({many, red})), ARGUMENT, "format or extent");
    REFUSED(RENDER(COLORS({many, large})), ARGUMENT, "format or extent");
    REFUSED(RENDER(.colors = &(gpulap_color_attachment){a}, .color_count = 9), LIMIT, "8 colour");
    gpulap_resource half = TEXTURE_VIEW(mips, .first_mip = 1);
    OK(RENDER(COLORS({many, half}, {more})));
}

TEST(conditions_and_labels) {
    gpulap_resource args = BUFFER("args", 24, WGPUBufferUsage_Indirect, GPULAP_IMPORTED);
    gpulap_resource plain = BUFFER("plain", 24, STORAGE), t = image("t", 4);
    REFUSED(NODE("B", .condition = {"c"}), ARGUMENT, "predicate or a buffer");
    REFUSED(NODE("B", .condition = {.buffer = args}), ARGUMENT, "an id");
    REFUSED(NODE("B", .condition = {"c", if_asked.predicate, args}), ARGUMENT, "either");
    REFUSED(NODE("B", .condition = {"c", NULL, args, 16}), ARGUMENT, "'B'", "overruns");
    REFUSED(NODE("B", .condition = {"c", NULL, args, 6}), ARGUMENT, "aligned");
    REFUSED(NODE("B", .condition = {"c", NULL, plain}), ARGUMENT, "flag Indirect");
    REFUSED(RENDER(COLORS({t}), .condition = {"c", NULL, args}), ARGUMENT, "not a compute node");
    REFUSED(NODE("B", .workload.bytes_read = -1), ARGUMENT, "negative");
    REFUSED(NODE("B", .publishes = ""), ARGUMENT, "published");
    REFUSED(NODE("B", .publishes = "sum", .condition = if_asked), ARGUMENT, "publishes");
    ADD("B", .condition = {"c", NULL, args, 12});
}

TEST(totals_that_overflow) {
    ADD("A", .workload.commands = INT64_MAX);
    ADD("B", .workload.commands = 1);
    REFUSED(COMPILE(0), LIMIT, "'B'", "workload");
    stub.huge_limits = true;
    start_again();
    transient("a", UINT64_C(1) << 62);
    transient("b", UINT64_MAX);
    REFUSED(COMPILE(0), LIMIT, "'b'", "bytes");
}

TEST(a_device_that_refuses) {
    gpulap_resource odd = BUFFER("odd", 4, STORAGE | WGPUBufferUsage_MapRead);
    ADD("A", USES(W(odd)));
    REFUSED(COMPILE(0), ARGUMENT, "'odd'", "the stub says no");
    stub.lost = true;
    REFUSED(COMPILE(0), DEVICE_LOST, "lost");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(ids),
        GRAPH_TEST(stages_and_nulls),
        GRAPH_TEST(buffers),
        GRAPH_TEST(buffer_views),
        GRAPH_TEST(textures),
        GRAPH_TEST(texture_views),
        GRAPH_TEST(uses),
        GRAPH_TEST(overlapping_bindings),
        GRAPH_TEST(attachments),
        GRAPH_TEST(conditions_and_labels),
        GRAPH_TEST(totals_that_overflow),
        GRAPH_TEST(a_device_that_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
