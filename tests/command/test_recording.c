/* Seeded properties of the writer and the reader together. */
#include "inspector/inspector.h"
#include "reader/reader.h"
#include "recording/events.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    FRAMES = 4,
    MOST_SPANS = 6
};

static const gpulap_allocator heap = {0};

typedef struct sample {
    lap_frame frames[FRAMES];
    gpulap_span spans[FRAMES][MOST_SPANS];
    gpulap_counter counters[FRAMES];
    size_t frame_ends[FRAMES]; /* Just past each frame's closing brace. */
    char *text;
    size_t length, frames_read;
} sample;

static uint64_t seed = 1;

static uint64_t below(uint64_t limit) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 16) % limit;
}

static const char *random_name(void) {
    static const char *const names[] = {"",      "blur",       "a \"b\" \\c\\", "\n\t\x01\x7F",
                                        "frame", "gpulap_end", "影 🐟",          "]},"};
    return names[below(LAP_COUNT(names))];
}

static gpulap_time random_time(gpulap_reason *reason) {
    int64_t ns = (int64_t)below(UINT64_C(1) << below(46)) + 1;
    *reason = below(3) ? GPULAP_MEASURED : (gpulap_reason)(1 + below(GPULAP_REASON_UNFINISHED));
    if (*reason != GPULAP_MEASURED)
        return LAP_NO_TIME;
    return below(2) ? lap_exactly(ns) : lap_between(ns, ns + (int64_t)below(1000));
}

static void invent_frame(sample *made, size_t number) {
    lap_frame *frame = &made->frames[number];
    frame->spans = (lap_spans){made->spans[number], below(MOST_SPANS + 1), MOST_SPANS};
    for (size_t index = 0; index < frame->spans.count; index++) {
        gpulap_span *span = &frame->spans.items[index];
        *span = (gpulap_span){.name = random_name(), .thread = 1};
        span->kind = (gpulap_kind)below(GPULAP_KIND_SUBMIT + 1);
        span->activity = (gpulap_activity)below(GPULAP_ACTIVITY_STALL + 1);
        span->parent = (int32_t)below(index + 1) - 1;
        span->gpu = random_time(&span->reason);
        span->gpu_begin_ns = (int64_t)below(1000000) - 1000;
        span->cpu_ns = (int64_t)below(4) - 1;
        if (lap_is_placed(span))
            span->source = (gpulap_source)(1 + below(GPULAP_SOURCE_FENCE));
    }
    made->counters[number].name = random_name();
    made->counters[number].value = ldexp(1.0 / 3, (int)below(200) - 100);
    frame->counters = (lap_counters){&made->counters[number], below(2), 1};
    frame->view = (gpulap_frame){.number = 2 * number,
                                 .sum_ns = 9,
                                 .busy_ns = 6,
                                 .span_ns = 8,
                                 .cpu_ns = 20,
                                 .clock = {-5, 3}};
    frame->view.span_count = frame->spans.count;
    frame->view.gpu = random_time(&frame->view.reason);
}

static void invent(sample *made) {
    static lap_events events;
    static lap_entry_set entries;
    const gpulap_info info = {
        .device = "d", .driver = "", .backend = "", .tick_ns = 83.333, .fence_floor = LAP_NO_TIME};
    events = (lap_events){.allocator = &heap, .entries = &entries};
    events.output.file = open_memstream(&made->text, &made->length);
    lap_put_header(&events, &info, NULL);
    for (size_t number = 0; number < FRAMES; number++) {
        invent_frame(made, number);
        lap_put_frame(&events, &made->frames[number], &info);
        made->frame_ends[number] = events.output.used - strlen(",\n");
    }
    lap_put_end(&events, &info, true);
    lap_output_flush(&events.output);
    fclose(events.output.file);
    lap_free(&heap, events.placements.items);
}

