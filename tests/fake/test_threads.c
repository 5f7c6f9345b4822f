/* Every kind of call at once. Most telling under the thread sanitizer. */
#include "harness.h"

#include <pthread.h>
#include <sched.h>

enum {
    WORKERS = 4,
    ROUNDS = 200
};

static _Atomic size_t running, callbacks;

static void count_callback(void *user, gpulap_ticket ticket, gpulap_work work) {
    (void)user, (void)ticket;
    callbacks += work == GPULAP_WORK_DONE;
}

static void *work(void *length_ns) {
    int64_t ns = *(int64_t *)length_ns;
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    for (int round = 0; round < ROUNDS; round++) {
        gpulap_cpu_scope encoding = gpulap_begin_cpu(profiler, "encoding");
        void *encoder = fake_encoder(), *unwanted = fake_encoder();
        compute(unwanted, "unwanted", 1);
        compute(encoder, numbered("", ns), ns);
        lap_discard(profiler, unwanted);
        fake_release(unwanted);
        sched_yield();
        submit(encoder);
        gpulap_end_cpu(profiler, encoding);
        gpulap_count(profiler, "rounds", 1);
        gpulap_ticket ticket = gpulap_take_ticket(completion);
        gpulap_when_done(completion, ticket, count_callback, NULL);
        if (round % 16 == 0) {
            gpulap_wait(completion, ticket, INT64_MAX);
            gpulap_end_frame(profiler);
        }
    }
    running--;
    return NULL;
}

static void run_workers(void) {
    pthread_t threads[WORKERS];
    int64_t lengths[WORKERS];
    running = WORKERS;
    callbacks = 0;
    for (int index = 0; index < WORKERS; index++) {
        lengths[index] = (index + 1) * US;
        assert_int_equal(pthread_create(&threads[index], NULL, work, &lengths[index]), 0);
    }
    /* Bounded, so that no schedule can leave the results too far behind. */
    for (int turn = 0; turn < 500 && running > 0; turn++, sched_yield()) {
        turn % 4 ? gpulap_poll(profiler) : gpulap_end_frame(profiler);
        gpulap_live(profiler);
    }
    for (int index = 0; index < WORKERS; index++)
        pthread_join(threads[index], NULL);
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    gpulap_wait(completion, gpulap_take_ticket(completion), INT64_MAX);
    end_and_flush();
}

static void check_passes(const kept_frame *each, size_t *passes, size_t *timed) {
    for (const gpulap_span *at = each->spans; at < each->spans + each->view.span_count; at++) {
        if (at->kind != GPULAP_KIND_COMPUTE)
            continue;
        const gpulap_span *timer = at->parent < 0 ? at : &each->spans[at->parent];
        ++*passes;
        if (timer->gpu.high_ns == GPULAP_NO_TIME)
            continue;
        ++*timed;
        if (timer->source != GPULAP_SOURCE_FENCE)
            assert_string_equal(numbered("", timer->gpu.ns), at->name);
    }
}

TEST(threads_lose_nothing_and_mix_up_nothing) {
    const size_t total = (size_t)WORKERS * ROUNDS;
    for (int variant = 0; variant < 8; variant++, next_case()) {
        bool faulty = variant / 4;
        fake.resolves_too_soon = faulty;
        fake.backend.submit_checks_device = !faulty;
        fake.work_done = faulty ? WORK_DONE_FAILS : WORK_DONE_ANSWERS;
        start((gpulap_options){.detail = variant % 4, .window = 1024, .recording = "/dev/null"});
        run_workers();
        size_t passes = 0, timed = 0;
        for (size_t index = 0; index < seen.frames.count; index++)
            check_passes(&seen.frames.items[index], &passes, &timed);
        assert_int_equal(passes, total);
        assert_in_range(timed, faulty ? 1 : total, total);
        assert_int_equal(scope("encoding")->calls, total);
        assert_true(gpulap_summary_counter(live(), 0)->total == (double)total);
        assert_int_equal(callbacks, total);
    }
}
