/* What becomes of each device's messages in the recording. */
#include "collecting.h"

#include "recording/format.h"

#include <errno.h>
#include <float.h>

static lap_collected_device *watch_device(const char *program, gpulap_options options,
                                          lap_window window, lap_boundary rule) {
    lap_collected_device *device = add_device(program);
    watch(sink_of(device), options, window, rule);
    return device;
}

static lap_collected_device *watch_by(lap_boundary rule) {
    return watch_device("program", WITHOUT_PROBES, (lap_window){0}, rule);
}

static const read_back *finish_plainly(void) {
    return finish_collector((lap_program_end){0});
}

static void expect_frame(const read_back *got, size_t index, uint64_t number, size_t passes,
                         lap_boundary ended_by) {
    assert_true(index < got->frames.count);
    const read_frame *each = &got->frames.items[index];
    assert_int_equal(each->view.number, number);
    assert_int_equal(each->passes, passes);
    assert_int_equal(each->dispatches, passes);
    assert_int_equal(each->view.sum_ns, passes * MS);
    assert_int_equal(each->ended_by, ended_by);
}

TEST(first_submits_are_joined_once_something_ends_a_frame) {
    start_collector((lap_collector_hooks){0});
    watch_by(LAP_BY_CALL);
    for (int frames = 0; frames < 3; frames++) {
        submit_passes(1);
        submit_passes(2);
        wait_for_queue();
    }
    stop_watching();
    const read_back *got = finish_plainly();
    assert_int_equal(got->frames.count, 3);
    for (size_t index = 0; index < 3; index++)
        expect_frame(got, index, index, 3, LAP_BY_WAIT);
    assert_int_equal(got->frames.items[0].view.cpu_begin_ns, 0);
    assert_true(got->frames.items[0].view.cpu_ns >= FRAME_NS);
    assert_true(got->recording->parts.items[0].complete);
}

TEST(first_submits_are_each_a_frame_if_nothing_ends_one) {
    start_collector((lap_collector_hooks){0});
    watch_by(LAP_BY_CALL);
    submit_passes(1);
    submit_passes(2);
    stop_watching();
    const read_back *got = finish_plainly();
    assert_int_equal(got->frames.count, 2);
    expect_frame(got, 0, 0, 1, LAP_BY_SUBMIT);
    expect_frame(got, 1, 1, 2, LAP_BY_SUBMIT);
}

TEST(a_joined_frame_before_the_window_is_left_out) {
    start_collector((lap_collector_hooks){0});
    watch_device("", WITHOUT_PROBES, (lap_window){.skip = 1, .frames = 1}, LAP_BY_CALL);
    for (uint32_t passes = 1; passes <= 3; passes++) {
        submit_passes(passes);
        submit_passes(1);
        wait_for_queue();
    }
    stop_watching();
    const read_back *got = finish_plainly();
    assert_int_equal(got->frames.count, 1);
    expect_frame(got, 0, 1, 3, LAP_BY_WAIT);
}

static gpulap_span made_up_pass;

/* A frame with one pass of 1 ms. */
static lap_message made_up(uint64_t number, lap_piece piece) {
    made_up_pass = (gpulap_span){.name = "work", .parent = -1, .submit = 1};
    made_up_pass.source = GPULAP_SOURCE_PASS_STAMPS;
    lap_place(&made_up_pass, (int64_t)number * FRAME_NS, MS);
    return (lap_message){.info = {LAP_UNKNOWN_DEVICE},
                         .frame = {.view = {.number = number,
                                            .gpu = lap_exactly(MS),
                                            .span_count = 1,
                                            .clock = LAP_NO_OFFSET},
                                   .spans = {&made_up_pass, 1, 1},
                                   .piece = piece}};
}

static void send_made_up(lap_collected_device *device, uint64_t number, lap_piece piece) {
    lap_message message = made_up(number, piece);
    lap_collect_message(device, &message);
    lap_flush_part(device);
}

static void send_state(lap_collected_device *device, lap_message_kind kind) {
    lap_collect_message(device, &(lap_message){.kind = kind, .info = {LAP_UNKNOWN_DEVICE}});
    lap_flush_part(device);
}

TEST(a_joined_frame_that_lacks_a_piece_has_no_time) {
    start_collector((lap_collector_hooks){0});
    lap_collected_device *device = add_device("");
    send_made_up(device, 0, LAP_PIECE);
    send_made_up(device, 2, LAP_LAST_PIECE);
    const read_back *got = finish_plainly();
    assert_int_equal(got->frames.count, 1);
    assert_untimed(&got->frames.items[0].view, GPULAP_REASON_INCOMPLETE);
}

TEST(joined_counts_stay_finite) {
    start_collector((lap_collector_hooks){0});
    lap_collected_device *device = add_device("");
    gpulap_counter counter = {"dispatches", DBL_MAX};
    for (uint64_t number = 0; number < 2; number++) {
        lap_message message = made_up(number, number ? LAP_LAST_PIECE : LAP_PIECE);
        message.frame.counters = (lap_counters){&counter, 1, 1};
        lap_collect_message(device, &message);
    }
    assert_true(finish_plainly()->frames.items[0].dispatches == DBL_MAX);
}

TEST(pieces_outlast_a_state_and_are_kept_when_the_device_is_cut_off) {
    start_collector((lap_collector_hooks){0});
    lap_collected_device *device = add_device("");
    send_made_up(device, 0, LAP_PIECE);
    send_state(device, LAP_MESSAGE_STATE);
    send_made_up(device, 1, LAP_PIECE);
    assert_false(device->is_part);
    const read_back *got = finish_plainly();
    assert_int_equal(got->frames.count, 2);
    assert_false(got->recording->parts.items[0].complete);
}

