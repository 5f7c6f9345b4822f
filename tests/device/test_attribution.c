/* Time goes to the scope that did the work. Each frame renders first, which is what sets llvmpipe's
 * stamps adrift, and then puts heavy work between two light ones. Load on the machine can only add
 * time, so the least of several frames is compared. */
#include "work.h"

enum {
    FRAMES = 10,
    HEAVY_UNITS = 200,
    BIG_BUFFER_BYTES = 64 << 20
};

enum {
    BEFORE,
    HEAVY,
    AFTER,
    PARTS
};
static const char *const names[PARTS] = {"before", "heavy", "after"};
static const uint32_t units[PARTS] = {1, HEAVY_UNITS, 1};

typedef void encode_parts(test_rig *rig, WGPUCommandEncoder encoder);

static void compute_passes(test_rig *rig, WGPUCommandEncoder encoder) {
    for (size_t part = 0; part < PARTS; part++)
        compute_pass(rig, encoder, names[part], part, units[part]);
}

static void render_passes(test_rig *rig, WGPUCommandEncoder encoder) {
    for (size_t part = 0; part < PARTS; part++)
        render_pass(rig, encoder, names[part], units[part]);
}

static void dispatches(test_rig *rig, WGPUCommandEncoder encoder) {
    WGPUComputePassEncoder pass = begin_compute(rig, encoder, "pass");
    for (size_t part = 0; part < PARTS; part++) {
        gpulap_begin_dispatches(rig->lap, encoder, pass, names[part]);
        dispatch(rig, pass, part, units[part]);
        gpulap_end_dispatches(rig->lap, encoder, pass);
    }
    end_compute(rig, encoder, pass);
}

static void draws(test_rig *rig, WGPUCommandEncoder encoder) {
    WGPURenderPassEncoder pass = begin_render(rig, encoder, "pass", NULL);
    for (size_t part = 0; part < PARTS; part++) {
        gpulap_begin_draws(rig->lap, encoder, pass, names[part]);
        draw(rig, pass, units[part]);
        gpulap_end_draws(rig->lap, encoder, pass);
    }
    end_render(rig, encoder, pass);
}

static void copy_between_passes(test_rig *rig, WGPUCommandEncoder encoder) {
    WGPUBuffer big = wgpuDeviceCreateBuffer(
        rig->gpu.device,
        &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_CopyDst, .size = BIG_BUFFER_BYTES});
    compute_pass(rig, encoder, names[BEFORE], BEFORE, 1);
    gpulap_begin_copy(rig->lap, encoder, names[HEAVY]);
    wgpuCommandEncoderClearBuffer(encoder, big, 0, BIG_BUFFER_BYTES);
    gpulap_end_copy(rig->lap, encoder);
    compute_pass(rig, encoder, names[AFTER], AFTER, 1);
    wgpuBufferRelease(big);
}

static void measure(test_rig *rig, encode_parts *encode) {
    for (int frame = 0; frame < FRAMES; frame++) {
        WGPUCommandEncoder encoder = new_encoder(rig);
        render_pass(rig, encoder, "first", 1);
        encode(rig, encoder);
        submit(rig, encoder);
        assert_int_equal(rig_end_frame(rig)->frame.reason, GPULAP_MEASURED);
    }
}

static int64_t least_ns(const test_rig *rig, const char *name) {
    int64_t least = INT64_MAX;
    for (size_t frame = 0; frame < rig->frame_count; frame++) {
        const gpulap_span *span = span_named(&rig->frames[frame], name);
        assert_int_equal(span->reason, GPULAP_MEASURED);
        least = span->gpu.ns < least ? span->gpu.ns : least;
    }
    return least;
}

