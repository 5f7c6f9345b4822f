/* "Is my work done?", without a profiler. */
#include "harness.h"

#include "profiler/completion.h"

static gpulap_completion *completion;

typedef struct hearing {
    size_t count;
    gpulap_ticket tickets[4];
    gpulap_work work;
} hearing;

static hearing heard;

static void create(gpulap_notice notice) {
    heard = (hearing){0};
    completion = lap_completion_create(
        fake_open(), (gpulap_completion_options){notice, counted_allocator}, NULL);
    assert_non_null(completion);
}

/* Defines a test that runs once with each kind of notice, answered at once and at polls. */
#define TEST_EACH_NOTICE(name)                                                                     \
    static void check_##name(void);                                                                \
    TEST(name) {                                                                                   \
        for (int variant = 0; variant < 4; variant++, next_case()) {                               \
            fake.answers_at_once = variant / 2;                                                    \
            create(variant % 2);                                                                   \
            check_##name();                                                                        \
            gpulap_completion_destroy(completion);                                                 \
        }                                                                                          \
    }                                                                                              \
    static void check_##name(void)

static gpulap_ticket ticket_for(int64_t ns) {
    fake_submit_work(ns);
    return gpulap_take_ticket(completion);
}

static void hear(void *user, gpulap_ticket ticket, gpulap_work work) {
    (void)user;
    heard.tickets[heard.count++ % LAP_COUNT(heard.tickets)] = ticket;
    heard.work = work;
}

TEST_EACH_NOTICE(ticket_is_done_when_its_own_work_is) {
    gpulap_ticket first = ticket_for(MS), second = ticket_for(2 * MS);
    assert_int_equal(gpulap_test(completion, 0), GPULAP_WORK_DONE);
    assert_int_equal(gpulap_test(completion, second + 1), GPULAP_WORK_UNKNOWN);
    assert_int_equal(gpulap_test(completion, first), GPULAP_WORK_PENDING);
    assert_int_equal(gpulap_in_flight(completion), 2);
    fake_advance(MS);
    assert_int_equal(gpulap_test(completion, first), GPULAP_WORK_DONE);
    assert_int_equal(gpulap_test(completion, second), GPULAP_WORK_PENDING);
    assert_int_equal(gpulap_in_flight(completion), 1);
    fake_advance(2 * MS);
    assert_int_equal(gpulap_in_flight(completion), 0);
    assert_int_equal(fake.sleeps, 0);
}

TEST_EACH_NOTICE(queue_state_sees_work_without_a_ticket) {
    assert_int_equal(gpulap_queue_state(completion), GPULAP_WORK_DONE);
    fake_submit_work(MS);
    assert_int_equal(gpulap_queue_state(completion), GPULAP_WORK_PENDING);
    fake_advance(MS);
    assert_int_equal(gpulap_queue_state(completion), GPULAP_WORK_DONE);
}

TEST_EACH_NOTICE(wait_ends_with_the_work_or_the_limit) {
    int64_t began = fake_now();
    gpulap_ticket ticket = ticket_for(50 * MS);
    assert_int_equal(gpulap_wait(completion, ticket, INT64_MIN), GPULAP_WORK_PENDING);
    assert_int_equal(gpulap_wait(completion, ticket, 0), GPULAP_WORK_PENDING);
    assert_int_equal(gpulap_wait(completion, ticket, 10 * MS), GPULAP_WORK_PENDING);
    assert_in_range(fake_now() - began, 10 * MS, 10 * MS + 10 * US);
    assert_int_equal(gpulap_wait(completion, ticket, INT64_MAX), GPULAP_WORK_DONE);
    assert_in_range(fake_now() - began, 50 * MS, 52 * MS);
    assert_true(fake.sleeps > 0);
}

