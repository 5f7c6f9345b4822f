#include "harness.h"

#include "objects.h"

#include <stdlib.h>

gpulap_profiler *profiler;
results seen;
counted_heap heap;

static void *reallocate(void *user, void *block, size_t size) {
    (void)user;
    if (size == 0) {
        heap.blocks--;
        free(block);
        return NULL;
    }
    size_t request = heap.requests++;
    if (request >= heap.refuse_from && request < heap.refuse_until)
        return NULL;
    heap.blocks += !block;
    heap.bytes += size;
    return must(realloc(block, size));
}

const gpulap_allocator counted_allocator = {reallocate, NULL};

static void count_message(void *user, const char *message) {
    (void)user;
    seen.messages += message[0] != '\0';
}

/* What the contract says of every frame, whatever the device did. */
static void check_frame(const kept_frame *frame) {
    const gpulap_frame *view = &frame->view;
    require(seen.frames.count == 1 || frame[-1].view.number < view->number, "frames out of order");
    require((view->reason == GPULAP_MEASURED) == (view->gpu.ns > 0) &&
                (view->gpu.ns > 0) == !isnan(view->max_fps),
            "a frame with both or neither of a time and a reason");
    for (size_t index = 0; index < view->span_count; index++) {
        const gpulap_span *each = &frame->spans[index];
        require(each->parent < (int32_t)index, "a span ahead of its parent");
        require(each->reason == GPULAP_MEASURED
                    ? each->gpu.ns > 0 && each->source != GPULAP_SOURCE_NONE &&
                          each->gpu.low_ns <= each->gpu.ns && each->gpu.ns <= each->gpu.high_ns
                    : each->gpu.ns == GPULAP_NO_TIME,
                "a span with both or neither of a time and a reason");
    }
}

static void keep_frame(void *user, const gpulap_frame *view) {
    (void)user;
    kept_frame *frame = PUSH(seen.frames);
    *frame = (kept_frame){*view, must(calloc(view->span_count + 1, sizeof *frame->spans)),
                          must(calloc(view->counter_count + 1, sizeof *frame->counters))};
    for (size_t index = 0; index < view->span_count; index++) {
        frame->spans[index] = *gpulap_frame_span(view, index);
        frame->spans[index].name = must(strdup(frame->spans[index].name));
    }
    for (size_t index = 0; index < view->counter_count; index++)
        frame->counters[index] = *gpulap_frame_counter(view, index);
    require(!gpulap_frame_span(view, view->span_count) &&
                !gpulap_frame_counter(view, view->counter_count),
            "a span or counter past the end");
    check_frame(frame);
    if (seen.on_frame)
        seen.on_frame(view);
}

void reset_program(void) {
    for (size_t index = 0; index < seen.frames.count; index++) {
        kept_frame *frame = &seen.frames.items[index];
        for (size_t at = 0; at < frame->view.span_count; at++)
            free((char *)frame->spans[at].name);
        free(frame->spans);
        free(frame->counters);
    }
    free(seen.frames.items);
    seen = (results){0};
    heap = (counted_heap){0};
}

gpulap_status try_start(gpulap_options options, gpulap_error *error) {
    options.on_frame = keep_frame;
    options.logger.write = count_message;
    options.allocator = counted_allocator;
    *error = (gpulap_error){0};
    profiler = lap_library_create(fake_open(), options, error);
    assert_int_equal(profiler != NULL, error->status == GPULAP_OK);
    return error->status;
}

void start(gpulap_options options) {
    assert_int_equal(try_start(options, &(gpulap_error){0}), GPULAP_OK);
}

gpulap_status stop(int64_t timeout_ns) {
    gpulap_status status = gpulap_destroy(profiler, timeout_ns);
    profiler = NULL;
    return status;
}

lap_label label(const char *text) {
    return (lap_label){text, SIZE_MAX};
}