static void assert_heavy_stands_out(const test_rig *rig) {
    int64_t heavy = least_ns(rig, names[HEAVY]);
    assert_in_range(least_ns(rig, names[BEFORE]), 1, heavy / 2);
    assert_in_range(least_ns(rig, names[AFTER]), 1, heavy / 2);
    size_t dominated = 0;
    for (const kept_frame *kept = rig->frames; kept < rig->frames + rig->frame_count; kept++)
        dominated += span_named(kept, names[HEAVY])->gpu.ns > kept->frame.span_ns / 2;
    assert_true(dominated > 0);
}

static void check(void **state, rig_stamps stamps, encode_parts *encode) {
    test_rig *rig = rig_open(state, stamps);
    for (gpulap_detail detail = GPULAP_DETAIL_SPANS; detail <= GPULAP_DETAIL_LAPS; detail++) {
        rig_profile(rig, (gpulap_options){.detail = detail});
        measure(rig, encode);
        assert_heavy_stands_out(rig);
    }
}

static void a_compute_pass_gets_its_time(void **state) {
    check(state, ALL_STAMPS, compute_passes);
    check(state, PASS_STAMPS, compute_passes);
}

static void a_render_pass_gets_its_time(void **state) {
    check(state, ALL_STAMPS, render_passes);
    check(state, PASS_STAMPS, render_passes);
}

static void dispatches_get_their_time(void **state) {
    check(state, ALL_STAMPS, dispatches);
}

static void draws_get_their_time(void **state) {
    check(state, ALL_STAMPS, draws);
}

static void a_copy_gets_its_time(void **state) {
    check(state, ALL_STAMPS, copy_between_passes);
}

static void no_adapter_is_needed(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile_without_adapter(rig, (gpulap_options){0});
    measure(rig, compute_passes);
    assert_heavy_stands_out(rig);
}

static void an_encoder_gets_its_time(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){.detail = GPULAP_DETAIL_FRAME});
    for (int frame = 0; frame < FRAMES; frame++) {
        WGPUCommandBuffer commands[PARTS];
        for (size_t part = 0; part < PARTS; part++) {
            WGPUCommandEncoder encoder = new_encoder(rig);
            if (part == BEFORE)
                render_pass(rig, encoder, "pass", 1);
            else
                compute_pass(rig, encoder, "pass", part, units[part]);
            WGPUCommandBufferDescriptor named = {.label = example_text(names[part])};
            commands[part] = gpulap_finish(rig->lap, encoder, &named);
            wgpuCommandEncoderRelease(encoder);
        }
        gpulap_submit(rig->lap, rig->gpu.queue, PARTS, commands);
        for (size_t part = 0; part < PARTS; part++)
            wgpuCommandBufferRelease(commands[part]);
        rig_end_frame(rig);
    }
    assert_heavy_stands_out(rig);
}

/* The same heavy work, inside a pass that gpulap sees and then in one that it does not. */
static void unseen_work_after_a_pass(test_rig *rig, WGPUCommandEncoder encoder) {
    compute_pass(rig, encoder, names[HEAVY], HEAVY, HEAVY_UNITS);
    WGPUComputePassEncoder pass = begin_compute(rig, encoder, names[AFTER]);
    dispatch(rig, pass, AFTER, 1);
    end_compute(rig, encoder, pass);
    pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    dispatch(rig, pass, BEFORE, HEAVY_UNITS);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

static void a_pass_gets_none_of_the_unseen_work_after_it(void **state) {
    test_rig *rig = rig_open(state, PASS_STAMPS);
    rig_profile(rig, (gpulap_options){0});
    measure(rig, unseen_work_after_a_pass);
    assert_in_range(least_ns(rig, names[AFTER]), 1, least_ns(rig, names[HEAVY]) / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_compute_pass_gets_its_time),
        RIG_TEST(a_render_pass_gets_its_time),
        RIG_TEST(dispatches_get_their_time),
        RIG_TEST(draws_get_their_time),
        RIG_TEST(a_copy_gets_its_time),
        RIG_TEST(no_adapter_is_needed),
        RIG_TEST(an_encoder_gets_its_time),
        RIG_TEST(a_pass_gets_none_of_the_unseen_work_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
