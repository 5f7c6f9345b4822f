/* Messages come out of the decoder as they went into the encoder, or not at all. */
#include "collecting.h"
#include "random_program.h"

#include "frames/delivery.h"
#include "inspector/inspector.h"
#include "objects.h"
#include "recording/format.h"

#include <stdlib.h>

enum {
    SEEDS = 60,
    STEPS = 300
};

static lap_decoder decoder;
static unsigned char bytes[1 << 16];

static void start_decoder(void) {
    start_collector((lap_collector_hooks){0});
    decoder = lap_decoder_for(&collector);
}

static void stop_decoder(void) {
    lap_decoder_free(&decoder);
    finish_collector((lap_program_end){0});
}

static void expect_same_items(const lap_frame *got, const lap_frame *sent) {
    assert_int_equal(got->view.span_count, sent->spans.count);
    assert_int_equal(got->view.counter_count, sent->counters.count);
    const size_t after_name = offsetof(gpulap_span, kind);
    for (size_t index = 0; index < sent->spans.count; index++) {
        const gpulap_span *span = &got->spans.items[index], *as = &sent->spans.items[index];
        assert_string_equal(span->name, as->name);
        assert_memory_equal(&span->kind, &as->kind, offsetof(gpulap_span, queue) - after_name);
    }
    for (size_t index = 0; index < sent->counters.count; index++) {
        assert_string_equal(got->counters.items[index].name, sent->counters.items[index].name);
        assert_true(got->counters.items[index].value == sent->counters.items[index].value);
    }
}

/* It starts near the buffer's end, so that the wrap falls anywhere in it. */
static void round_trip(void *frames, const lap_frame *frame, const gpulap_info *info) {
    lap_message sent = {
        .omits_names = *(size_t *)frames && below(2), .info = *info, .frame = *frame};
    lap_byte_range range = {bytes, sizeof bytes, sizeof bytes - 1 - below(1500), sizeof bytes};
    size_t length = lap_encode_message(&sent, range);
    assert_true(length > 0 && lap_decode_message(&decoder, &range));
    assert_int_equal(range.length, sizeof bytes - length);
    const lap_message *got = &decoder.message;
    assert_string_equal(got->info.device, info->device);
    assert_string_equal(got->info.backend, info->backend);
    assert_null(got->info.first_error);
    assert_true(got->info.detail == info->detail && got->info.clock_jumps == info->clock_jumps);
    assert_memory_equal(&got->frame.view, &frame->view, offsetof(gpulap_frame, reference));
    assert_int_equal(got->frame.runs.count, 0);
    expect_same_items(&got->frame, frame);
    ++*(size_t *)frames;
}

TEST(every_frame_that_the_profiler_makes_goes_through_unchanged) {
    for (uint64_t seed = 0; seed < SEEDS; seed++, next_case()) {
        size_t frames = 0;
        start_decoder();
        start(choose_device_and_options(seed));
        lap_frames_add_sink(&profiler->frames, (lap_sink){.add = round_trip, .user = &frames});
        const gpulap_plan *plan = make_plan("g", "AK", 2);
        for (int step = 0; step < STEPS; step++)
            take_step(plan);
        lap_plan_release(plan);
        stop(GPULAP_SECOND);
        stop_decoder();
        assert_true(frames > 0);
    }
}

static gpulap_span sample_spans[LAP_MAX_SPAN_DEPTH + 1];
static gpulap_counter sample_counter;

/* A group around a pass, and a counter. */
static lap_message sample(void) {
    gpulap_span pass = {.name = "pass", .submit = 1, .source = GPULAP_SOURCE_PASS_STAMPS};
    lap_place(&pass, 100, MS);
    sample_spans[0] = sample_spans[1] = pass;
    sample_spans[0].kind = GPULAP_KIND_GROUP;
    sample_spans[0].parent = -1;
    sample_counter = (gpulap_counter){"count", 3};
    lap_message message = {.info = {LAP_UNKNOWN_DEVICE},
                           .frame = {.view = {.gpu = lap_exactly(MS), .clock = LAP_NO_OFFSET},
                                     .spans = {sample_spans, 2, LAP_COUNT(sample_spans)},
                                     .counters = {&sample_counter, 1, 1}}};
    message.info.device = "d";
    return message;
}

static size_t encode(const lap_message *message) {
    return lap_encode_message(message, lap_whole_buffer(bytes, sizeof bytes));
}

/* From a block of just that length, so that a sanitizer sees any reading past it. */
static bool decode(size_t length) {
    void *copy = memcpy(must(malloc(length + !length)), bytes, length);
    lap_byte_range range = lap_whole_buffer(copy, length);
    bool decoded = lap_decode_message(&decoder, &range);
    free(copy);
    return decoded;
}

TEST(a_message_that_does_not_fit_is_not_written_past_its_range) {
    lap_message message = sample();
    size_t length = encode(&message);
    for (size_t room = 0; room <= length; room++) {
        memset(bytes, 0xAA, length + 2);
        assert_int_equal(
            lap_encode_message(&message, (lap_byte_range){bytes, sizeof bytes, 1, room}),
            room == length ? length : 0);
        assert_true(bytes[0] == 0xAA && bytes[1 + room] == 0xAA);
    }
}