static void expect_next_frame(void *user, size_t part, const lap_frame *frame) {
    assert_int_equal(part, 0);
    sample *made = user;
    assert_in_range(made->frames_read, 0, FRAMES - 1);
    const lap_frame *written = &made->frames[made->frames_read++];
    assert_int_equal(frame->view.number, written->view.number);
    assert_int_equal(frame->view.reason, written->view.reason);
    assert_memory_equal(&frame->view.gpu, &written->view.gpu, sizeof(gpulap_time));
    assert_true(frame->view.sum_ns == 9 && frame->view.busy_ns == 6 && frame->view.span_ns == 8);
    assert_true(frame->view.clock.offset_ns == -5 && frame->view.clock.uncertainty_ns == 3);
    assert_int_equal(frame->view.span_count, written->spans.count);
    for (size_t index = 0; index < written->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index], *as = &written->spans.items[index];
        assert_string_equal(span->name, as->name);
        assert_true(span->kind == as->kind && span->parent == as->parent &&
                    span->activity == as->activity);
        assert_true(span->reason == as->reason && span->source == as->source);
        assert_memory_equal(&span->gpu, &as->gpu, sizeof(gpulap_time));
        assert_int_equal(span->cpu_ns, as->cpu_ns);
    }
    assert_int_equal(frame->view.counter_count, written->counters.count);
    if (written->counters.count) {
        assert_string_equal(frame->counters.items->name, written->counters.items->name);
        assert_true(frame->counters.items->value == written->counters.items->value);
    }
}

static lap_recording *read_text(char *text, size_t length, lap_frame_handler handle, void *user) {
    FILE *file = fmemopen(text, length, "r");
    gpulap_error error = {0};
    lap_recording *recording = lap_read_recording(file, handle, user, &error);
    fclose(file);
    assert_true(recording || (error.status != GPULAP_OK && *error.message));
    return recording;
}

static void what_is_written_is_read(void **state) {
    (void)state;
    for (int round = 0; round < 300; round++) {
        sample made = {0};
        invent(&made);
        lap_recording *recording = read_text(made.text, made.length, expect_next_frame, &made);
        assert_true(recording && recording->parts.items->complete &&
                    recording->parts.items->info.tick_ns == 83.333);
        assert_int_equal(made.frames_read, FRAMES);
        lap_recording_free(recording);
        free(made.text);
    }
}

static void a_cut_at_any_byte_keeps_the_whole_frames(void **state) {
    (void)state;
    sample made = {0};
    invent(&made);
    size_t header_end = (size_t)(strstr(made.text, "}}") + 2 - made.text), whole = 0;
    for (size_t length = header_end; length < made.length - 1; length++) {
        whole += whole < FRAMES && length == made.frame_ends[whole];
        made.frames_read = 0;
        lap_recording *recording = read_text(made.text, length, expect_next_frame, &made);
        assert_true(recording && !recording->parts.items->complete);
        assert_int_equal(made.frames_read, whole);
        lap_recording_free(recording);
    }
    assert_int_equal(whole, FRAMES);
    free(made.text);
}

static void inspect(void *inspector, size_t part, const lap_frame *frame) {
    (void)part;
    lap_inspector_add(inspector, frame);
}

static void damage_is_refused_or_gives_a_sound_summary(void **state) {
    (void)state;
    int refused = 0, rounds = 1500;
    for (int round = 0; round < rounds; round++) {
        static const char typed[] = "0199-.e\"{}[],: x";
        sample made = {0};
        invent(&made);
        made.text[below(made.length)] = typed[below(sizeof typed)];
        lap_inspector *inspector = lap_inspector_create(0, &heap);
        lap_recording *recording = read_text(made.text, made.length, inspect, inspector);
        refused += !recording;
        const gpulap_summary *summary =
            recording ? lap_inspector_summary(inspector, &recording->parts.items->info) : NULL;
        const gpulap_scope_summary *scope;
        for (size_t index = 0; (scope = gpulap_summary_scope(summary, index)); index++) {
            assert_true(scope->gpu.count <= scope->calls && scope->parent < (int32_t)index);
            assert_true(scope->gpu.count == 0 || scope->gpu.p50.high_ns > 0);
        }
        lap_inspector_destroy(inspector);
        lap_recording_free(recording);
        free(made.text);
    }
    assert_in_range(refused, 1, rounds - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read),
        cmocka_unit_test(a_cut_at_any_byte_keeps_the_whole_frames),
        cmocka_unit_test(damage_is_refused_or_gives_a_sound_summary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
