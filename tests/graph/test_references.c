/* Graphs in a run long enough for reference frames, on a real device. */
#include "rig.h"

#include "library/profiler.h"
#include "reader/reader.h"

#include <gpulap/graph.h>

enum {
    NODES = 5,
    FRAMES = 250
};

static bool is_reference;

static void note_frame(void *user, const gpulap_frame *frame) {
    (void)user;
    is_reference = frame->reference;
}

static bool never(void *user, void *parameters) {
    (void)user, (void)parameters;
    return false;
}

/* Compute nodes that can share a pass. The second is skipped. */
static gpulap_graph *make_graph(WGPUDevice device) {
    gpulap_graph *graph = gpulap_graph_create(device, NULL, NULL);
    for (int index = 0; index < NODES; index++) {
        gpulap_node_descriptor node = {.id = (char[]){(char)('A' + index), '\0'}};
        if (index == 1)
            node.condition = (gpulap_condition){.id = "never", .predicate = never};
        gpulap_graph_add_node(graph, &node, NULL);
    }
    assert_int_equal(gpulap_graph_compile(graph, NULL, NULL), GPULAP_OK);
    return graph;
}

/* Returns whether its frame was a reference. */
static bool run_frame(const test_rig *rig, gpulap_graph *graph, gpulap_encode_options options) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
    /* With passes around it, the graph holds neither of the two that keep their stamps. */
    for (int part = 0; part < 3; part++) {
        if (part == 1) {
            assert_int_equal(gpulap_graph_encode(graph, encoder, &options, NULL), GPULAP_OK);
            continue;
        }
        WGPUComputePassEncoder pass = gpulap_begin_compute_pass(options.profiler, encoder, NULL);
        gpulap_end_compute_pass(options.profiler, encoder, pass);
        wgpuComputePassEncoderRelease(pass);
    }
    gpulap_finish_and_submit(options.profiler, rig->gpu.queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    const gpulap_encoding *encoding = gpulap_graph_encoding(graph);
    const gpulap_timings *timings = gpulap_read_timings(encoding->id.observer, encoding->id);
    assert_true(timings->pending);
    gpulap_free_timings(timings);
    /* A software device is so slow that its stamps would never call for one. */
    options.profiler->frames.references.demand = 8;
    gpulap_end_frame(options.profiler);
    assert_int_equal(gpulap_flush(options.profiler, PATIENCE), GPULAP_OK);

    timings = gpulap_read_timings(encoding->id.observer, encoding->id);
    assert_true(!timings->pending && timings->node_count == NODES);
    assert_true(gpulap_timings_node(timings, 1)->skipped &&
                !gpulap_timings_node(timings, 2)->skipped);
    assert_true(gpulap_timings_node(timings, 2)->cpu_ns >= 0);
    if (is_reference) {
        assert_int_equal(timings->whole.reason, GPULAP_REASON_REFERENCE);
        assert_int_equal(timings->sum_ns, GPULAP_NO_TIME);
        assert_int_equal(encoding->timestamped, 0);
        if (options.node_timing == GPULAP_NODES_AUTOMATIC)
            assert_int_equal(encoding->compute_passes, 1);
    }
    gpulap_free_timings(timings);
    return is_reference;
}

static void check_counts(const gpulap_summary *summary, size_t references) {
    const gpulap_graph_summary *watched = gpulap_summary_graph(summary, 0);
    assert_int_equal(watched->failures, 0);
    assert_true(watched->encodings == FRAMES && watched->cpu.count == FRAMES);
    assert_int_equal(watched->span.count + watched->undisturbed_span.count, FRAMES - references);
    assert_int_equal(gpulap_graph_summary_node(watched, 1)->skipped, FRAMES);
    assert_int_equal(gpulap_graph_summary_node(watched, 2)->cpu.count, FRAMES);
    assert_int_not_equal(gpulap_graph_summary_node(watched, 2)->reason, GPULAP_REASON_REFERENCE);
    assert_int_equal(summary->frames_timed, FRAMES);
}

static void add_frame(void *inspector, size_t part, const lap_frame *frame) {
    (void)part;
    lap_inspector_add(inspector, frame);
}

static void check_recording(const char *path, size_t references) {
    static const gpulap_allocator heap = {0};
    lap_inspector *inspector = lap_inspector_create(0, &heap);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    lap_recording *recording = lap_read_recording(file, add_frame, inspector, &(gpulap_error){0});
    fclose(file);
    assert_non_null(recording);
    check_counts(lap_summarise_into(inspector, &recording->parts.items[0].info, &inspector->live),
                 references);
    lap_inspector_destroy(inspector);
    lap_recording_free(recording);
    remove(path);
}

static void run_long(void **state, rig_stamps stamps, gpulap_node_timing node_timing) {
    const test_rig *rig = rig_open(state, stamps);
    gpulap_options options = {
        .recording = "references.json", .on_frame = note_frame, .window = 2 * FRAMES};
    gpulap_profiler *lap = gpulap_create(rig->gpu.adapter, rig->gpu.device, &options, NULL);
    gpulap_graph *graph = make_graph(rig->gpu.device);
    size_t references = 0;
    for (int frame = 0; frame < FRAMES; frame++)
        references += run_frame(
            rig, graph, (gpulap_encode_options){.profiler = lap, .node_timing = node_timing});
    assert_in_range(references, 24, 25);
    check_counts(gpulap_live(lap), references);
    gpulap_graph_destroy(graph);
    assert_int_equal(gpulap_destroy(lap, PATIENCE), GPULAP_OK);
    check_recording(options.recording, references);
}

static void with_all_stamps(void **state) {
    run_long(state, ALL_STAMPS, GPULAP_NODES_AUTOMATIC);
}

static void with_pass_stamps(void **state) {
    run_long(state, PASS_STAMPS, GPULAP_NODES_AUTOMATIC);
}

static void with_pass_stamps_and_nodes_always_timed(void **state) {
    run_long(state, PASS_STAMPS, GPULAP_NODES_ALWAYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(with_all_stamps),
        RIG_TEST(with_pass_stamps),
        RIG_TEST(with_pass_stamps_and_nodes_always_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