TEST(a_message_that_is_cut_at_any_byte_is_refused) {
    start_decoder();
    lap_message message = sample();
    uint32_t length = (uint32_t)encode(&message);
    for (uint32_t cut = 0; cut < length; cut++)
        assert_false(decode(cut));
    /* So is one whose length says that it is shorter, or longer. */
    for (uint32_t stated = 0; stated < length + 50; stated++) {
        memcpy(bytes, &stated, sizeof stated);
        assert_int_equal(decode(length + 50), stated == length);
    }
    stop_decoder();
}

#define EXPECT_REFUSED(change)                                                                     \
    do {                                                                                           \
        lap_message message = sample();                                                            \
        assert_true(decode(encode(&message)));                                                     \
        change;                                                                                    \
        assert_false(decode(encode(&message)));                                                    \
    } while (0)

TEST(values_that_no_profiler_makes_are_refused) {
    start_decoder();
    EXPECT_REFUSED(message.kind = (lap_message_kind)3);
    EXPECT_REFUSED(memset(&message.info.software, 2, 1));
    EXPECT_REFUSED(message.info.detail = (gpulap_detail)99);
    EXPECT_REFUSED(message.info.tick_ns = INFINITY);
    EXPECT_REFUSED(message.info.frames_skipped = UINT64_MAX);
    EXPECT_REFUSED(message.frame.piece = (lap_piece)3);
    EXPECT_REFUSED(message.frame.ended_by = LAP_BOUNDARY_COUNT);
    EXPECT_REFUSED(message.frame.view.gpu = LAP_NO_TIME);
    EXPECT_REFUSED(message.frame.view.cpu_ns = -2);
    EXPECT_REFUSED(sample_spans[1].parent = 1);
    EXPECT_REFUSED(sample_spans[1].parent = -2);
    EXPECT_REFUSED(sample_spans[1].kind = GPULAP_KIND_UNKNOWN);
    EXPECT_REFUSED(sample_spans[1].reason = GPULAP_REASON_STALE);
    EXPECT_REFUSED(sample_spans[1].gpu.low_ns = 2 * MS);
    EXPECT_REFUSED(sample_spans[1].gpu_begin_ns = INT64_MAX);
    EXPECT_REFUSED((message.frame.piece = LAP_PIECE, sample_spans[1].submit = 0));
    EXPECT_REFUSED(sample_counter.value = NAN);
    stop_decoder();
}

TEST(spans_nest_only_as_deep_as_the_reader_allows) {
    start_decoder();
    lap_message message = sample();
    for (int32_t index = 1; index <= LAP_MAX_SPAN_DEPTH; index++) {
        sample_spans[index] = sample_spans[0];
        sample_spans[index].parent = index - 1;
    }
    message.frame.spans.count = LAP_MAX_SPAN_DEPTH;
    assert_true(decode(encode(&message)));
    message.frame.spans.count++;
    assert_false(decode(encode(&message)));
    stop_decoder();
}

TEST(a_count_that_the_bytes_cannot_hold_takes_no_memory) {
    start_decoder();
    lap_message message = sample();
    size_t length = encode(&message), count = LAP_MAX_FRAME_SPANS;
    memcpy(bytes + sizeof(uint32_t) + offsetof(lap_message, frame.spans.count), &count,
           sizeof count);
    assert_false(decode(length));
    assert_int_equal(decoder.message.frame.spans.capacity, 0);
    stop_decoder();
}

TEST(names_can_be_omitted_only_once_they_are_known) {
    start_decoder();
    lap_message message = sample();
    message.info.first_error = "bad \xFF";
    message.omits_names = true;
    assert_false(decode(encode(&message)));
    for (int omits = 0; omits < 2; omits++) {
        message.omits_names = omits;
        assert_true(decode(encode(&message)));
        assert_string_equal(decoder.message.info.device, "d");
        assert_string_equal(decoder.message.info.first_error, "bad \xEF\xBF\xBD");
    }
    stop_decoder();
}

static void inspect(lap_collected_device *device, const lap_frame *frame) {
    lap_inspector_add(device->user, frame);
}

/* Two pieces and two whole frames, each with one byte changed. Returns how many were refused. */
static size_t collect_damaged_device(void) {
    static const unsigned char likely[] = {0, 1, 2, 3, 0x7F, 0x80, 0xFF};
    static const lap_piece pieces[] = {LAP_PIECE, LAP_LAST_PIECE, LAP_WHOLE, LAP_WHOLE};
    lap_collected_device *device = add_device("");
    device->user = lap_inspector_create(0, &counted_allocator);
    size_t refused = 0;
    for (size_t number = 0; number < LAP_COUNT(pieces); number++) {
        lap_message message = sample();
        message.frame.view.number = number;
        message.frame.piece = pieces[number];
        size_t length = encode(&message);
        bytes[below(length)] = likely[below(sizeof likely)];
        if (decode(length))
            lap_collect_message(device, &decoder.message);
        else
            refused++;
    }
    lap_close_collected_device(device);
    lap_flush_part(device);
    assert_true(!device->is_part || lap_inspector_summary(device->user, &device->info));
    lap_inspector_destroy(device->user);
    return refused;
}

TEST(damage_is_refused_or_gives_a_recording_that_can_be_read) {
    choose_device_and_options(1);
    size_t refused = 0, rounds = 20, devices = 50;
    for (size_t round = 0; round < rounds; round++) {
        start_collector((lap_collector_hooks){.add_frame = inspect});
        decoder = lap_decoder_for(&collector);
        for (size_t device = 0; device < devices; device++)
            refused += collect_damaged_device();
        stop_decoder();
    }
    assert_in_range(refused, 1, 4 * rounds * devices - 1);
}
