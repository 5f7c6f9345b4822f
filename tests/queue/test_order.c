/* The order of a queue, at made-up times. */
#include "queue/order.h"
#include "queue/samples.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SECOND GPULAP_SECOND

static lap_queue_table table;

static bool has_pid(void *unused, lap_ticket *ticket) {
    (void)unused;
    return ticket->pid != 0;
}

static lap_queue_moment view = {.table = &table, .responsive = has_pid};

static int empty_queue(void **state) {
    (void)state;
    memset(&table, 0, sizeof table);
    table.rules.lanes = 1;
    view.now_ns = SECOND;
    return 0;
}

static lap_ticket *add(const char *session, lap_class kind, lap_state state) {
    uint32_t index = lap_session_index(&table, session);
    lap_ticket *ticket = &table.tickets[table.ticket_count++];
    *ticket = (lap_ticket){.pid = 1, .session = index, .kind = kind, .arrival = ++table.counter};
    lap_change_state(&table, ticket, state, view.now_ns);
    return ticket;
}

static lap_ticket *next(void) {
    lap_ticket *chosen[LAP_MAX_LANES];
    return lap_next_waiters(&view, chosen) ? chosen[0] : NULL;
}

static void hold_for(const char *session, int64_t ns) {
    lap_ticket *ticket = add(session, LAP_CLIP, LAP_RUNNING);
    lap_change_state(&table, ticket, LAP_FREE, view.now_ns += ns);
}

static int64_t gives_way_at(const lap_ticket *holder) {
    return lap_demand_on(&view, holder).give_way_at_ns;
}

static void ranks_move_with_time(void **state) {
    (void)state;
    assert_int_equal(lap_move_due(LAP_INTERACTIVE, 5 * SECOND - 1, 0, false), LAP_UNMOVED);
    assert_int_equal(lap_move_due(LAP_INTERACTIVE, 5 * SECOND, 0, false), LAP_UNPACED);
    assert_int_equal(lap_move_due(LAP_INTERACTIVE, 59 * SECOND, 900 * SECOND, true), LAP_UNMOVED);
    assert_int_equal(lap_move_due(LAP_INTERACTIVE, 60 * SECOND, 0, true), LAP_LONG);
    assert_int_equal(lap_move_due(LAP_TRUTH, 900 * SECOND, 599 * SECOND, false), LAP_UNMOVED);
    assert_int_equal(lap_move_due(LAP_SEARCH, 0, 600 * SECOND, false), LAP_AGED);
    lap_ticket *search = add("a", LAP_SEARCH, LAP_WAITING), *clip = add("b", LAP_CLIP, LAP_WAITING);
    assert_ptr_equal(next(), clip);
    search->move = LAP_AGED;
    assert_ptr_equal(next(), search);
}

static void a_turn_gives_way_by_rank_and_hold(void **state) {
    (void)state;
    lap_ticket *holder = add("a", LAP_CLIP, LAP_RUNNING);
    add("b", LAP_SEARCH, LAP_WAITING);
    assert_int_equal(gives_way_at(holder), LAP_NEVER);
    add("a", LAP_TEST, LAP_WAITING);
    assert_int_equal(gives_way_at(holder), view.now_ns + 3 * SECOND);
    assert_false(lap_demand_on(&view, holder).outranked);
    add("c", LAP_INTERACTIVE, LAP_WAITING);
    assert_int_equal(gives_way_at(holder), 0);
    assert_true(lap_demand_on(&view, holder).outranked);
    table.paused = true;
    assert_int_equal(gives_way_at(holder), LAP_NEVER);
    add("d", LAP_CLIP, LAP_YIELDED);
    assert_int_equal(gives_way_at(holder), view.now_ns + 3 * SECOND);
}

