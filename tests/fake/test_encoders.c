/* Encoders that are submitted in any order, late or never; and the profiler's own end. */
#include "harness.h"

#include "profiler/encoders.h"

static void *encoder_with(const char *name, int64_t ns) {
    void *encoder = fake_encoder();
    compute(encoder, name, ns);
    return encoder;
}

TEST(encoders_may_be_submitted_in_any_order) {
    start((gpulap_options){0});
    void *a = encoder_with("a", 100), *b = encoder_with("b", 20), *c = encoder_with("c", 3);
    compute(a, "a again", 4000);
    submit(c);
    submit_commands(2, (void *[]){finish(b, NULL), finish(a, NULL)});
    end_and_flush();
    assert_string_equal(kept(0)->spans[0].name, "c");
    assert_int_equal(span(0, "c")->submit, 1);
    assert_int_equal(span(0, "a")->submit, 2);
    assert_int_equal(span(0, "a")->gpu_begin_ns - span(0, "b")->gpu_begin_ns, 20);
    assert_timed(span(0, "a again"), 4000);
    assert_timed(frame(0), 4123);
}

TEST(encoder_belongs_to_the_frame_of_its_submit) {
    start((gpulap_options){0});
    void *open = encoder_with("begun early", 100);
    void *finished = finish(encoder_with("finished early", 20), NULL);
    run_frames(40, MS);
    compute(open, "added late", 3);
    submit_commands(2, (void *[]){finished, finish(open, NULL)});
    end_and_flush();
    assert_int_equal(frame(0)->span_count, 1);
    assert_timed(span(40, "begun early"), 100);
    assert_timed(frame(40), 123);
}

TEST(buffers_that_gpulap_never_saw_pass_through_and_count) {
    start((gpulap_options){0});
    int64_t began = 0;
    void *unseen = fake_encoder();
    fake_work(unseen, MS, &began);
    submit_commands(2, (void *[]){finish(unseen, NULL), finish(encoder_with("seen", 100), NULL)});
    end_and_flush();
    assert_true(began > 0);
    assert_timed(span(0, "seen"), 100);
    assert_timed(frame(0), MS + 100);
}

TEST(discarded_work_is_let_go_at_once) {
    start((gpulap_options){.max_readbacks = 2});
    void *dropped[] = {encoder_with("open", 1), finish(encoder_with("finished", 1), NULL)};
    for (size_t index = 0; index < LAP_COUNT(dropped); index++) {
        assert_int_equal(fake_references(dropped[index]), 2);
        lap_discard(profiler, dropped[index]);
        assert_int_equal(fake_references(dropped[index]), 1);
        fake_release(dropped[index]);
    }
    run_frames(1, MS);
    assert_timed(frame(0), MS);
    assert_int_equal(frame(0)->span_count, 1);
    assert_int_equal(live()->info->encoders_abandoned, 0);
}

TEST(encoders_dropped_each_frame_do_not_starve_the_rest) {
    const uint32_t readbacks[] = {0, 32};
    for (size_t index = 0; index < LAP_COUNT(readbacks); index++, next_case()) {
        start((gpulap_options){.max_readbacks = readbacks[index]});
        for (int number = 0; number < 1500; number++) {
            void *dropped = encoder_with("dropped", 1);
            fake_release(number % 2 ? dropped : finish(dropped, NULL));
            run_frames(1, MS);
        }
        assert_int_equal(live()->frames_timed, 1500);
        assert_in_range(live()->info->encoders_abandoned, 1500 - 384 - 8, 1500);
        assert_int_equal(seen.messages, 1);
    }
}

TEST(abandoned_work_may_yet_be_submitted) {
    start((gpulap_options){.max_readbacks = 4});
    void *finished = finish(encoder_with("finished", 100), NULL), *open = encoder_with("open", 20);
    run_frames(700, MS);
    lap_abandon_entries(profiler, true);
    assert_int_equal(live()->info->encoders_abandoned, 2);
    fake.map_delay_ns = 10 * FRAME_NS;
    run_frames(3, MS);
    compute(open, "resumed", 3);
    submit_commands(2, (void *[]){finished, finish(open, NULL)});
    end_and_flush();
    assert_null(fake.broken_rule);
    assert_timed(frame(702), MS);
    assert_timed(span(703, "resumed"), 3);
}

TEST(destroy_delivers_the_unended_frame) {
    start((gpulap_options){0});
    run_frames(1, MS);
    run_pass("last", 50 * MS);
    assert_int_equal(stop(GPULAP_SECOND), GPULAP_OK);
    assert_int_equal(seen.frames.count, 2);
    assert_timed(span(1, "last"), 50 * MS);
}

TEST(destroy_gives_up_at_its_time_limit) {
    for (gpulap_detail detail = 0; detail <= GPULAP_DETAIL_FENCE; detail++, next_case()) {
        start((gpulap_options){.detail = detail});
        void *open = encoder_with("open", 1);
        run_frames(1, GPULAP_SECOND);
        int64_t began = fake_now();
        assert_int_equal(stop(10 * MS), GPULAP_ERROR_TIMEOUT);
        assert_in_range(fake_now() - began, 10 * MS, 11 * MS);
        assert_untimed(frame(0), GPULAP_REASON_UNFINISHED);
        assert_int_equal(seen.frames.count, 1);
        fake_release(open);
    }
}
