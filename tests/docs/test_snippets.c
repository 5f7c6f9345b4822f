/* Runs the manual's C, as it stands there, on a real device. */
#include "work.h"

#include <gpulap/dispatches.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct scan {
    WGPUComputePipeline pipeline;
    WGPUBindGroup bindings;
    uint32_t workgroups;
};

/* NOLINTBEGIN(*-suspicious-include) */
#include "graph.c.1"
#include "kernel.c.1"
#include "pacing.c.2"

static test_rig *rig;
static gpulap_profiler *lap;
static WGPUDevice device;

static void open_rig(void **state, gpulap_detail detail) {
    rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){.detail = detail});
    lap = rig->lap;
    device = rig->gpu.device;
}

static void setting_up(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    WGPUAdapter adapter = rig->gpu.adapter;
    gpulap_options options = {0};
    gpulap_error error;
    {
#include "library.c.1"
        assert_true(descriptor.requiredFeatureCount > 0);
        assert_int_equal(gpulap_destroy(lap, PATIENCE), GPULAP_OK);
    }
}

static void live_figures(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    submit_pass(rig);
    rig_end_frame(rig);
#include "library.c.2"
    assert_true(live && live->gpu.count == 1);
}

static void callback(void *user, gpulap_ticket ticket, gpulap_work work) {
    (void)ticket;
    *(bool *)user = work == GPULAP_WORK_DONE;
}

static void is_my_work_done(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    submit_pass(rig);
    bool heard = false, *user = &heard;
#include "library.c.3"
    assert_int_equal(gpulap_wait(done, ticket, PATIENCE), GPULAP_WORK_DONE);
    gpulap_completion_destroy(done);
    assert_true(heard);
}

static void dispatches(void **state) {
    open_rig(state, GPULAP_DETAIL_DISPATCHES);
    WGPUCommandEncoder encoder = new_encoder(rig);
    WGPUComputePipeline pipeline = rig->compute;
    WGPUBindGroup bindings = rig->bindings[0];
#include "dispatches.c.1"
    submit(rig, encoder);
    assert_timed(rig_end_frame(rig), "matmul 64x8x1", GPULAP_SOURCE_IN_PASS_STAMPS);
}

static void one_kernel(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    WGPUAdapter adapter = rig->gpu.adapter;
    struct scan scan = {rig->compute, rig->bindings[0], 1};
    double size = RIG_BUFFER_BYTES;
#include "kernel.c.2"
    /* A busy machine may leave it without a time. */
    assert_int_equal(time.source, GPULAP_SOURCE_PASS_STAMPS);
    assert_true(time.reason != GPULAP_MEASURED || time.bytes_per_second.value > 0);
}

static double now(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

static void a_timer_around_a_draw(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    WGPUCommandEncoder encoder = new_encoder(rig);
    WGPURenderPassEncoder pass = begin_render(rig, encoder, "draw", NULL);
    draw(rig, pass, 1);
    uint32_t vertices = 3;
#include "timing.c.1"
    end_render(rig, encoder, pass);
    submit(rig, encoder);
    assert_true(took >= 0);
    assert_timed(rig_end_frame(rig), "draw", GPULAP_SOURCE_PASS_STAMPS);
}

static void activities(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    WGPUShaderModule shader =
        example_shader(&rig->gpu, "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }");
    WGPURenderPipelineDescriptor descriptor = {
        .vertex = {.module = shader, .entryPoint = example_text("v")},
        .primitive.topology = WGPUPrimitiveTopology_TriangleList,
        .depthStencil = &(WGPUDepthStencilState){.format = WGPUTextureFormat_Depth32Float,
                                                 .depthCompare = WGPUCompareFunction_Always},
        .multisample = {.count = 1, .mask = UINT32_MAX}};
    WGPURenderPipeline pipeline;
    double size = 64;
#include "findings.c.1"
    assert_int_equal(span_named(rig_end_frame(rig), "water material")->activity,
                     GPULAP_ACTIVITY_PIPELINE);
    wgpuRenderPipelineRelease(pipeline);
    wgpuShaderModuleRelease(shader);
}

static bool my_dispatch(gpulap_node_context *node) {
    dispatch(rig, node->compute, 0, 1);
    return true;
}

static void a_graph_and_its_inspector(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    gpulap_profiler *profiler = lap;
    WGPUBuffer my_buffer = rig->buffers[1];
    WGPUCommandEncoder encoder = new_encoder(rig);
    gpulap_error error;
#include "graph.c.2"
#include "inspector.c.1"
    assert_int_equal(error.status, GPULAP_OK);
#include "inspector.c.2"
    submit(rig, encoder);
    rig_end_frame(rig);
#include "inspector.c.3"
    assert_true(timings && !timings->pending && timings->sum_ns > 0);
    assert_int_equal(gpulap_summary_graph(snapshot, 0)->node_count, 2);
    gpulap_free_timings(timings);
    gpulap_free_snapshot(snapshot);
    gpulap_graph_destroy(graph);
}

static bool running(void) {
    static int frames;
    return frames++ < 3;
}

static void a_paced_loop(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    gpulap_profiler *profiler = lap;
#define draw() submit_pass(rig)
#include "pacing.c.1"
    assert_int_equal(gpulap_live(lap)->frames_timed, 3);
}

static void slices(void **state) {
    open_rig(state, GPULAP_DETAIL_SPANS);
    gpulap_profiler *profiler = lap;
    gpulap_pace *pace = gpulap_pace_create(&(gpulap_pace_options){.fps = -1}, NULL);
#include "pacing.c.3"
    assert_int_equal(status, GPULAP_OK);
    gpulap_pacer_destroy(pacer);
    gpulap_pace_finish(pace, true);
}
/* NOLINTEND(*-suspicious-include) */

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(setting_up),           RIG_TEST(live_figures), RIG_TEST(is_my_work_done),
        RIG_TEST(dispatches),           RIG_TEST(activities),   RIG_TEST(a_graph_and_its_inspector),
        RIG_TEST(a_paced_loop),         RIG_TEST(slices),       RIG_TEST(one_kernel),
        RIG_TEST(a_timer_around_a_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
