/* Both ends of a channel, in one process. */
#include "collecting.h"

#include "channel/channel.h"
#include "channel/receiver.h"
#include "objects.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[32];
static lap_sink sink;
static lap_faults *faults;
static lap_receiver receiver;
static lap_collected_device *device;

static void add_faults(lap_collected_device *of, gpulap_info *info) {
    (void)of;
    lap_receive_faults(&receiver, info, false);
}

/* The path of the only such file, which the caller frees. */
static char *find_file(const char *prefix) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "%s/%s*", folder, prefix);
    glob_t found;
    assert_true(glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc == 1);
    char *path = must(strdup(found.gl_pathv[0]));
    globfree(&found);
    return path;
}

static void open_channel(void) {
    strcpy(folder, "channel-test-XXXXXX");
    assert_non_null(mkdtemp(folder));
    assert_non_null(faults = lap_faults_open(folder));
    assert_true(lap_channel_open(folder, "program", faults, &sink));
    start_collector((lap_collector_hooks){.amend_info = add_faults});
    char *ring_path = find_file(LAP_CHANNEL_PREFIX), *faults_path = find_file(LAP_FAULTS_PREFIX);
    assert_true(lap_receiver_open(&receiver, ring_path, &collector));
    device = add_device(receiver.ring->program);
    assert_true(unlink(ring_path) == 0 && unlink(faults_path) == 0 && rmdir(folder) == 0);
    free(ring_path);
    free(faults_path);
}

/* The sink must have had its last settling. */
static const read_back *close_channel(void) {
    assert_true(lap_sender_has_gone(&receiver));
    lap_receive(&receiver, device);
    lap_receiver_close(&receiver);
    const read_back *got = finish_collector((lap_program_end){0});
    lap_close_faults(&receiver);
    return got;
}

static const gpulap_info *made_up_info(void) {
    static gpulap_info info;
    info = (gpulap_info){LAP_UNKNOWN_DEVICE};
    info.device = "made up";
    return &info;
}

/* With so many CPU scopes and counters. */
static void send_frame(uint64_t number, size_t spans, size_t counters) {
    lap_frame frame = {
        .view = {.number = number, .span_count = spans, .counter_count = counters},
        .spans = {must(calloc(spans + 1, sizeof(gpulap_span))), spans, spans},
        .counters = {must(calloc(counters + 1, sizeof(gpulap_counter))), counters, counters}};
    lap_leave_frame_untimed(&frame.view, GPULAP_REASON_NO_WORK);
    for (size_t index = 0; index < spans; index++) {
        gpulap_span *span = &frame.spans.items[index];
        *span = (gpulap_span){.name = "scope", .kind = GPULAP_KIND_CPU, .parent = -1};
        lap_leave_untimed(span, GPULAP_REASON_CPU_ONLY);
    }
    for (size_t index = 0; index < counters; index++)
        frame.counters.items[index].name = "counter";
    sink.add(sink.user, &frame, made_up_info());
    free(frame.spans.items);
    free(frame.counters.items);
}

static void settle_for_good(void) {
    sink.settle(sink.user, made_up_info(), true);
}

TEST(a_programs_frames_and_errors_reach_the_recording) {
    open_channel();
    watch(sink, WITHOUT_PROBES, (lap_window){0}, LAP_BY_WAIT);
    for (int frames = 0; frames < 5; frames++) {
        submit_passes(2);
        wait_for_queue();
        lap_receive(&receiver, device);
    }
    assert_true(lap_channel_is_heard(sink) && !lap_sender_has_gone(&receiver));
    lap_add_error(faults, false, "Validation Error\nCaused by:\n  In a pass\n  too\n  large");
    lap_add_error(faults, true, "later");
    stop_watching();
    const read_back *got = close_channel();
    assert_int_equal(got->frames.count, 5);
    assert_int_equal(got->frames.items[4].view.sum_ns, 2 * MS);
    const lap_part *part = got->recording->parts.items;
    assert_string_equal(part->program, "program");
    assert_string_equal(part->info.device, fake.backend.device);
    assert_true(part->complete && part->info.validation_errors == 1 &&
                part->info.memory_errors == 1);
    assert_string_equal(part->info.first_error, "too large (in a pass)");
}

TEST(a_full_ring_skips_whole_frames_counts_them_and_can_still_settle) {
    enum {
        SENT = LAP_RING_BYTES / sizeof(lap_message)
    };
    open_channel();
    for (uint64_t number = 0; number < SENT; number++)
        send_frame(number, 0, 0);
    settle_for_good();
    const read_back *got = close_channel();
    const lap_part *part = got->recording->parts.items;
    assert_true(part->complete && part->info.frames_skipped > 0);
    assert_int_equal(got->frames.count + part->info.frames_skipped, SENT);
    assert_int_equal(got->frames.items[got->frames.count - 1].view.number, got->frames.count - 1);
}

