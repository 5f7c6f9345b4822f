/* Each limit, at its edge and past it. */
#include "harness.h"

static const char *name_as_kept(lap_label given) {
    void *encoder = fake_encoder();
    lap_begin_scope(profiler, encoder, NULL, GPULAP_KIND_GROUP, given);
    end_scope(encoder, GPULAP_KIND_GROUP);
    submit(encoder);
    end_and_flush();
    return kept(seen.frames.count - 1)->spans[0].name;
}

TEST(long_names_are_cut_between_characters) {
    start((gpulap_options){0});
    for (size_t letters = 0; letters < 8; letters++) {
        char name[400] = {0};
        memset(name, 'a', letters);
        for (size_t fish = 0; fish < 63; fish++)
            memcpy(name + letters + 4 * fish, "🐟", 4);
        const char *cut = name_as_kept(label(name));
        assert_int_equal(strcmp(cut, name) == 0, letters <= 3);
        assert_in_range(strlen(cut), 240, 255);
        assert_null(strstr(cut, "\uFFFD"));
        assert_memory_equal(cut, name, 150);
    }
}

TEST(names_that_differ_in_any_one_byte_have_their_own_rows) {
    enum {
        LENGTH = 600
    };
    start((gpulap_options){0});
    for (size_t at = 0; at < 2 * (size_t)LENGTH; at++) {
        char name[LENGTH + 1] = {0};
        memset(name, 'a', LENGTH);
        name[at % LENGTH] = 'b';
        gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, name));
        gpulap_count(profiler, name, 1);
    }
    end_frame();
    assert_int_equal(live()->scope_count, LENGTH);
    assert_int_equal(live()->counter_count, LENGTH);
}

/* Baselines match rows by name, so no release may cut one otherwise. */
TEST(a_cut_name_is_always_the_same_and_is_not_cut_again) {
    char name[301], expected[256];
    snprintf(name, sizeof name, "%0296d end", 0);
    snprintf(expected, sizeof expected, "%0175d...dd7508e4cd228dcc...%054d end", 0, 0);
    start((gpulap_options){0});
    assert_string_equal(name_as_kept(label(name)), expected);
    assert_string_equal(name_as_kept((lap_label){name, 300}), expected);
    assert_string_equal(name_as_kept(label(expected)), expected);
    assert_int_equal(scope(expected)->calls, 3);
}

TEST(names_that_outgrow_the_limit_in_cleaning_stay_distinct) {
    char name[102] = {0};
    memset(name, 0xFF, 100);
    start((gpulap_options){0});
    const char *first = name_as_kept(label(name));
    name[100] = 'b';
    assert_string_not_equal(name_as_kept(label(name)), first);
}

TEST(names_become_utf8_and_equal_ones_share_a_scope) {
    start((gpulap_options){0});
    assert_string_equal(name_as_kept(label("a\xFF")), "a\uFFFD");
    assert_string_equal(name_as_kept(label("a\xC0")), "a\uFFFD");
    assert_string_equal(name_as_kept(label("a\uFFFD")), "a\uFFFD");
    assert_int_equal(scope("a\uFFFD")->calls, 3);
    assert_string_equal(name_as_kept(label("\xED\xA0\x80")), "\uFFFD\uFFFD\uFFFD");
    assert_string_equal(name_as_kept((lap_label){(char[]){'b', 'l', 'u', 'r'}, 4}), "blur");
}

TEST(names_past_16384_are_merged) {
    start((gpulap_options){.window = 1});
    for (size_t index = 0; index < 16400; index++)
        gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, numbered("scope ", index)));
    assert_int_equal(gpulap_count(profiler, "one more", 1), GPULAP_ERROR_LIMIT);
    assert_int_equal(gpulap_count(profiler, "scope 7", 1), GPULAP_OK);
    end_frame();
    /* The device's own description takes a few. */
    uint64_t merged = scope("(too many names)")->calls;
    assert_in_range(merged, 16, 19);
    assert_int_equal(live()->info->names_merged, merged + 1);
    assert_int_equal(frame(0)->counter_count, 1);
}

