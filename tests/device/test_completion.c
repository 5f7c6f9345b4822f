/* "Is my work done?", without a profiler, by each kind of notice. */
#include "work.h"

static gpulap_notice notice;

typedef struct answer {
    unsigned calls;
    gpulap_work work;
} answer;

static void note_answer(void *user, gpulap_ticket ticket, gpulap_work work) {
    (void)ticket;
    answer *heard = user;
    *heard = (answer){heard->calls + 1, work};
}

static gpulap_completion *create(const test_rig *rig) {
    gpulap_completion *completion = gpulap_completion_create(
        rig->gpu.device, &(gpulap_completion_options){.notice = notice}, NULL);
    assert_non_null(completion);
    return completion;
}

static gpulap_ticket submit_long_work(test_rig *rig, gpulap_completion *completion) {
    WGPUCommandEncoder encoder = new_encoder(rig);
    compute_pass(rig, encoder, "long", 0, 256);
    submit(rig, encoder);
    return gpulap_take_ticket(completion);
}

static void a_ticket_is_done_only_once_the_queue_is(void **state) {
    test_rig *rig = rig_open(state, NO_STAMPS);
    gpulap_completion *completion = create(rig);
    for (int round = 0; round < 3; round++) {
        gpulap_ticket ticket = submit_long_work(rig, completion);
        answer heard = {0};
        assert_int_equal(gpulap_when_done(completion, ticket, note_answer, &heard), GPULAP_OK);
        assert_int_equal(gpulap_wait(completion, ticket, PATIENCE), GPULAP_WORK_DONE);
        assert_true(rig_poll(rig, false));
        assert_int_equal(gpulap_queue_state(completion), GPULAP_WORK_DONE);
        assert_int_equal(gpulap_in_flight(completion), 0);
        assert_int_equal(heard.calls, 1);
        assert_int_equal(heard.work, GPULAP_WORK_DONE);
        assert_int_equal(gpulap_test(completion, ticket + 1), GPULAP_WORK_UNKNOWN);
        assert_int_equal(gpulap_wait(completion, ticket + 1, PATIENCE), GPULAP_WORK_UNKNOWN);
    }
    assert_int_equal(gpulap_completion_notice(completion), notice);
    gpulap_completion_destroy(completion);
}

/* Work may finish before it is asked about, however long, so there are several tries. Whatever is
 * asked before the queue is seen busy must have found it busy too. */
static void every_query_sees_a_busy_queue(void **state) {
    test_rig *rig = rig_open(state, NO_STAMPS);
    gpulap_completion *completion = create(rig);
    bool seen_busy = false;
    for (int tries = 0; tries < 100 && !seen_busy; tries++) {
        gpulap_ticket ticket = submit_long_work(rig, completion);
        gpulap_work queue = gpulap_queue_state(completion),
                    tested = gpulap_test(completion, ticket),
                    waited = gpulap_wait(completion, ticket, 0);
        uint64_t in_flight = gpulap_in_flight(completion);
        seen_busy = !rig_poll(rig, false) && gpulap_test(completion, ticket) == GPULAP_WORK_PENDING;
        if (seen_busy) {
            assert_int_equal(queue, GPULAP_WORK_PENDING);
            assert_int_equal(tested, GPULAP_WORK_PENDING);
            assert_int_equal(waited, GPULAP_WORK_PENDING);
            assert_int_equal(in_flight, 1);
        }
        assert_int_equal(gpulap_wait(completion, ticket, PATIENCE), GPULAP_WORK_DONE);
    }
    assert_true(seen_busy);
    gpulap_completion_destroy(completion);
}

static void many_tickets_finish_in_order(void **state) {
    test_rig *rig = rig_open(state, NO_STAMPS);
    gpulap_completion *completion = create(rig);
    gpulap_ticket first = submit_long_work(rig, completion), last = first;
    for (int more = 0; more < 2000; more++)
        last = gpulap_take_ticket(completion);
    assert_int_equal(gpulap_wait(completion, last, PATIENCE), GPULAP_WORK_DONE);
    assert_int_equal(gpulap_test(completion, first), GPULAP_WORK_DONE);
    assert_int_equal(gpulap_in_flight(completion), 0);
    gpulap_completion_destroy(completion);
}