TEST(large_frames_are_cut_to_the_limits_and_wrap_around_the_ring) {
    open_channel();
    send_frame(0, LAP_MAX_SENT_SPANS + 3, LAP_MAX_SENT_COUNTERS + 2);
    /* Two of them do not fit, until the first is read. */
    send_frame(1, LAP_MAX_SENT_SPANS, 0);
    lap_receive(&receiver, device);
    send_frame(2, LAP_MAX_SENT_SPANS, 0);
    assert_true(receiver.ring->written > LAP_RING_BYTES);
    settle_for_good();
    const read_back *got = close_channel();
    assert_int_equal(got->frames.count, 2);
    assert_int_equal(got->frames.items[0].view.span_count, LAP_MAX_SENT_SPANS);
    assert_int_equal(got->frames.items[0].view.counter_count, LAP_MAX_SENT_COUNTERS);
    assert_int_equal(got->frames.items[1].view.number, 2);
    const gpulap_info *info = &got->recording->parts.items->info;
    assert_true(info->spans_skipped == 5 && info->frames_skipped == 1);
}

TEST(a_ring_that_was_written_over_keeps_its_earlier_frames_and_goes_unheard) {
    enum {
        A_MESSAGE,
        COUNT_TOO_HIGH,
        COUNT_TOO_LOW,
        COUNT_IN_A_MESSAGE,
        WAYS
    };
    for (int way = 0; way < WAYS; way++) {
        open_channel();
        lap_ring *ring = receiver.ring;
        send_frame(0, 1, 1);
        lap_receive(&receiver, device);
        send_frame(1, 1, 1);
        if (way == A_MESSAGE)
            memset(ring->bytes + ring->read + sizeof(uint32_t), 0xFF, sizeof(lap_message));
        else
            ring->written = way == COUNT_TOO_HIGH  ? ring->read + LAP_RING_BYTES + 1
                            : way == COUNT_TOO_LOW ? 0
                                                   : ring->written - 1;
        lap_receive(&receiver, device);
        assert_true(receiver.damaged && !lap_channel_is_heard(sink));
        settle_for_good();
        const read_back *got = close_channel();
        assert_true(got->frames.count == 1 && !got->recording->parts.items->complete);
    }
}

TEST(a_read_count_that_was_written_over_repeats_no_frame) {
    open_channel();
    for (uint64_t number = 0; number < 3; number++) {
        send_frame(number, 1, 1);
        lap_receive(&receiver, device);
        receiver.ring->read = 0;
    }
    settle_for_good();
    const read_back *got = close_channel();
    assert_true(got->frames.count == 3 && got->recording->parts.items->complete);
}

TEST(the_sender_learns_that_the_command_has_gone) {
    open_channel();
    lap_receiver_close(&receiver);
    assert_false(lap_channel_is_heard(sink));
    settle_for_good();
    assert_null(finish_collector((lap_program_end){0})->recording);
    lap_close_faults(&receiver);
}

TEST(code_that_does_not_fit_the_ring_follows_its_frame) {
    enum {
        SHADERS = 5,
        CODE_BYTES = LAP_RING_BYTES / 4
    };
    open_channel();
    watch(sink, WITHOUT_PROBES, (lap_window){0}, LAP_BY_WAIT);
    char *code = must(calloc(CODE_BYTES + 1, 1));
    const lap_entry *shaders[SHADERS];
    for (uint64_t id = 0; id < SHADERS; id++)
        shaders[id] =
            lap_catalog_add(&profiler->frames.catalog,
                            &(lap_entry){.id = id, .code = memset(code, 'x', CODE_BYTES)});
    free(code);
    lap_entry setup = {.kind = LAP_ENTRY_SETUP, .part_count = SHADERS, .parts = shaders};
    void *encoder = fake_encoder();
    begin_pass(encoder, GPULAP_KIND_COMPUTE, "first", false);
    lap_describe_pass(profiler, encoder,
                      &(lap_workload){.setup = lap_catalog_add(&profiler->frames.catalog, &setup)});
    end_pass(encoder);
    submit(encoder);
    for (int frames = 0; frames < 5; frames++) {
        submit_passes(1);
        wait_for_queue();
        lap_receive(&receiver, device);
    }
    stop_watching();
    const read_back *got = close_channel();
    assert_int_equal(got->frames.count, 5);
    for (size_t index = 0; index < SHADERS; index++)
        assert_int_equal(strlen(got->frames.items[0].work.setup->parts[index]->code), CODE_BYTES);
    assert_true(got->entry_events > SHADERS + 1);
}