TEST(scopes_deeper_than_64_are_skipped_and_stay_balanced) {
    for (int depth = 62; depth <= 66; depth++, next_case()) {
        start((gpulap_options){0});
        void *encoder = fake_encoder();
        for (int level = 0; level < depth; level++)
            assert_int_equal(begin_scope(encoder, GPULAP_KIND_GROUP, "group"),
                             level < 64 ? GPULAP_OK : GPULAP_ERROR_LIMIT);
        void *pass = begin_pass(encoder, GPULAP_KIND_RENDER, "pass", false);
        assert_int_equal(
            lap_begin_scope(profiler, encoder, pass, GPULAP_KIND_DRAWS, label("draws")),
            depth + 2 <= 64 ? GPULAP_OK : GPULAP_ERROR_LIMIT);
        fake_work(encoder, 100, NULL);
        assert_int_equal(lap_end_scope(profiler, encoder, pass, GPULAP_KIND_DRAWS), GPULAP_OK);
        end_pass(encoder);
        for (int level = 0; level < depth; level++)
            assert_int_equal(end_scope(encoder, GPULAP_KIND_GROUP), GPULAP_OK);
        compute(encoder, "after", 20);
        submit(encoder);
        end_and_flush();
        assert_int_equal(live()->info->spans_skipped, depth + 2 - 64);
        assert_int_equal(span(0, "after")->parent, -1);
        assert_int_equal(span(0, "group")->gpu.ns, depth + 2 <= 64 ? 100 : GPULAP_NO_TIME);
        assert_int_equal(frame(0)->gpu.ns, depth + 2 <= 64 ? 120 : GPULAP_NO_TIME);
    }
}

TEST(cpu_scopes_deeper_than_64_are_kept_at_64) {
    gpulap_cpu_scope scopes[70];
    start((gpulap_options){0});
    for (size_t level = 0; level < LAP_COUNT(scopes); level++)
        scopes[level] = gpulap_begin_cpu(profiler, numbered("level ", level));
    for (size_t level = LAP_COUNT(scopes); level-- > 0;)
        gpulap_end_cpu(profiler, scopes[level]);
    end_frame();
    for (size_t level = 0; level < LAP_COUNT(scopes); level++)
        assert_int_equal(scope(numbered("level ", level))->depth, LAP_MIN(level, 63));
}

TEST(passes_past_16_sets_of_4096_slots_go_untimed) {
    const size_t timed = 16 * 4096 / 2;
    start((gpulap_options){0});
    void *encoder = fake_encoder();
    for (size_t index = 0; index < timed + 3; index++)
        compute(encoder, "pass", 100);
    submit(encoder);
    end_frame();
    run_frames(1, MS);
    assert_int_equal(fake.live[LAP_QUERY_SET], 16);
    assert_timed(&kept(0)->spans[timed - 1], 100);
    assert_untimed(&kept(0)->spans[timed], GPULAP_REASON_NO_SLOTS);
    assert_int_equal(scope("pass")->unmeasured, 3);
    assert_timed(frame(1), MS);
}

TEST(encoders_past_1024_open_at_once_are_skipped) {
    static void *encoders[1030];
    start((gpulap_options){0});
    for (size_t index = 0; index < LAP_COUNT(encoders); index++)
        compute(encoders[index] = fake_encoder(), "pass", 100);
    for (size_t index = 0; index < LAP_COUNT(encoders); index++)
        submit(encoders[index]);
    end_frame();
    run_frames(1, MS);
    assert_int_equal(scope("pass")->calls, 1024);
    assert_int_equal(scope("pass")->unmeasured, 512);
    assert_int_equal(live()->info->spans_skipped, 6);
    assert_untimed(frame(0), GPULAP_REASON_INCOMPLETE);
    assert_timed(frame(1), MS);
}

TEST(encoders_past_max_readbacks_go_untimed) {
    start((gpulap_options){.max_readbacks = 2});
    run_pass("a", MS);
    run_pass("b", MS);
    run_frames(2, MS);
    assert_timed(span(0, "b"), MS);
    assert_untimed(span(0, "work"), GPULAP_REASON_DROPPED);
    assert_untimed(frame(0), GPULAP_REASON_DROPPED);
    assert_timed(frame(1), MS);
}

TEST(frames_past_1024_in_flight_are_skipped_whole) {
    fake.backend.encoder_stamps = false; /* So that no probe takes a readback. */
    start((gpulap_options){0});
    run_frames(1, 1100 * FRAME_NS - MS);
    run_frames(1199, 100);
    assert_int_equal(live()->frames_seen, 1200);
    assert_int_equal(live()->info->frames_skipped, 1200 - seen.frames.count);
    assert_in_range(live()->frames_dropped, 1100 - 1024, 1101 - 1024);
    assert_timed(frame(1023), 100);
    assert_timed(frame(1199), 100);
}

TEST(options_out_of_range_are_refused) {
    gpulap_error error;
    assert_int_equal(try_start((gpulap_options){.window = 65537}, &error), GPULAP_ERROR_LIMIT);
    assert_non_null(strstr(error.message, "window"));
    assert_int_equal(try_start((gpulap_options){.max_readbacks = 65537}, &error),
                     GPULAP_ERROR_LIMIT);
    assert_int_equal(try_start((gpulap_options){.detail = 99}, &error), GPULAP_ERROR_ARGUMENT);
}