TEST(a_frame_after_a_settling_makes_the_part_incomplete_until_the_next) {
    start_collector((lap_collector_hooks){0});
    for (int settles_again = 0; settles_again < 2; settles_again++) {
        lap_collected_device *device = add_device("");
        send_made_up(device, 0, LAP_WHOLE);
        send_state(device, LAP_MESSAGE_SETTLED);
        send_made_up(device, 1, LAP_WHOLE);
        send_state(device, settles_again ? LAP_MESSAGE_SETTLED : LAP_MESSAGE_STATE);
    }
    const lap_part *parts = finish_plainly()->recording->parts.items;
    assert_true(!parts[0].complete && parts[1].complete);
}

TEST(devices_get_parts_in_the_order_of_their_first_frames) {
    start_collector((lap_collector_hooks){0});
    lap_collected_device *late = add_device("late"), *idle = add_device("idle"),
                         *early = add_device("early");
    send_state(idle, LAP_MESSAGE_SETTLED);
    for (uint64_t number = 0; number < 3; number++) {
        send_made_up(early, number, LAP_WHOLE);
        send_made_up(late, 10 + number, LAP_WHOLE);
    }
    send_state(late, LAP_MESSAGE_SETTLED);
    const read_back *got = finish_collector((lap_program_end){"signal", 9, false});
    const lap_part *parts = got->recording->parts.items;
    assert_int_equal(got->recording->parts.count, 2);
    assert_string_equal(parts[0].program, "early");
    assert_string_equal(parts[1].program, "late");
    assert_true(!parts[0].complete && parts[1].complete && got->recording->exit_signal == 9);
    assert_int_equal(got->frames.count, 6);
    for (size_t index = 0; index < 6; index++) {
        assert_int_equal(got->frames.items[index].part, index % 2);
        assert_int_equal(got->frames.items[index].view.number, index / 2 + 10 * (index % 2));
    }
}

TEST(a_device_without_a_pass_is_a_part_only_if_its_owner_asks) {
    for (int asks = 0; asks < 2; asks++) {
        start_collector((lap_collector_hooks){0});
        lap_collected_device *device = add_device("");
        assert_false(lap_begin_part(device));
        lap_message tail = made_up(0, LAP_WHOLE);
        tail.frame.ended_by = LAP_BY_EXIT;
        made_up_pass.kind = GPULAP_KIND_COPY;
        lap_collect_message(device, &tail);
        assert_true(!asks || lap_begin_part(device));
        assert_int_equal(finish_plainly()->recording != NULL, asks);
    }
}

TEST(a_missing_device_makes_every_part_incomplete) {
    start_collector((lap_collector_hooks){0});
    lap_collected_device *device = add_device("");
    send_made_up(device, 0, LAP_WHOLE);
    send_state(device, LAP_MESSAGE_SETTLED);
    const lap_recording *got = finish_collector((lap_program_end){"status", 7, true})->recording;
    assert_true(got->exit_status == 7 && !got->parts.items[0].complete);
}

TEST(a_device_past_the_last_part_is_left_out) {
    start_collector((lap_collector_hooks){0});
    collector.part_count = LAP_MAX_PARTS;
    lap_collected_device *device = add_device("");
    send_made_up(device, 0, LAP_WHOLE);
    assert_true(collector.too_many_parts && !device->is_part && !collector.failure);
    collector.part_count = 0;
    assert_null(finish_plainly()->recording);
}

TEST(frames_out_of_order_end_their_device_and_no_other) {
    start_collector((lap_collector_hooks){0});
    lap_collected_device *faulty = add_device(""), *other = add_device("");
    send_made_up(faulty, 5, LAP_WHOLE);
    send_made_up(faulty, 5, LAP_WHOLE);
    send_made_up(faulty, 6, LAP_WHOLE);
    send_state(faulty, LAP_MESSAGE_SETTLED);
    send_made_up(other, 0, LAP_WHOLE);
    assert_true(faulty->damaged && !other->damaged);
    const read_back *got = finish_plainly();
    assert_int_equal(got->frames.count, 2);
    assert_false(got->recording->parts.items[0].complete);
}

static uint64_t errors_so_far;

static void add_errors(lap_collected_device *device, gpulap_info *info) {
    (void)device;
    info->errors_watched = true;
    info->validation_errors = errors_so_far;
}

TEST(late_news_leaves_a_part_as_complete_as_it_was) {
    for (int settles = 0; settles < 2; settles++) {
        errors_so_far = 0;
        start_collector((lap_collector_hooks){.amend_info = add_errors});
        lap_collected_device *device = add_device("");
        send_made_up(device, 0, LAP_WHOLE);
        send_state(device, settles ? LAP_MESSAGE_SETTLED : LAP_MESSAGE_STATE);
        lap_close_collected_device(device);
        lap_update_part(device);
        assert_int_equal(device->events.output.used, 0);
        errors_so_far = 2;
        lap_update_part(device);
        const lap_part *part = finish_plainly()->recording->parts.items;
        assert_int_equal(part->info.validation_errors, 2);
        assert_int_equal(part->complete, settles);
    }
}

static int writes;

static int fail_to_write(void *user, const char *bytes, size_t length) {
    (void)user, (void)bytes, (void)length;
    return writes++ ? EIO : ENOSPC;
}

TEST(nothing_is_written_after_a_failure) {
    start_collector((lap_collector_hooks){.write = fail_to_write});
    send_made_up(add_device(""), 0, LAP_WHOLE);
    send_made_up(add_device(""), 0, LAP_WHOLE);
    finish_plainly();
    assert_true(collector.failure == ENOSPC && writes == 1);
}
