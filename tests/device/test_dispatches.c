/* gpulap/dispatches.h on a real device. */
#include "work.h"

#include <gpulap/dispatches.h>
#include <stdlib.h>
#include <string.h>

enum {
    DISPATCHES = 5000,
    WORDS = 128
};

static gpulap_pass open_pass(test_rig *rig, WGPUCommandEncoder encoder) {
    gpulap_pass pass = gpulap_open_compute_pass(rig->lap, encoder, NULL);
    gpulap_set_compute_pipeline(&pass, rig->compute, "stir");
    return pass;
}

static void run_many(test_rig *rig, uint32_t results[RIG_BUFFERS][WORDS]) {
    WGPUCommandEncoder encoder = new_encoder(rig);
    gpulap_pass pass = open_pass(rig, encoder);
    gpulap_push_debug_group(&pass, "all");
    for (uint32_t index = 0; index < DISPATCHES; index++) {
        if (index % 7 == 0)
            gpulap_set_bind_group(&pass, 0, rig->bindings[index % RIG_BUFFERS], 0, NULL);
        gpulap_dispatch(&pass, index % 100 ? 1 : 2, 1, 1);
    }
    gpulap_pop_debug_group(&pass);
    gpulap_close_pass(&pass);
    submit(rig, encoder);
    for (size_t buffer = 0; buffer < RIG_BUFFERS; buffer++)
        read_buffer(rig, buffer, results[buffer], sizeof results[buffer]);
}

static void thousands_in_a_pass_compute_the_same_either_way(void **state) {
    uint32_t bare[RIG_BUFFERS][WORDS], timed[RIG_BUFFERS][WORDS];
    run_many(rig_open(state, NO_STAMPS), bare);
    assert_int_not_equal(bare[1][0], bare[2][0]);
    for (rig_stamps stamps = PASS_STAMPS; stamps <= ALL_STAMPS; stamps++) {
        test_rig *rig = rig_open(state, stamps);
        rig_profile(rig, (gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES});
        run_many(rig, timed);
        assert_memory_equal(timed, bare, sizeof bare);
        const kept_frame *frame = rig_end_frame(rig);
        const gpulap_summary *live = gpulap_live(rig->lap);
        assert_timed(frame, "stir 2x1x1",
                     live->info->in_pass_stamps ? GPULAP_SOURCE_IN_PASS_STAMPS
                                                : GPULAP_SOURCE_SPLIT_PASS);
        assert_timed(frame, "all", GPULAP_SOURCE_CHILDREN);
        const gpulap_scope_summary *small = gpulap_summary_find(live, "stir 1x1x1");
        assert_int_equal(small->calls, DISPATCHES - DISPATCHES / 100);
        assert_int_equal(small->unmeasured, 0);
    }
}

static void each_time_goes_to_its_own_dispatch(void **state) {
    for (rig_stamps stamps = PASS_STAMPS; stamps <= ALL_STAMPS; stamps++) {
        test_rig *rig = rig_open(state, stamps);
        rig_profile(rig, (gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES});
        for (int frame = 0; frame < 12; frame++) {
            WGPUCommandEncoder encoder = new_encoder(rig);
            gpulap_pass pass = open_pass(rig, encoder);
            for (size_t index = 0; index < 3; index++) {
                gpulap_set_bind_group(&pass, 0, rig->bindings[index], 0, NULL);
                gpulap_dispatch(&pass, index == 1 ? 256 : 1, 1, 1);
            }
            gpulap_close_pass(&pass);
            submit(rig, encoder);
            rig_end_frame(rig);
        }
        const gpulap_summary *live = gpulap_live(rig->lap);
        assert_true(gpulap_summary_find(live, "stir 256x1x1")->gpu.min_ns >
                    5 * gpulap_summary_find(live, "stir 1x1x1")->gpu.min_ns);
        assert_int_equal(live->undisturbed.count, 3);
    }
}