void *begin_pass(void *encoder, gpulap_kind kind, const char *name, bool has_own_stamps) {
    lap_pass_stamps stamps = lap_begin_pass(profiler, encoder, kind, label(name), has_own_stamps);
    require(!has_own_stamps || !stamps.set, "a pass's own timestamp writes replaced");
    return fake_begin_pass(encoder, kind == GPULAP_KIND_RENDER ? LAP_RENDER_PASS : LAP_COMPUTE_PASS,
                           stamps.set, stamps.begin, stamps.end);
}

void end_pass(void *encoder) {
    fake_end_pass(encoder);
    lap_end_pass(profiler, encoder);
}

gpulap_status begin_scope(void *encoder, gpulap_kind kind, const char *name) {
    return lap_begin_scope(profiler, encoder, NULL, kind, label(name));
}

gpulap_status end_scope(void *encoder, gpulap_kind kind) {
    return lap_end_scope(profiler, encoder, NULL, kind);
}

void compute(void *encoder, const char *name, int64_t ns) {
    begin_pass(encoder, GPULAP_KIND_COMPUTE, name, false);
    fake_work(encoder, ns, NULL);
    end_pass(encoder);
}

void compute_with_ticks(void *encoder, const char *name, uint64_t begin, uint64_t end) {
    begin_pass(encoder, GPULAP_KIND_COMPUTE, name, false);
    fake_force_ticks(encoder, begin, end);
    end_pass(encoder);
}

void copy(void *encoder, const char *name, int64_t ns) {
    begin_scope(encoder, GPULAP_KIND_COPY, name);
    fake_work(encoder, ns, NULL);
    end_scope(encoder, GPULAP_KIND_COPY);
}

void *finish(void *encoder, const char *name) {
    void *commands = lap_finish(profiler, encoder, NULL, label(name));
    fake_release(encoder);
    return commands;
}

void submit_commands(size_t count, void *const *commands) {
    lap_submit(profiler, &fake, count, commands, NULL);
    for (size_t index = 0; index < count; index++)
        fake_release(commands[index]);
}

void submit(void *encoder) {
    submit_commands(1, (void *[]){finish(encoder, NULL)});
}

void run_pass(const char *name, int64_t ns) {
    void *encoder = fake_encoder();
    compute(encoder, name, ns);
    submit(encoder);
}

void end_frame(void) {
    fake_advance(FRAME_NS);
    gpulap_end_frame(profiler);
}

void run_frames(size_t count, int64_t ns) {
    while (count-- > 0) {
        run_pass("work", ns);
        end_frame();
    }
}

void flush(void) {
    assert_int_equal(gpulap_flush(profiler, 10 * GPULAP_SECOND), GPULAP_OK);
}

void end_and_flush(void) {
    end_frame();
    flush();
}

void poll_for(int64_t ns, int64_t interval_ns) {
    for (int64_t until = fake_now() + ns; fake_now() < until; gpulap_poll(profiler))
        fake_advance(interval_ns);
}

static _Noreturn void missing(const char *what) {
    fail_msg("there is no %s", what);
    abort();
}

const kept_frame *kept(uint64_t number) {
    for (size_t index = 0; index < seen.frames.count; index++)
        if (seen.frames.items[index].view.number == number)
            return &seen.frames.items[index];
    missing(numbered("frame ", number));
}

const gpulap_frame *frame(uint64_t number) {
    return &kept(number)->view;
}

const gpulap_span *span(uint64_t frame_number, const char *name) {
    const kept_frame *frame = kept(frame_number);
    for (size_t index = 0; index < frame->view.span_count; index++)
        if (strcmp(frame->spans[index].name, name) == 0)
            return &frame->spans[index];
    missing(name);
}

const gpulap_summary *live(void) {
    const gpulap_summary *summary = gpulap_live(profiler);
    if (!summary)
        missing("summary");
    return summary;
}

const gpulap_scope_summary *scope(const char *name) {
    const gpulap_scope_summary *found = gpulap_summary_find(live(), name);
    if (!found)
        missing(name);
    return found;
}

const char *numbered(const char *prefix, size_t number) {
    static _Thread_local char text[64];
    snprintf(text, sizeof text, "%s%zu", prefix, number);
    return text;
}
