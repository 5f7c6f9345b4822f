/* Refusals that no gpulap_error received, on a real device. */
#include "rig.h"

#include <gpulap/graph.h>
#include <stdio.h>
#include <string.h>

static test_rig *rig;
static char logged[1 << 14];

static void keep_message(void *user, const char *message) {
    (void)user;
    if (strncmp(message, "gpulap_", strlen("gpulap_")) == 0)
        snprintf(logged + strlen(logged), sizeof logged - strlen(logged), "%s\n", message);
}

static void new_profiler(void) {
    logged[0] = '\0';
    rig_profile(rig, (gpulap_options){.logger = {keep_message, NULL}});
}

static gpulap_graph *begin(void **state, bool with_inspector) {
    rig = rig_open(state, PASS_STAMPS);
    new_profiler();
    gpulap_graph_options options = {
        .id = "g", .inspector = with_inspector ? gpulap_profiler_inspector(rig->lap) : NULL};
    return gpulap_graph_create(rig->gpu.device, &options, NULL);
}

static gpulap_status encode(gpulap_graph *graph, gpulap_encode_options options,
                            gpulap_error *error) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
    gpulap_status status = gpulap_graph_encode(graph, encoder, &options, error);
    gpulap_finish_and_submit(rig->lap, rig->gpu.queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    return status;
}

static gpulap_status encode_timed(gpulap_graph *graph) {
    return encode(graph, (gpulap_encode_options){.profiler = rig->lap}, NULL);
}

static size_t findings_with(const char *text) {
    const gpulap_summary *live = gpulap_live(rig->lap);
    size_t count = 0;
    for (size_t index = 0; index < live->finding_count; index++) {
        const gpulap_finding *finding = gpulap_summary_finding(live, index);
        count += strcmp(finding->id, "call-refused") == 0 && strstr(finding->evidence, text);
    }
    return count;
}

static void expect_told(size_t times, const char *text) {
    size_t count = 0;
    for (const char *at = logged; (at = strstr(at, text)); at++)
        count++;
    if (count != times || findings_with(text) != times)
        fail_msg("'%s' is in %zu findings, and the log is:\n%s", text, findings_with(text), logged);
}

static void add_copy_without_its_usage(gpulap_graph *graph, gpulap_error *error) {
    gpulap_resource result = gpulap_graph_add_buffer(
        graph,
        &(gpulap_buffer_descriptor){.id = "result", .size = 4, .usage = WGPUBufferUsage_Storage},
        error);
    gpulap_node_descriptor copy = {.id = "copy",
                                   .kind = GPULAP_KIND_COPY,
                                   .uses = &(gpulap_use){result, GPULAP_COPY_DESTINATION},
                                   .use_count = 1};
    assert_int_equal(gpulap_graph_add_node(graph, &copy, error), GPULAP_ERROR_ARGUMENT);
}

static void each_profiler_that_a_graph_meets_hears_once(void **state) {
    gpulap_graph *graph = begin(state, false);
    add_copy_without_its_usage(graph, NULL);
    gpulap_graph_compile(graph, NULL, NULL);
    assert_int_equal(encode(graph, (gpulap_encode_options){0}, NULL), GPULAP_OK);
    expect_told(0, "gpulap_");
    for (int profilers = 0; profilers < 2; profilers++, new_profiler()) {
        for (int frame = 0; frame < 3; frame++, rig_end_frame(rig))
            assert_int_equal(encode_timed(graph), GPULAP_OK);
        expect_told(1, "gpulap_");
        expect_told(1, "gpulap_graph_add_node, in 'g': node 'copy'");
    }
    gpulap_graph_destroy(graph);
}

static void a_refusal_that_was_received_is_not_told(void **state) {
    gpulap_graph *graph = begin(state, true);
    gpulap_error error;
    add_copy_without_its_usage(graph, &error);
    assert_int_equal(encode(graph, (gpulap_encode_options){.profiler = rig->lap}, &error),
                     GPULAP_ERROR_STAGE);
    gpulap_graph_compile(graph, NULL, NULL);
    assert_int_equal(encode_timed(graph), GPULAP_OK);
    expect_told(0, "gpulap_");
    gpulap_graph_destroy(graph);
}