static void state_that_cannot_be_kept_ends_the_splitting(void **state) {
    test_rig *rig = rig_open(state, PASS_STAMPS);
    rig_profile(rig, (gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES});
    WGPUCommandEncoder encoder = new_encoder(rig);
    gpulap_pass pass = open_pass(rig, encoder);
    gpulap_set_bind_group(&pass, 0, rig->bindings[0], 0, NULL);
    gpulap_dispatch(&pass, 1, 1, 1);
    for (int depth = 0; depth < 300; depth++)
        gpulap_push_debug_group(&pass, "deep");
    for (int depth = 0; depth < 300; depth++)
        gpulap_pop_debug_group(&pass);
    gpulap_dispatch(&pass, 2, 1, 1);
    gpulap_close_pass(&pass);
    submit(rig, encoder);
    const kept_frame *frame = rig_end_frame(rig);
    assert_timed(frame, "stir 1x1x1", GPULAP_SOURCE_SPLIT_PASS);
    assert_int_equal(span_named(frame, "stir 2x1x1")->reason, GPULAP_REASON_UNSPLIT);
}

static void draws_are_timed_only_where_stamps_fit_inside(void **state) {
    for (rig_stamps stamps = PASS_STAMPS; stamps <= ALL_STAMPS; stamps++) {
        test_rig *rig = rig_open(state, stamps);
        rig_profile(rig, (gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES});
        WGPUCommandEncoder encoder = new_encoder(rig);
        WGPURenderPassColorAttachment target = {.view = rig->target_view,
                                                .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                .loadOp = WGPULoadOp_Load,
                                                .storeOp = WGPUStoreOp_Store};
        gpulap_pass pass = gpulap_open_render_pass(
            rig->lap, encoder,
            &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &target});
        gpulap_set_render_pipeline(&pass, rig->render, "noise");
        gpulap_set_bind_group(&pass, 0, rig->bindings[0], 0, NULL);
        gpulap_draw(&pass, 3, 1, 0, 0);
        gpulap_draw(&pass, 3, 2, 0, 0);
        gpulap_close_pass(&pass);
        submit(rig, encoder);
        const kept_frame *frame = rig_end_frame(rig);
        bool inside = gpulap_live(rig->lap)->info->in_pass_stamps;
        assert_int_equal(frame->frame.span_count, inside ? 3 : 1);
        if (inside)
            assert_timed(frame, "noise", GPULAP_SOURCE_IN_PASS_STAMPS);
    }
}

/* Spoils what is freed, and keeps it from being used again, so that reading it is a crash. */
typedef struct spoiled_block {
    _Alignas(16) size_t size;
    struct spoiled_block *next;
} spoiled_block;

static void *spoil(void *freed, void *old, size_t size) {
    spoiled_block *block = size ? malloc(sizeof *block + size) : NULL;
    if (block)
        block->size = size;
    if (old) {
        spoiled_block *gone = (spoiled_block *)old - 1;
        if (block)
            memcpy(block + 1, old, size < gone->size ? size : gone->size);
        memset(old, 0xA5, gone->size);
        gone->next = *(spoiled_block **)freed;
        *(spoiled_block **)freed = gone;
    }
    return block ? block + 1 : NULL;
}

static void a_pass_that_outlives_its_profiler_still_does_its_work(void **state) {
    spoiled_block *freed = NULL;
    for (rig_stamps stamps = PASS_STAMPS; stamps <= ALL_STAMPS; stamps++) {
        test_rig *rig = rig_open(state, stamps);
        rig_profile(rig, (gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES,
                                          .allocator = {spoil, &freed}});
        WGPUCommandEncoder encoder = new_encoder(rig);
        gpulap_pass pass = open_pass(rig, encoder);
        gpulap_push_debug_group(&pass, "group");
        gpulap_set_bind_group(&pass, 0, rig->bindings[0], 0, NULL);
        gpulap_dispatch(&pass, 1, 1, 1);
        rig_destroy_profiler(rig, PATIENCE);
        gpulap_set_bind_group(&pass, 0, rig->bindings[1], 0, NULL);
        gpulap_dispatch(&pass, 1, 1, 1);
        gpulap_pop_debug_group(&pass);
        gpulap_close_pass(&pass);
        submit(rig, encoder);
        uint32_t word = 0;
        read_buffer(rig, 1, &word, sizeof word);
        assert_int_not_equal(word, 0);
    }
    for (spoiled_block *next; freed; freed = next) {
        next = freed->next;
        free(freed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(thousands_in_a_pass_compute_the_same_either_way),
        RIG_TEST(each_time_goes_to_its_own_dispatch),
        RIG_TEST(state_that_cannot_be_kept_ends_the_splitting),
        RIG_TEST(draws_are_timed_only_where_stamps_fit_inside),
        RIG_TEST(a_pass_that_outlives_its_profiler_still_does_its_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
