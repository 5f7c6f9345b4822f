/* Each backend call that can fail does so, in turn. */
#include "harness.h"
#include "profiler/dispatches.h"

enum {
    FRAMES = 8,
    RECOVERY_FRAMES = 4
};

static lap_backend_operations real, faulty;
static long calls_left;
static bool failure_loses_device;

static bool fails(void) {
    return calls_left-- == 0;
}

static void *create(lap_backend *backend, lap_object type, uint32_t size) {
    if (!fails())
        return real.create(backend, type, size);
    fake.lost |= failure_loses_device;
    return NULL;
}

static void map(lap_backend *backend, void *buffer, uint32_t bytes, lap_signal *signal) {
    fake.fails_maps = fails();
    real.map(backend, buffer, bytes, signal);
}

static const void *mapped(lap_backend *backend, void *buffer, uint32_t bytes) {
    return fails() ? NULL : real.mapped(backend, buffer, bytes);
}

static void work_done(lap_backend *backend, lap_signal *signal) {
    fake.work_done = fails() ? WORK_DONE_FAILS : WORK_DONE_ANSWERS;
    real.work_done(backend, signal);
}

/* These three fail without a word, as a command does in an encoder that has become invalid. */
static void stamp(lap_backend *backend, lap_object type, void *target, void *set, uint32_t slot) {
    fake.skips_stamps = fails();
    real.stamp(backend, type, target, set, slot);
}

static void resolve(lap_backend *backend, void *encoder, void *set, uint32_t first, uint32_t count,
                    void *buffer, uint32_t offset) {
    if (!fails())
        real.resolve(backend, encoder, set, first, count, buffer, offset);
}

static void copy_buffer(lap_backend *backend, void *encoder, void *from, void *to, uint32_t bytes) {
    if (!fails())
        real.copy(backend, encoder, from, to, bytes);
}

static void install_faults(long call) {
    faulty = real = *fake.backend.call;
    faulty.create = create;
    faulty.map = map;
    faulty.mapped = mapped;
    faulty.work_done = work_done;
    faulty.stamp = stamp;
    faulty.resolve = resolve;
    faulty.copy = copy_buffer;
    fake.backend.call = &faulty;
    calls_left = call;
}

/* Each frame's work has a length of its own, so that no stale time can pass for the true one. */
static int64_t work_ns(uint64_t number) {
    return MS + (int64_t)number * 100 * US;
}

static void run_frame(uint64_t number) {
    void *encoder = fake_encoder();
    void *pass = begin_pass(encoder, GPULAP_KIND_COMPUTE, "pass", false);
    bool timed = lap_choose_method(profiler, encoder) != LAP_PASS_ONLY;
    if (timed)
        lap_begin_work(profiler, encoder, pass, (lap_dispatch){0});
    fake_work(encoder, work_ns(number), NULL);
    if (timed)
        lap_end_work(profiler, encoder, pass);
    end_pass(encoder);
    copy(encoder, "copy", work_ns(number));
    submit(encoder);
    fake.skips_stamps = false;
    end_frame();
}

static void check_that_times_are_true(void) {
    for (size_t index = 0; index < seen.frames.count; index++) {
        const kept_frame *each = &seen.frames.items[index];
        int64_t ns = work_ns(each->view.number);
        if (each->view.reason == GPULAP_MEASURED)
            assert_bounds(each->view.gpu, 2 * ns);
        for (const gpulap_span *at = each->spans; at < each->spans + each->view.span_count; at++)
            if (at->reason == GPULAP_MEASURED)
                assert_bounds(at->gpu, at->kind >= GPULAP_KIND_ENCODER ? 2 * ns : ns);
    }
}

/* Returns whether the run came as far as that call. */
static bool run_with_failure(gpulap_detail detail, bool late, long call) {
    fake.resolves_too_soon = late;
    install_faults(call);
    gpulap_error error;
    if (try_start((gpulap_options){.detail = detail}, &error) != GPULAP_OK) {
        assert_true(calls_left < 0);
        return true;
    }
    uint64_t number = 0;
    while (number < FRAMES)
        run_frame(number++);
    bool failed = calls_left < 0;
    calls_left = -1;
    while (number < FRAMES + RECOVERY_FRAMES)
        run_frame(number++);
    assert_int_equal(stop(INT64_MAX), fake.lost ? GPULAP_ERROR_DEVICE_LOST : GPULAP_OK);
    assert_int_equal(seen.frames.count, number);
    check_that_times_are_true();
    assert_reason(frame(number - 1)->reason,
                  fake.lost ? GPULAP_REASON_DEVICE_LOST : GPULAP_MEASURED);
    return failed;
}

TEST(no_failure_gives_a_crash_hang_leak_or_false_time) {
    for (gpulap_detail detail = 0; gpulap_detail_name(detail); detail++) {
        for (int variant = 0; variant < 4; variant++) {
            failure_loses_device = variant / 2;
            long call = 0;
            for (; run_with_failure(detail, variant % 2, call); next_case())
                call++;
            assert_true(call >= FRAMES);
            next_case();
        }
    }
}
