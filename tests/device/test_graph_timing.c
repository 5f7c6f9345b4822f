/* Timing a graph's nodes, on a real device. */
#include "rig.h"

#include <gpulap/graph.h>
#include <stdio.h>
#include <string.h>

static gpulap_graph *graph;
static test_rig *rig;

static bool dispatch(gpulap_node_context *node) {
    wgpuComputePassEncoderSetPipeline(node->compute, rig->compute);
    wgpuComputePassEncoderSetBindGroup(node->compute, 0, rig->bindings[0], 0, NULL);
    gpulap_node_dispatch(node, 1, 1, 1);
    return true;
}

static bool clear(gpulap_node_context *node) {
    wgpuCommandEncoderClearBuffer(node->encoder, rig->buffers[1], 0, RIG_BUFFER_BYTES);
    return true;
}

static bool asked(void *user, void *parameters) {
    (void)user;
    return parameters != NULL;
}

static void add(gpulap_node_descriptor node) {
    assert_int_equal(gpulap_graph_add_node(graph, &node, NULL), GPULAP_OK);
}

static void begin(void **state, rig_stamps stamps, gpulap_options options) {
    rig = rig_open(state, stamps);
    rig_profile(rig, options);
    graph = gpulap_graph_create(
        rig->gpu.device, &(gpulap_graph_options){.inspector = gpulap_profiler_inspector(rig->lap)},
        NULL);
}

/* A, B, copy K, C, render R, D, E. */
static void begin_seven(void **state, rig_stamps stamps, gpulap_options options) {
    begin(state, stamps, options);
    gpulap_color_attachment target = {
        .view = gpulap_graph_add_texture(
            graph, &(gpulap_texture_descriptor){.id = "target", .texture = rig->target}, NULL)};
    for (const char *letter = "ABKCRDE"; *letter; letter++) {
        const char id[] = {*letter, '\0'};
        if (*letter == 'R')
            add((gpulap_node_descriptor){
                .id = id, .kind = GPULAP_KIND_RENDER, .colors = &target, .color_count = 1});
        else if (*letter == 'K')
            add((gpulap_node_descriptor){.id = id, .kind = GPULAP_KIND_COPY, .encode = clear});
        else
            add((gpulap_node_descriptor){.id = id, .encode = dispatch});
    }
    assert_int_equal(gpulap_graph_compile(graph, NULL, NULL), GPULAP_OK);
}

