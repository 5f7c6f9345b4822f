/* A program that is watched from outside, as under gpulap record or in a page: where its frames
 * end, which are timed, and when its sink may let the run end. */
#include "harness.h"

#include "frames/delivery.h"
#include "frames/watched.h"
#include "profiler/progress.h"
#include "watch/watcher.h"

typedef struct sunk_frame {
    uint64_t number;
    lap_boundary ended_by;
    lap_piece piece;
    bool unwanted;
    gpulap_reason reason;
    size_t passes, calls;
    double dispatches;
} sunk_frame;

static lap_watcher watcher;
static lap_framing *const framing = &watcher.framing;
static struct {
    sunk_frame frames[2048];
    size_t count, settlings;
    bool closed;
    gpulap_info info;
} sunk;

static void add_frame(void *user, const lap_frame *frame, const gpulap_info *info) {
    (void)user;
    assert_true(sunk.count < LAP_COUNT(sunk.frames));
    sunk_frame *kept = &sunk.frames[sunk.count++];
    *kept = (sunk_frame){.number = frame->view.number,
                         .ended_by = frame->ended_by,
                         .piece = frame->piece,
                         .unwanted = frame->unwanted,
                         .reason = frame->view.reason};
    for (size_t index = 0; index < frame->spans.count; index++) {
        kept->passes += frame->spans.items[index].kind == GPULAP_KIND_COMPUTE;
        kept->calls += frame->spans.items[index].kind == GPULAP_KIND_CPU;
    }
    for (size_t index = 0; index < frame->counters.count; index++)
        if (strcmp(frame->counters.items[index].name, "dispatches") == 0)
            kept->dispatches = frame->counters.items[index].value;
    sunk.info = *info;
}

static void settle(void *user, const gpulap_info *info, bool last) {
    (void)user;
    sunk.settlings++;
    sunk.closed = last;
    sunk.info = *info;
}

static void watch(gpulap_options options, lap_window window, lap_boundary chosen) {
    memset(&sunk, 0, sizeof sunk);
    memset(&watcher, 0, sizeof watcher);
    options.allocator = counted_allocator;
    profiler = lap_profiler_create(fake_open(), options, sizeof *profiler, NULL);
    assert_non_null(profiler);
    lap_frames_add_sink(&profiler->frames, (lap_sink){.add = add_frame, .settle = settle});
    lap_framing_start(framing, &profiler->frames, window, chosen);
}

static void watch_by(lap_boundary chosen) {
    watch((gpulap_options){0}, (lap_window){0}, chosen);
}

static void let_go(void) {
    lap_framing_saw_exit(framing);
    lap_profiler_close(profiler, GPULAP_SECOND);
    lap_profiler_free(profiler);
    profiler = NULL;
    assert_true(sunk.closed);
}

static void submit_passes(uint32_t passes, int64_t ns) {
    lap_framing_end_if_read_back(framing);
    void *encoder = fake_encoder();
    for (uint32_t pass = 0; pass < passes; pass++)
        compute(encoder, "work", ns);
    if (passes == 0)
        copy(encoder, "upload", ns);
    lap_watcher_count_work(&watcher, (lap_work_counts){.passes = passes, .dispatches = 3 * passes});
    submit(encoder);
    lap_framing_saw_submit(framing, passes);
    lap_catch_up(profiler);
}

/* The program's own poll, once its work is done. */
static void poll_after(int64_t ns) {
    fake_advance(ns);
    fake.backend.call->poll(&fake.backend);
    lap_catch_up(profiler);
}

static void expect_frame(size_t index, lap_boundary ended_by, lap_piece piece, size_t passes) {
    assert_true(index < sunk.count);
    assert_string_equal(lap_boundary_name(sunk.frames[index].ended_by),
                        lap_boundary_name(ended_by));
    assert_int_equal(sunk.frames[index].piece, piece);
    assert_int_equal(sunk.frames[index].passes, passes);
}

TEST(submits_are_pieces_until_a_wait_shows_where_the_frame_ends) {
    watch_by(LAP_BY_CALL);
    for (int round = 0; round < 3; round++) {
        submit_passes(1, MS);
        submit_passes(2, MS);
        poll_after(FRAME_NS);
        lap_framing_saw_wait(framing);
    }
    let_go();
    assert_int_equal(sunk.count, 5);
    expect_frame(0, LAP_BY_SUBMIT, LAP_PIECE, 1);
    expect_frame(1, LAP_BY_SUBMIT, LAP_PIECE, 2);
    expect_frame(2, LAP_BY_WAIT, LAP_LAST_PIECE, 0);
    expect_frame(3, LAP_BY_WAIT, LAP_WHOLE, 3);
    expect_frame(4, LAP_BY_WAIT, LAP_WHOLE, 3);
    assert_reason(sunk.frames[4].reason, GPULAP_MEASURED);
    assert_float_equal(sunk.frames[4].dispatches, 9, 0);
}

TEST(a_program_with_a_surface_ends_frames_only_at_its_presents) {
    watch_by(LAP_BY_CALL);
    lap_framing_saw_surface(framing);
    for (int round = 0; round < 3; round++) {
        submit_passes(1, MS);
        lap_framing_saw_wait(framing);
        lap_framing_saw_readback(framing);
        submit_passes(1, MS);
        poll_after(FRAME_NS);
        lap_framing_saw_present(framing);
    }
    let_go();
    assert_int_equal(sunk.count, 5);
    expect_frame(4, LAP_BY_PRESENT, LAP_WHOLE, 2);
}

TEST(copies_alone_end_no_frame) {
    watch_by(LAP_BY_CALL);
    submit_passes(1, MS);
    lap_framing_saw_wait(framing);
    submit_passes(0, MS);
    lap_framing_saw_wait(framing);
    submit_passes(4, MS);
    lap_framing_saw_wait(framing);
    let_go();
    assert_int_equal(sunk.count, 3);
    expect_frame(2, LAP_BY_WAIT, LAP_WHOLE, 4);
}

