/* Groups, copies and scopes inside passes, used well and badly. */
#include "harness.h"

static void *encoder;

static void begin(void) {
    start((gpulap_options){0});
    encoder = fake_encoder();
}

static void end(void) {
    submit(encoder);
    end_and_flush();
}

static gpulap_status begin_dispatches(void *pass, const char *name) {
    return lap_begin_scope(profiler, encoder, pass, GPULAP_KIND_DISPATCHES, label(name));
}

static gpulap_status end_dispatches(void *pass) {
    return lap_end_scope(profiler, encoder, pass, GPULAP_KIND_DISPATCHES);
}

TEST(groups_nest_and_cost_no_stamps) {
    begin();
    begin_scope(encoder, GPULAP_KIND_GROUP, "outer");
    compute(encoder, "a", 100);
    begin_scope(encoder, GPULAP_KIND_GROUP, "inner");
    copy(encoder, "b", 20);
    compute(encoder, "c", 3);
    assert_int_equal(end_scope(encoder, GPULAP_KIND_GROUP), GPULAP_OK);
    begin_scope(encoder, GPULAP_KIND_GROUP, "empty");
    end_scope(encoder, GPULAP_KIND_GROUP);
    end_scope(encoder, GPULAP_KIND_GROUP);
    end();
    assert_int_equal(fake.stamps, 6);
    assert_timed(span(0, "outer"), 123);
    assert_timed(span(0, "inner"), 23);
    assert_int_equal(span(0, "inner")->source, GPULAP_SOURCE_CHILDREN);
    assert_int_equal(span(0, "c")->parent, 2);
    assert_untimed(span(0, "empty"), GPULAP_REASON_NO_WORK);
    assert_int_equal(frame(0)->sum_ns, 123);
    assert_int_equal(scope("c")->depth, 2);
}

TEST(group_with_a_hole_has_no_time) {
    for (int hole = 0; hole < 3; hole++, next_case()) {
        begin();
        begin_scope(encoder, GPULAP_KIND_GROUP, "group");
        for (int index = 0; index < 3; index++)
            index == hole ? compute_with_ticks(encoder, "bad", 9, 8) : compute(encoder, "good", 5);
        end_scope(encoder, GPULAP_KIND_GROUP);
        end();
        assert_untimed(span(0, "group"), GPULAP_REASON_INCOMPLETE);
    }
}

TEST(scopes_inside_a_pass_nest_and_do_not_count_twice) {
    begin();
    void *pass = begin_pass(encoder, GPULAP_KIND_COMPUTE, "pass", false);
    fake_work(encoder, 100, NULL);
    assert_int_equal(begin_dispatches(pass, "outer"), GPULAP_OK);
    fake_work(encoder, 20, NULL);
    begin_dispatches(pass, "inner");
    fake_work(encoder, 3, NULL);
    end_dispatches(pass);
    assert_int_equal(end_dispatches(pass), GPULAP_OK);
    end_pass(encoder);
    end();
    assert_timed(span(0, "outer"), 23);
    assert_timed(span(0, "inner"), 3);
    assert_int_equal(span(0, "inner")->source, GPULAP_SOURCE_IN_PASS_STAMPS);
    assert_int_equal(frame(0)->sum_ns, 123);
}

TEST(ending_a_pass_through_gpulap_only_adds_its_cpu_time) {
    begin();
    begin_pass(encoder, GPULAP_KIND_RENDER, NULL, false);
    fake_work(encoder, 100, NULL);
    fake_end_pass(encoder);
    begin_pass(encoder, GPULAP_KIND_COMPUTE, "", false);
    fake_advance(MS);
    end_pass(encoder);
    end();
    assert_timed(span(0, "render"), 100);
    assert_int_equal(span(0, "render")->cpu_ns, GPULAP_NO_TIME);
    assert_in_range(span(0, "compute")->cpu_ns, MS, MS + US);
    assert_int_equal(span(0, "compute")->parent, -1);
    assert_int_equal(seen.messages, 0);
}

TEST(ends_without_begins_are_refused_and_logged_once) {
    begin();
    assert_int_equal(end_scope(encoder, GPULAP_KIND_GROUP), GPULAP_ERROR_UNBALANCED);
    begin_scope(encoder, GPULAP_KIND_GROUP, "group");
    assert_int_equal(end_scope(encoder, GPULAP_KIND_COPY), GPULAP_ERROR_UNBALANCED);
    void *pass = begin_pass(encoder, GPULAP_KIND_RENDER, "pass", false);
    assert_int_equal(begin_dispatches(pass, "in a render pass"), GPULAP_ERROR_UNBALANCED);
    assert_int_equal(end_dispatches(pass), GPULAP_ERROR_UNBALANCED);
    fake_work(encoder, 100, NULL);
    end_pass(encoder);
    lap_end_pass(profiler, encoder);
    assert_int_equal(begin_dispatches(pass, "after its pass"), GPULAP_ERROR_UNBALANCED);
    assert_int_equal(end_scope(encoder, GPULAP_KIND_GROUP), GPULAP_OK);
    end();
    assert_timed(span(0, "group"), 100);
    assert_int_equal(frame(0)->span_count, 2);
    assert_int_equal(seen.messages, 1);
}

TEST(scopes_left_open_have_no_time) {
    begin();
    begin_scope(encoder, GPULAP_KIND_GROUP, "group");
    begin_scope(encoder, GPULAP_KIND_COPY, "copy");
    begin_dispatches(begin_pass(encoder, GPULAP_KIND_COMPUTE, "pass", false), "dispatches");
    fake_work(encoder, 100, NULL);
    end_pass(encoder);
    end();
    assert_untimed(span(0, "group"), GPULAP_REASON_UNCLOSED);
    assert_untimed(span(0, "copy"), GPULAP_REASON_UNCLOSED);
    assert_untimed(span(0, "dispatches"), GPULAP_REASON_UNCLOSED);
    assert_timed(span(0, "pass"), 100);
}

TEST(null_encoders_and_passes_are_refused) {
    begin();
    assert_int_equal(begin_scope(NULL, GPULAP_KIND_GROUP, "group"), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(end_scope(NULL, GPULAP_KIND_COPY), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(begin_dispatches(NULL, "dispatches"), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(end_dispatches(NULL), GPULAP_ERROR_ARGUMENT);
    end();
    assert_untimed(frame(0), GPULAP_REASON_NO_WORK);
}
