/* Notices between processes, and the search for a cycle among nested jobs. */
#include "base/memory.h"
#include "queue/cycles.h"
#include "queue/notices.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static uint64_t pick(int bits) {
    uint64_t extremes[] = {0, UINT64_MAX, (uint64_t)lrand48() << 31 ^ (uint64_t)lrand48()};
    long roll = lrand48() % 8;
    return LAP_LOW_BITS(extremes[LAP_MIN(roll, 2)], bits);
}

static void every_notice_is_read_as_it_was_posted(void **state) {
    (void)state;
    FILE *board = tmpfile();
    int file = fileno(board);
    srand48(1);
    for (int round = 0; round < 200; round++) {
        lap_notice_kind kind = round % 2 ? LAP_WANTS : LAP_WAITS;
        lap_notice posted[20], read;
        size_t count = 0, found = 0;
        while (count < LAP_COUNT(posted)) {
            lap_notice next = {kind, (uint32_t)pick(LAP_TOPIC_BITS),
                               (uint32_t)pick(LAP_AUTHOR_BITS), pick(LAP_VALUE_BITS), getpid()};
            bool is_new = true;
            for (size_t index = 0; index < count; index++)
                is_new &= posted[index].topic != next.topic || posted[index].author != next.author;
            if (is_new)
                assert_true(lap_post_notice(file, posted[count++] = next));
        }
        lap_notice_reader all = lap_read_notices(file, kind, LAP_ANY_TOPIC);
        while (lap_next_notice(&all, &read))
            for (size_t index = 0; index < count; index++)
                found += posted[index].topic == read.topic && posted[index].author == read.author &&
                         posted[index].value == read.value && read.pid == getpid();
        assert_int_equal(found, count);
        for (all = lap_read_notices(file, kind, posted->topic); lap_next_notice(&all, &read);)
            assert_int_equal(read.topic, posted->topic);
        lap_retract_notices(file, kind);
        all = lap_read_notices(file, kind, LAP_ANY_TOPIC);
        assert_false(lap_next_notice(&all, &read));
    }
    assert_int_equal(lockf(file, F_LOCK, 0), 0);
    lap_notice garbled;
    lap_notice_reader all = lap_read_notices(file, LAP_HOLDS, 0);
    assert_true(lap_next_notice(&all, &garbled) && garbled.value > UINT32_MAX && !garbled.pid);
    assert_false(lap_next_notice(&all, &garbled));
    fclose(board);
}

#define WANT(job, held, wanted, blockers)                                                          \
    { job, held, wanted, held, blockers, true }

static unsigned gpus[LAP_MAX_GPUS];

/* How many of the waiters give up. */
static size_t count_failures(const lap_want *wants, size_t count) {
    size_t failures = 0;
    for (size_t own = 0; own < count; own++) {
        lap_want copy[8];
        memcpy(copy, wants, count * sizeof *wants);
        failures += lap_find_cycle(copy, count, wants[own], gpus) > 0;
    }
    return failures;
}

static void one_job_of_a_cycle_fails(void **state) {
    (void)state;
    const lap_want ring[] = {WANT(5, 0, 1, 1), WANT(7, 1, 2, 1), WANT(6, 2, 0, 1),
                             WANT(9, 3, 0, 1)};
    assert_int_equal(count_failures(ring, 2), 0);
    assert_int_equal(count_failures(ring, 4), 1);
    assert_true(gpus[0] == 1 && gpus[1] == 2 && gpus[2] == 0);
    const lap_want started[] = {WANT(5, 0, 1, 1), {7, 1, 0, 1, 1, false}};
    assert_int_equal(count_failures(started, 2), 1);
    assert_int_equal(gpus[0], 0);
}

static void a_lane_that_will_come_free_breaks_a_cycle(void **state) {
    (void)state;
    const lap_want lanes[] = {WANT(1, 0, 1, 2), WANT(2, 1, 0, 2), WANT(3, 0, 1, 2),
                              WANT(4, 1, 0, 2)};
    assert_int_equal(count_failures(lanes, 3), 0);
    assert_int_equal(count_failures(lanes, 4), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_notice_is_read_as_it_was_posted),
                                       cmocka_unit_test(one_job_of_a_cycle_fails),
                                       cmocka_unit_test(a_lane_that_will_come_free_breaks_a_cycle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