TEST_EACH_NOTICE(callbacks_run_once_in_ticket_order) {
    gpulap_ticket first = ticket_for(MS), second = ticket_for(MS);
    assert_int_equal(gpulap_when_done(completion, second, hear, NULL), GPULAP_OK);
    gpulap_when_done(completion, first, hear, NULL);
    gpulap_when_done(completion, 0, hear, NULL);
    assert_int_equal(gpulap_when_done(completion, second + 1, hear, NULL), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_when_done(completion, first, NULL, NULL), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(heard.count, 0);
    gpulap_wait(completion, second, INT64_MAX);
    gpulap_in_flight(completion);
    assert_int_equal(heard.count, 3);
    assert_memory_equal(heard.tickets, ((gpulap_ticket[]){0, first, second}), 3 * sizeof first);
    assert_int_equal(heard.work, GPULAP_WORK_DONE);
}

TEST_EACH_NOTICE(more_tickets_than_notices_are_late_but_never_early) {
    int64_t began = fake_now();
    fake_submit_work(10 * MS);
    for (int index = 0; index < 5000; index++)
        ticket_for(10 * US);
    for (gpulap_ticket ticket = 1; ticket <= 5000; ticket++) {
        assert_int_equal(gpulap_wait(completion, ticket, GPULAP_SECOND), GPULAP_WORK_DONE);
        assert_true(fake_now() - began >= 10 * MS + (int64_t)ticket * 10 * US);
    }
}

TEST_EACH_NOTICE(lost_device_is_never_reported_done) {
    gpulap_ticket before = ticket_for(MS);
    gpulap_wait(completion, before, INT64_MAX);
    gpulap_ticket during = ticket_for(MS);
    gpulap_when_done(completion, during, hear, NULL);
    fake.lost = true;
    fake_advance(2 * MS);
    gpulap_ticket after = gpulap_take_ticket(completion);
    assert_int_equal(gpulap_wait(completion, after, INT64_MAX), GPULAP_WORK_LOST);
    assert_int_equal(gpulap_test(completion, during), GPULAP_WORK_LOST);
    assert_int_equal(gpulap_test(completion, before), GPULAP_WORK_DONE);
    assert_int_equal(heard.work, GPULAP_WORK_LOST);
    assert_int_equal(gpulap_in_flight(completion), 0);
}

TEST_EACH_NOTICE(empty_queue_of_a_lost_device_is_lost) {
    fake.lost = true;
    assert_int_equal(gpulap_queue_state(completion), GPULAP_WORK_LOST);
}

TEST_EACH_NOTICE(destroy_runs_callbacks_without_waiting) {
    gpulap_when_done(completion, ticket_for(GPULAP_SECOND), hear, NULL);
    gpulap_completion_destroy(completion);
    completion = NULL;
    assert_int_equal(heard.count, 1);
    assert_int_equal(heard.work, GPULAP_WORK_UNKNOWN);
    assert_int_equal(fake.sleeps, 0);
}

static void ask_again(void *count, gpulap_ticket ticket, gpulap_work work) {
    (void)ticket, (void)work;
    ++*(size_t *)count;
    gpulap_when_done(completion, 0, ask_again, count);
}

TEST_EACH_NOTICE(callback_that_asks_again_starves_no_other) {
    static size_t count;
    count = 0;
    gpulap_ticket ticket = ticket_for(MS);
    gpulap_when_done(completion, 0, ask_again, &count);
    gpulap_when_done(completion, ticket, hear, NULL);
    gpulap_in_flight(completion);
    assert_int_equal(count, 1);
    fake_advance(MS);
    gpulap_in_flight(completion);
    assert_int_equal(heard.count, 1);
}

static void poll_again(void *deepest, gpulap_ticket ticket, gpulap_work work) {
    static size_t depth;
    depth++;
    *(size_t *)deepest = LAP_MAX(*(size_t *)deepest, depth);
    hear(NULL, ticket, work);
    gpulap_test(completion, ticket);
    depth--;
}

TEST_EACH_NOTICE(callbacks_that_poll_do_not_pile_up_on_the_stack) {
    size_t deepest = 0;
    for (int index = 0; index < 100; index++)
        gpulap_when_done(completion, 0, poll_again, &deepest);
    gpulap_in_flight(completion);
    assert_int_equal(heard.count, 100);
    assert_int_equal(deepest, 1);
}

TEST(readback_takes_over_whenever_work_done_stops_working) {
    for (int variant = 0; variant < 4; variant++, next_case()) {
        create(GPULAP_NOTICE_WORK_DONE);
        if (variant / 2)
            gpulap_wait(completion, ticket_for(MS), INT64_MAX);
        fake.work_done = variant % 2 ? WORK_DONE_FAILS : WORK_DONE_SILENT;
        gpulap_ticket first = ticket_for(2 * GPULAP_SECOND);
        assert_int_equal(gpulap_wait(completion, first, 1500 * MS), GPULAP_WORK_PENDING);
        gpulap_ticket second = ticket_for(MS);
        assert_int_equal(gpulap_wait(completion, second, GPULAP_SECOND), GPULAP_WORK_DONE);
        assert_int_equal(gpulap_completion_notice(completion), GPULAP_NOTICE_READBACK);
        gpulap_completion_destroy(completion);
    }
}

TEST(slow_work_is_no_fault_of_work_done) {
    for (int refused = 0; refused < 2; refused++, next_case()) {
        fake.refuses = refused ? 1U << LAP_MAP_BUFFER : 0;
        create(GPULAP_NOTICE_WORK_DONE);
        assert_int_equal(gpulap_wait(completion, ticket_for(5 * GPULAP_SECOND), INT64_MAX),
                         GPULAP_WORK_DONE);
        assert_int_equal(gpulap_completion_notice(completion), GPULAP_NOTICE_WORK_DONE);
        assert_in_range(fake.own_submits + fake.refused, 1, 5);
        gpulap_completion_destroy(completion);
    }
}

TEST(failed_readback_is_tried_again) {
    create(GPULAP_NOTICE_READBACK);
    fake.fails_maps = true;
    gpulap_ticket ticket = ticket_for(MS);
    assert_int_equal(gpulap_wait(completion, ticket, 5 * MS), GPULAP_WORK_PENDING);
    fake.fails_maps = false;
    assert_int_equal(gpulap_wait(completion, ticket, 5 * MS), GPULAP_WORK_DONE);
    gpulap_completion_destroy(completion);
}

static void wait_inside_submit(void) {
    fake.callback = NULL;
    heard.work = gpulap_wait(completion, gpulap_take_ticket(completion), GPULAP_SECOND);
}

TEST(device_callback_may_wait_while_a_readback_is_being_asked_for) {
    create(GPULAP_NOTICE_READBACK);
    fake_submit_work(MS);
    fake.callback = wait_inside_submit;
    gpulap_ticket interrupted = gpulap_take_ticket(completion);
    assert_int_equal(heard.work, GPULAP_WORK_DONE);
    assert_int_equal(gpulap_test(completion, interrupted), GPULAP_WORK_DONE);
    gpulap_completion_destroy(completion);
}

TEST(borrowed_completion_survives_destroy) {
    start((gpulap_options){0});
    completion = gpulap_profiler_completion(profiler);
    gpulap_completion_destroy(completion);
    assert_int_equal(gpulap_wait(completion, ticket_for(MS), INT64_MAX), GPULAP_WORK_DONE);
}

TEST(bad_arguments_are_refused) {
    gpulap_error error;
    assert_null(
        lap_completion_create(fake_open(), (gpulap_completion_options){.notice = 2}, &error));
    assert_int_equal(error.status, GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_take_ticket(NULL) + gpulap_in_flight(NULL), 0);
    assert_int_equal(gpulap_test(NULL, 1), GPULAP_WORK_UNKNOWN);
    assert_int_equal(gpulap_wait(NULL, 1, INT64_MAX), GPULAP_WORK_UNKNOWN);
    assert_int_equal(gpulap_queue_state(NULL), GPULAP_WORK_UNKNOWN);
    assert_int_equal(gpulap_when_done(NULL, 0, hear, NULL), GPULAP_ERROR_ARGUMENT);
}