static void a_destroyed_device_finishes_no_work(void **state) {
    for (int poll_first = 0; poll_first < 2; poll_first++) {
        test_rig *rig = rig_open(state, NO_STAMPS);
        gpulap_completion *completion = create(rig);
        gpulap_ticket earlier = gpulap_take_ticket(completion);
        assert_int_equal(gpulap_wait(completion, earlier, PATIENCE), GPULAP_WORK_DONE);
        gpulap_ticket ticket = submit_long_work(rig, completion);
        answer heard = {0};
        gpulap_when_done(completion, ticket, note_answer, &heard);
        wgpuDeviceDestroy(rig->gpu.device);
        if (poll_first)
            rig_poll(rig, true);

        assert_int_equal(gpulap_wait(completion, ticket, PATIENCE), GPULAP_WORK_LOST);
        assert_int_equal(heard.work, GPULAP_WORK_LOST);
        assert_int_equal(gpulap_test(completion, earlier), GPULAP_WORK_DONE);
        assert_int_equal(gpulap_test(completion, gpulap_take_ticket(completion)), GPULAP_WORK_LOST);
        assert_int_equal(gpulap_queue_state(completion), GPULAP_WORK_LOST);
        assert_int_equal(gpulap_in_flight(completion), 0);
        gpulap_completion_destroy(completion);
    }
}

static void a_ticket_taken_on_a_destroyed_device_is_lost(void **state) {
    test_rig *rig = rig_open(state, NO_STAMPS);
    gpulap_completion *completion = create(rig);
    wgpuDeviceDestroy(rig->gpu.device);
    assert_int_equal(gpulap_wait(completion, gpulap_take_ticket(completion), PATIENCE),
                     GPULAP_WORK_LOST);
    gpulap_completion_destroy(completion);
}

static void it_outlives_the_program_s_device(void **state) {
    test_rig *rig = rig_open(state, NO_STAMPS);
    gpulap_completion *completion = create(rig);
    gpulap_ticket ticket = submit_long_work(rig, completion);
    rig_release_device(rig);
    assert_int_equal(gpulap_wait(completion, ticket, PATIENCE), GPULAP_WORK_DONE);
    gpulap_completion_destroy(completion);
}

static void it_may_be_destroyed_with_work_pending(void **state) {
    test_rig *rig = rig_open(state, NO_STAMPS);
    answer heard = {.work = GPULAP_WORK_DONE};
    for (int tries = 0; tries < 100 && heard.work == GPULAP_WORK_DONE; tries++) {
        gpulap_completion *completion = create(rig);
        heard.calls = 0;
        gpulap_when_done(completion, submit_long_work(rig, completion), note_answer, &heard);
        gpulap_completion_destroy(completion);
        rig_poll(rig, true);
        assert_int_equal(heard.calls, 1);
    }
    assert_int_equal(heard.work, GPULAP_WORK_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_ticket_is_done_only_once_the_queue_is),
        RIG_TEST(every_query_sees_a_busy_queue),
        RIG_TEST(many_tickets_finish_in_order),
        RIG_TEST(a_destroyed_device_finishes_no_work),
        RIG_TEST(a_ticket_taken_on_a_destroyed_device_is_lost),
        RIG_TEST(it_outlives_the_program_s_device),
        RIG_TEST(it_may_be_destroyed_with_work_pending),
    };
    notice = GPULAP_NOTICE_WORK_DONE;
    int failures = cmocka_run_group_tests_name("work-done", tests, NULL, NULL);
    notice = GPULAP_NOTICE_READBACK;
    return failures + cmocka_run_group_tests_name("readback", tests, NULL, NULL);
}