static void with_two_lanes_only_the_worse_holder_gives_way(void **state) {
    (void)state;
    table.rules.lanes = 2;
    lap_ticket *better = add("a", LAP_CLIP, LAP_RUNNING), *worse = add("b", LAP_TRUTH, LAP_RUNNING);
    assert_int_equal(gives_way_at(worse), LAP_NEVER);
    lap_ticket *waiter = add("c", LAP_INTERACTIVE, LAP_WAITING);
    assert_null(next());
    assert_int_equal(gives_way_at(better), LAP_NEVER);
    assert_int_equal(gives_way_at(worse), 0);
    lap_change_state(&table, worse, LAP_YIELDED, view.now_ns);
    assert_ptr_equal(next(), waiter);
}

static void a_waiter_that_does_not_answer_is_passed_over(void **state) {
    (void)state;
    add("dead", LAP_INTERACTIVE, LAP_WAITING)->pid = 0;
    lap_ticket *deaf = add("a", LAP_CLIP, LAP_WAITING), *behind = add("b", LAP_CLIP, LAP_WAITING);
    deaf->offered_ns = view.now_ns;
    view.now_ns += 3 * SECOND - 1;
    assert_ptr_equal(next(), deaf);
    view.now_ns++;
    assert_ptr_equal(next(), behind);
}

static void time_used_orders_sessions_and_fades(void **state) {
    (void)state;
    table.rules.by_time_used = true;
    hold_for("heavy", 20 * LAP_MINUTE);
    hold_for("light", 3 * SECOND);
    lap_ticket *heavy = add("heavy", LAP_CLIP, LAP_WAITING);
    lap_ticket *light = add("light", LAP_CLIP, LAP_WAITING);
    assert_ptr_equal(next(), light);
    lap_change_state(&table, light, LAP_RUNNING, view.now_ns);
    view.now_ns += 10 * LAP_MINUTE;
    assert_int_equal(gives_way_at(light), LAP_NEVER);
    view.now_ns += 8 * LAP_MINUTE;
    assert_true(gives_way_at(light) <= view.now_ns);
    lap_change_state(&table, light, LAP_YIELDED, view.now_ns);
    assert_ptr_equal(next(), heavy);
}

static void a_session_with_a_ticket_is_never_forgotten(void **state) {
    (void)state;
    lap_ticket *waiter = add("kept", LAP_CLIP, LAP_WAITING);
    for (int number = 0; number < 2 * LAP_MAX_TICKETS; number++) {
        char name[16];
        snprintf(name, sizeof name, "%d", number);
        assert_int_not_equal(lap_session_index(&table, name), waiter->session);
    }
    assert_int_equal(lap_session_index(&table, "kept"), waiter->session);
}

static void samples_keep_three_digits(void **state) {
    (void)state;
    static lap_samples samples;
    const int64_t cases[][2] = {{499, 0},
                                {999400, 999000},
                                {999500, 1000000},
                                {9995000, 10000000},
                                {51549999, 51500000},
                                {1234 * SECOND, 1230 * SECOND}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        lap_add_samples(&samples, cases[index][0], 1);
        assert_int_equal(lap_samples_percentile(&samples, 100), cases[index][1]);
    }
    lap_add_samples(&samples, INT64_MAX, 1);
    lap_add_samples(&samples, GPULAP_NO_TIME, 1);
    assert_int_equal(lap_samples_percentile(&samples, 50), 10000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(ranks_move_with_time, empty_queue),
        cmocka_unit_test_setup(a_turn_gives_way_by_rank_and_hold, empty_queue),
        cmocka_unit_test_setup(with_two_lanes_only_the_worse_holder_gives_way, empty_queue),
        cmocka_unit_test_setup(a_waiter_that_does_not_answer_is_passed_over, empty_queue),
        cmocka_unit_test_setup(time_used_orders_sessions_and_fades, empty_queue),
        cmocka_unit_test_setup(a_session_with_a_ticket_is_never_forgotten, empty_queue),
        cmocka_unit_test(samples_keep_three_digits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