static void every_call_tells_at_once_or_at_the_next_encoding(void **state) {
    static const char *const calls[] = {"_add_buffer,",        "_view_buffer,", "_add_texture,",
                                        "_view_texture,",      "_add_node,",    "_remove_node,",
                                        "_remove_dependency,", "_compile,"};
    for (int at_once = 0; at_once < 2; at_once++) {
        gpulap_graph *graph = begin(state, at_once);
        gpulap_graph_add_buffer(graph, &(gpulap_buffer_descriptor){.id = "b"}, NULL);
        gpulap_graph_view_buffer(graph, &(gpulap_buffer_view_descriptor){.rows = 1}, NULL);
        gpulap_graph_add_texture(graph, &(gpulap_texture_descriptor){.id = "t"}, NULL);
        gpulap_graph_view_texture(graph, &(gpulap_texture_view_descriptor){.first_mip = 1}, NULL);
        gpulap_graph_add_node(graph, NULL, NULL);
        gpulap_graph_remove_node(graph, "absent", NULL);
        gpulap_graph_remove_dependency(graph, "absent", "other", NULL);
        gpulap_node_descriptor orphan = {
            .id = "orphan", .after = (const char *[]){"absent"}, .after_count = 1};
        gpulap_graph_add_node(graph, &orphan, NULL);
        gpulap_graph_compile(graph, NULL, NULL);
        gpulap_error heard;
        if (!at_once)
            encode(graph, (gpulap_encode_options){.profiler = rig->lap}, &heard);
        for (size_t index = 0; index < COUNT(calls); index++)
            expect_told(1, calls[index]);
        gpulap_graph_destroy(graph);
    }
}

static void a_graph_that_was_never_made_is_told_of(void **state) {
    gpulap_graph_destroy(begin(state, false));
    gpulap_graph_options options = {.id = "", .inspector = gpulap_profiler_inspector(rig->lap)};
    assert_null(gpulap_graph_create(rig->gpu.device, &options, NULL));
    assert_int_equal(encode_timed(NULL), GPULAP_ERROR_ARGUMENT);
    expect_told(1, "gpulap_graph_create: the graph's id is empty");
    expect_told(1, "gpulap_graph_encode: the graph is NULL");
}

static void an_encoding_tells_its_own_profiler_or_else_the_next(void **state) {
    gpulap_graph *graph = begin(state, false);
    assert_int_equal(encode(graph, (gpulap_encode_options){0}, NULL), GPULAP_ERROR_STAGE);
    gpulap_graph_compile(graph, NULL, NULL);
    encode(graph, (gpulap_encode_options){.profiler = rig->lap, .node_timing = 99}, NULL);
    expect_told(1, "is not compiled");
    expect_told(1, "99 is not");
    new_profiler();
    encode_timed(graph);
    expect_told(0, "99 is not");
    gpulap_graph_destroy(graph);
}

static void the_inspector_is_not_used_after_the_compile(void **state) {
    gpulap_graph *graph = begin(state, true);
    gpulap_graph_compile(graph, NULL, NULL);
    new_profiler();
    gpulap_graph_add_node(graph, &(gpulap_node_descriptor){.id = "late"}, NULL);
    expect_told(0, "gpulap_");
    encode_timed(graph);
    expect_told(1, "already compiled");
    gpulap_graph_destroy(graph);
}

static void a_flood_keeps_its_first_causes_and_uses_up_no_names(void **state) {
    for (int at_once = 0; at_once < 2; at_once++) {
        gpulap_graph *graph = begin(state, at_once);
        for (int number = 0; number < 20000; number++) {
            char id[16];
            snprintf(id, sizeof id, "%d", number);
            gpulap_graph_remove_node(graph, id, NULL);
        }
        gpulap_graph_compile(graph, NULL, NULL);
        encode_timed(graph);
        expect_told(1, "no node '0'");
        expect_told(8, "no node");
        expect_told(1, "were refused too");
        assert_int_equal(gpulap_live(rig->lap)->info->names_merged, 0);
        gpulap_graph_destroy(graph);
    }
}

static void counters_and_a_full_inspector_tell_too(void **state) {
    gpulap_graph *graph = begin(state, false);
    gpulap_graph_compile(graph, NULL, NULL);
    gpulap_inspector *inspector = gpulap_profiler_inspector(rig->lap);
    gpulap_observer observer = gpulap_observe(inspector, gpulap_graph_plan(graph));
    gpulap_record_counters(observer, &(gpulap_counter){"n", -1}, 1, NULL);
    expect_told(1, "gpulap_record_counters: counter 'n' is -1");
    for (int number = 1; number <= 4096; number++) {
        char id[16];
        snprintf(id, sizeof id, "%d", number);
        gpulap_graph_destroy(graph);
        graph = gpulap_graph_create(rig->gpu.device, &(gpulap_graph_options){.id = id}, NULL);
        gpulap_graph_compile(graph, NULL, NULL);
        if (number < 4096)
            gpulap_observe(inspector, gpulap_graph_plan(graph));
    }
    expect_told(0, "no figures");
    encode_timed(graph);
    expect_told(1, "no figures");
    gpulap_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_profiler_that_a_graph_meets_hears_once),
        RIG_TEST(a_refusal_that_was_received_is_not_told),
        RIG_TEST(every_call_tells_at_once_or_at_the_next_encoding),
        RIG_TEST(a_graph_that_was_never_made_is_told_of),
        RIG_TEST(an_encoding_tells_its_own_profiler_or_else_the_next),
        RIG_TEST(the_inspector_is_not_used_after_the_compile),
        RIG_TEST(a_flood_keeps_its_first_causes_and_uses_up_no_names),
        RIG_TEST(counters_and_a_full_inspector_tell_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