TEST(the_wait_for_a_readback_belongs_to_the_frame_that_it_ends) {
    watch_by(LAP_BY_READBACK);
    submit_passes(1, MS);
    lap_framing_saw_readback(framing);
    gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, "blocking wait"));
    assert_int_equal(profiler->frames.frame_number, 0);
    gpulap_end_cpu(profiler, lap_watcher_begin_call(&watcher, "write", GPULAP_ACTIVITY_UPLOAD));
    gpulap_end_cpu(profiler, lap_watcher_begin_call(&watcher, "write", GPULAP_ACTIVITY_UPLOAD));
    let_go();
    expect_frame(0, LAP_BY_READBACK, LAP_WHOLE, 1);
    assert_int_equal(sunk.frames[0].calls, 1);
    assert_int_equal(sunk.frames[1].calls, 2);
}

TEST(a_program_that_never_waits_has_a_frame_for_each_submit) {
    const struct {
        int64_t pause_ns;
        size_t pieces;
    } cases[] = {{100 * US, 999}, {100 * MS, 31}};
    for (size_t index = 0; index < LAP_COUNT(cases); index++) {
        watch_by(LAP_BY_CALL);
        size_t pieces = cases[index].pieces;
        for (size_t submits = 0; submits < pieces + 5; submits++) {
            submit_passes(1, 10 * US);
            poll_after(cases[index].pause_ns);
        }
        let_go();
        assert_int_equal(sunk.count, pieces + 5);
        expect_frame(pieces - 1, LAP_BY_SUBMIT, LAP_PIECE, 1);
        expect_frame(pieces, LAP_BY_SUBMIT, LAP_WHOLE, 1);
        next_case();
    }
}

TEST(a_chosen_rule_is_the_only_one) {
    watch_by(LAP_BY_WAIT);
    submit_passes(1, MS);
    lap_framing_saw_present(framing);
    submit_passes(1, MS);
    lap_framing_saw_wait(framing);
    lap_framing_saw_wait(framing);
    let_go();
    assert_int_equal(sunk.count, 1);
    expect_frame(0, LAP_BY_WAIT, LAP_WHOLE, 2);
}

TEST(once_a_program_ends_a_frame_itself_nothing_else_does) {
    watch_by(LAP_BY_CALL);
    submit_passes(1, MS);
    lap_framing_saw_call(framing);
    submit_passes(1, MS);
    lap_framing_saw_wait(framing);
    submit_passes(1, MS);
    lap_framing_saw_call(framing);
    let_go();
    assert_int_equal(sunk.count, 3);
    expect_frame(1, LAP_BY_CALL, LAP_LAST_PIECE, 0);
    expect_frame(2, LAP_BY_CALL, LAP_WHOLE, 2);
}

TEST(the_sink_is_settled_once_when_the_window_has_been_delivered) {
    watch((gpulap_options){0}, (lap_window){.skip = 2, .frames = 3}, LAP_BY_SUBMIT);
    for (int round = 0; round < 10; round++) {
        assert_int_equal(sunk.settlings, round >= 5);
        submit_passes(1, MS);
        poll_after(FRAME_NS);
    }
    assert_int_equal(sunk.count, 3);
    assert_int_equal(sunk.frames[0].number, 2);
    assert_true(sunk.info.window_ended && !sunk.closed);
    let_go();
}

TEST(a_window_of_time_starts_at_the_first_pass) {
    watch((gpulap_options){0}, (lap_window){.duration_ns = 5 * FRAME_NS}, LAP_BY_WAIT);
    fake_advance(10 * GPULAP_SECOND);
    for (int round = 0; round < 10; round++) {
        submit_passes(1, MS);
        poll_after(FRAME_NS);
        lap_framing_saw_wait(framing);
    }
    let_go();
    assert_int_equal(sunk.count, 5);
}

TEST(an_unsampled_frame_keeps_its_pipeline_builds_and_no_other_call) {
    watch((gpulap_options){.every = 1000}, (lap_window){0}, LAP_BY_SUBMIT);
    submit_passes(1, MS);
    assert_null(lap_watcher_begin_call(&watcher, "write", GPULAP_ACTIVITY_UPLOAD).name);
    gpulap_end_activity(profiler,
                        lap_watcher_begin_call(&watcher, "build", GPULAP_ACTIVITY_PIPELINE),
                        GPULAP_ACTIVITY_PIPELINE);
    submit_passes(1, MS);
    let_go();
    assert_reason(sunk.frames[1].reason, GPULAP_REASON_NOT_SAMPLED);
    assert_int_equal(sunk.frames[1].calls, 1);
}

TEST(a_closed_window_times_no_later_frame) {
    watch_by(LAP_BY_SUBMIT);
    submit_passes(1, MS);
    lap_frames_close_window(&profiler->frames);
    submit_passes(1, MS);
    size_t stamps = fake.stamps;
    submit_passes(1, MS);
    poll_after(FRAME_NS);
    assert_int_equal(fake.stamps, stamps);
    assert_int_equal(sunk.settlings, 1);
    let_go();
}

TEST(work_that_outlasts_the_exit_is_delivered_as_unfinished) {
    watch_by(LAP_BY_WAIT);
    submit_passes(1, 10 * GPULAP_SECOND);
    lap_settle_for_exit(profiler, 2 * GPULAP_SECOND);
    assert_int_equal(sunk.count, 1);
    assert_reason(sunk.frames[0].reason, GPULAP_REASON_UNFINISHED);
    assert_int_equal(sunk.settlings, 1);
    let_go();
}