static gpulap_status try_frame(gpulap_encode_options options) {
    options.profiler = rig->lap;
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
    gpulap_status status = gpulap_graph_encode(graph, encoder, &options, NULL);
    gpulap_finish_and_submit(rig->lap, rig->gpu.queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    rig_end_frame(rig);
    return status;
}

/* The nodes with stamps must be just these, and each must get its time. */
static void expect_frame(gpulap_encode_options options, uint32_t passes, const char *stamped) {
    assert_int_equal(try_frame(options), GPULAP_OK);
    const gpulap_encoding *encoding = gpulap_graph_encoding(graph);
    assert_true(encoding->compute_passes == passes && encoding->coalesced == 5 - passes);
    assert_true(encoding->executed == 7 && encoding->timestamped == strlen(stamped));
    const gpulap_timings *timings = gpulap_read_timings(encoding->id.observer, encoding->id);
    for (size_t index = 0; index < encoding->node_count; index++) {
        const gpulap_encoded_node *node = gpulap_encoding_node(encoding, index);
        assert_int_equal(node->timestamped, strstr(stamped, node->id) != NULL);
        assert_int_equal(gpulap_timings_node(timings, index)->gpu_ns > 0, node->timestamped);
        assert_true(node->cpu_ns >= 0);
    }
    assert_int_equal(timings->sum_ns > 0, strlen(stamped) >= 6);
    assert_true(timings->sum_ns <= timings->whole.gpu_ns);
    gpulap_free_timings(timings);
}

static const gpulap_graph_summary *watched(void) {
    return gpulap_summary_graph(gpulap_live(rig->lap), 0);
}

static const char *evidence(const char *id) {
    const gpulap_finding *finding = gpulap_summary_finds(gpulap_live(rig->lap), id);
    return finding ? finding->evidence : "";
}

static void pass_stamps_split_passes_until_they_run_out(void **state) {
    begin_seven(state, PASS_STAMPS, (gpulap_options){0});
    expect_frame((gpulap_encode_options){.node_timing = GPULAP_NODES_NEVER}, 3, "");
    expect_frame((gpulap_encode_options){.node_timing = GPULAP_NODES_ALWAYS, .max_stamps = 12}, 5,
                 "ABCRDE");
    assert_string_equal(evidence("no-slots"), "");
    expect_frame((gpulap_encode_options){.node_timing = GPULAP_NODES_ALWAYS, .max_stamps = 5}, 5,
                 "AB");
    assert_true(watched()->failures == 1 && watched()->failure == GPULAP_REASON_NO_SLOTS);
    assert_string_not_equal(evidence("no-slots"), "");
    gpulap_graph_destroy(graph);
}

static void split_and_undisturbed_times_stand_side_by_side(void **state) {
    begin_seven(state, PASS_STAMPS, (gpulap_options){0});
    expect_frame((gpulap_encode_options){0}, 5, "ABCRDE");
    for (int frame = 1; frame < 20; frame++)
        try_frame((gpulap_encode_options){0});
    gpulap_graph_destroy(graph);
    assert_int_equal(watched()->span.count + watched()->undisturbed_span.count, 20);
    assert_in_range(watched()->span.count, 5, 15);
    assert_int_equal(gpulap_graph_summary_node(watched(), 0)->gpu.count, watched()->span.count);
    const gpulap_summary *live = gpulap_live(rig->lap);
    assert_null(gpulap_summary_find(live, "shared pass"));
    assert_int_equal(gpulap_summary_find(live, "A")->calls,
                     gpulap_summary_graph(live, 0)->span.count);
    assert_non_null(strstr(evidence("split-passes"), "5 compute passes instead of 3"));
}

static void in_pass_stamps_split_nothing_and_copies_are_timed(void **state) {
    begin_seven(state, ALL_STAMPS, (gpulap_options){0});
    expect_frame((gpulap_encode_options){0}, 3, "ABKCRDE");
    expect_frame((gpulap_encode_options){.separate_passes = true}, 5, "ABKCRDE");
    assert_int_equal(span_named(&rig->frames[0], "B")->source, GPULAP_SOURCE_IN_PASS_STAMPS);
    assert_int_equal(span_named(&rig->frames[0], "C")->source, GPULAP_SOURCE_PASS_STAMPS);
    assert_string_equal(evidence("split-passes"), "");
    gpulap_graph_destroy(graph);
}

static void without_stamps_nothing_is_split_or_failed(void **state) {
    begin_seven(state, NO_STAMPS, (gpulap_options){0});
    expect_frame((gpulap_encode_options){0}, 3, "");
    assert_true(watched()->failures == 0 && watched()->cpu.count == 1 &&
                watched()->span.count == 0);
    gpulap_graph_destroy(graph);
}

static gpulap_resource import(const char *id, size_t buffer) {
    return gpulap_graph_add_buffer(
        graph, &(gpulap_buffer_descriptor){.id = id, .buffer = rig->buffers[buffer]}, NULL);
}

static void a_stale_read_is_found(void **state) {
    begin(state, ALL_STAMPS, (gpulap_options){0});
    gpulap_resource x = gpulap_graph_add_buffer(
        graph,
        &(gpulap_buffer_descriptor){.id = "x", .size = 256, .usage = WGPUBufferUsage_Storage},
        NULL);
    add((gpulap_node_descriptor){.id = "W",
                                 .uses = &(gpulap_use){x, GPULAP_STORAGE_WRITE},
                                 .use_count = 1,
                                 .condition = {.id = "go", .predicate = asked}});
    add((gpulap_node_descriptor){.id = "R",
                                 .uses = &(gpulap_use){x, GPULAP_STORAGE_READ},
                                 .use_count = 1,
                                 .encode = dispatch});
    gpulap_graph_compile(graph, NULL, NULL);
    try_frame((gpulap_encode_options){.parameters = graph});
    assert_string_equal(evidence("stale-result"), "");
    try_frame((gpulap_encode_options){0});
    assert_non_null(
        strstr(evidence("stale-result"), "'R' read 'x' after its writer 'W' was skipped"));
    assert_int_equal(gpulap_graph_summary_node(watched(), 0)->skipped, 1);
    gpulap_graph_destroy(graph);
}

static void an_alias_refused_at_either_stage_is_found(void **state) {
    for (int encoding = 0; encoding < 2; encoding++) {
        begin(state, ALL_STAMPS, (gpulap_options){0});
        gpulap_resource x = import("x", 0), y = import("y", 1);
        add((gpulap_node_descriptor){
            .id = "N",
            .uses = (gpulap_use[]){{x, GPULAP_STORAGE_READ}, {y, GPULAP_STORAGE_WRITE}},
            .use_count = 2});
        if (encoding) {
            gpulap_graph_compile(graph, NULL, NULL);
            assert_int_equal(try_frame((gpulap_encode_options){0}), GPULAP_OK);
            assert_string_equal(evidence("alias-rejected"), "");
            gpulap_binding same = {.resource = y, .buffer = rig->buffers[0]};
            assert_int_equal(
                try_frame((gpulap_encode_options){.bindings = &same, .binding_count = 1}),
                GPULAP_ERROR_ALIAS);
        } else {
            gpulap_resource part = gpulap_graph_view_buffer(
                graph, &(gpulap_buffer_view_descriptor){.buffer = x, .rows = 4, .row_size = 4},
                NULL);
            gpulap_use uses[] = {{x, GPULAP_STORAGE_READ}, {part, GPULAP_STORAGE_WRITE}};
            gpulap_graph_add_node(
                graph, &(gpulap_node_descriptor){.id = "M", .uses = uses, .use_count = 2}, NULL);
        }
        assert_non_null(
            strstr(evidence("alias-rejected"), encoding ? "'x' and 'y'" : "node 'M' binds"));
        gpulap_graph_destroy(graph);
    }
}

static void an_inspector_alone_has_cpu_times_but_cannot_go_with_a_profiler(void **state) {
    begin_seven(state, ALL_STAMPS, (gpulap_options){0});
    gpulap_inspector *alone = gpulap_inspector_create(NULL, NULL);
    gpulap_encode_options options = {.observer = gpulap_observe(alone, gpulap_graph_plan(graph))};
    assert_int_equal(try_frame(options), GPULAP_ERROR_ARGUMENT);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
    assert_int_equal(gpulap_graph_encode(graph, encoder, &options, NULL), GPULAP_OK);
    wgpuCommandEncoderRelease(encoder);
    gpulap_graph_destroy(graph);
    const gpulap_summary *snapshot = gpulap_take_snapshot(alone);
    const gpulap_node_summary *last =
        gpulap_graph_summary_node(gpulap_summary_graph(snapshot, 0), 6);
    assert_true(last->cpu.count == 1 && last->gpu.count == 0);
    gpulap_free_snapshot(snapshot);
    gpulap_inspector_destroy(alone);
}

static void default_ids_differ_and_an_observer_must_be_the_graphs_own(void **state) {
    begin_seven(state, ALL_STAMPS, (gpulap_options){0});
    gpulap_graph *other = gpulap_graph_create(rig->gpu.device, NULL, NULL);
    gpulap_graph_compile(other, NULL, NULL);
    assert_string_equal(gpulap_graph_plan(other)->id, "graph 2");
    gpulap_observer wrong =
        gpulap_observe(gpulap_profiler_inspector(rig->lap), gpulap_graph_plan(other));
    assert_int_equal(try_frame((gpulap_encode_options){.observer = wrong}), GPULAP_ERROR_ARGUMENT);
    gpulap_graph_destroy(other);
    gpulap_graph_destroy(graph);
}

static void any_number_of_graphs_get_their_own_default_ids(void **state) {
    static gpulap_graph *others[4100];
    begin_seven(state, PASS_STAMPS, (gpulap_options){0});
    for (size_t index = 0; index < COUNT(others); index++) {
        others[index] = gpulap_graph_create(rig->gpu.device, NULL, NULL);
        gpulap_graph_compile(others[index], NULL, NULL);
        char expected[32];
        snprintf(expected, sizeof expected, "graph %zu", index + 2);
        assert_string_equal(gpulap_graph_plan(others[index])->id, expected);
    }
    for (size_t index = 0; index < COUNT(others); index++)
        gpulap_graph_destroy(others[index]);
    gpulap_graph_destroy(graph);
}

static void handles_that_outlive_their_profiler_record_nothing(void **state) {
    begin_seven(state, PASS_STAMPS, (gpulap_options){0});
    gpulap_observer old =
        gpulap_observe(gpulap_profiler_inspector(rig->lap), gpulap_graph_plan(graph));
    try_frame((gpulap_encode_options){.observer = old});
    gpulap_encoding_id old_id = gpulap_graph_encoding(graph)->id;
    /* First with nothing in the old profiler's place, and then, most likely, with the new one. */
    rig_destroy_profiler(rig, PATIENCE);
    assert_null(gpulap_read_timings(old, old_id));
    assert_int_equal(gpulap_record_counters(old, &(gpulap_counter){"n", 1}, 1, NULL), GPULAP_OK);
    gpulap_detach(old);
    rig_profile(rig, (gpulap_options){0});
    assert_int_equal(try_frame((gpulap_encode_options){.observer = old}), GPULAP_OK);
    try_frame((gpulap_encode_options){0});
    assert_int_equal(try_frame((gpulap_encode_options){.observer = old}), GPULAP_OK);
    gpulap_record_counters(old, &(gpulap_counter){"n", 1}, 1, NULL);
    assert_null(gpulap_read_timings(old, old_id));
    gpulap_detach(old);
    assert_true(watched() && watched()->encodings == 1 && watched()->counter_count == 0);
    gpulap_graph_destroy(graph);
}

static void a_cpu_scope_counts_only_on_the_profiler_that_began_it(void **state) {
    rig = rig_open(state, PASS_STAMPS);
    rig_profile(rig, (gpulap_options){0});
    gpulap_profiler *other = gpulap_create(rig->gpu.adapter, rig->gpu.device, NULL, NULL);
    gpulap_cpu_scope own = gpulap_begin_cpu(rig->lap, "own"),
                     foreign = gpulap_begin_cpu(other, "foreign");
    gpulap_end_cpu(rig->lap, foreign);
    gpulap_destroy(other, PATIENCE);
    gpulap_end_cpu(rig->lap, own);
    const kept_frame *frame = rig_end_frame(rig);
    assert_int_equal(frame->frame.span_count, 1);
    assert_string_equal(frame->spans[0].name, "own");
}

static void a_discarded_encoding_does_not_stay_pending(void **state) {
    begin_seven(state, ALL_STAMPS, (gpulap_options){0});
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
    gpulap_graph_encode(graph, encoder, &(gpulap_encode_options){.profiler = rig->lap}, NULL);
    gpulap_discard_encoder(rig->lap, encoder);
    wgpuCommandEncoderRelease(encoder);
    gpulap_encoding_id id = gpulap_graph_encoding(graph)->id;
    const gpulap_timings *timings = gpulap_read_timings(id.observer, id);
    assert_true(!timings->pending && timings->whole.reason == GPULAP_REASON_DROPPED);
    gpulap_free_timings(timings);
    gpulap_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(pass_stamps_split_passes_until_they_run_out),
        RIG_TEST(split_and_undisturbed_times_stand_side_by_side),
        RIG_TEST(in_pass_stamps_split_nothing_and_copies_are_timed),
        RIG_TEST(without_stamps_nothing_is_split_or_failed),
        RIG_TEST(a_stale_read_is_found),
        RIG_TEST(default_ids_differ_and_an_observer_must_be_the_graphs_own),
        RIG_TEST(any_number_of_graphs_get_their_own_default_ids),
        RIG_TEST(handles_that_outlive_their_profiler_record_nothing),
        RIG_TEST(a_cpu_scope_counts_only_on_the_profiler_that_began_it),
        RIG_TEST(a_discarded_encoding_does_not_stay_pending),
        RIG_TEST(an_alias_refused_at_either_stage_is_found),
        RIG_TEST(an_inspector_alone_has_cpu_times_but_cannot_go_with_a_profiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
