/* A kernel's lookout, on round trips like an H200's. */
#include "library/kernel_lookout.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MS GPULAP_MILLISECOND

static int64_t now_ns, rival_from_ns, rival_to_ns;
static bool cpu_is_busy;

static int64_t now(void) {
    return now_ns;
}

static int64_t trip(void *user) {
    (void)user;
    int64_t ns = now_ns >= rival_from_ns && now_ns < rival_to_ns ? 1374000 : 37000;
    now_ns += ns;
    return cpu_is_busy ? -1 : ns;
}

static gpulap_sharing watch_for_a_second(int64_t from_ns, int64_t to_ns) {
    lap_kernel_lookout lookout = {.trip = trip, .now = now};
    rival_from_ns = from_ns;
    rival_to_ns = to_ns;
    for (now_ns = 0; now_ns < GPULAP_SECOND; now_ns += MS)
        lap_look_between_batches(&lookout, false);
    lap_look_between_batches(&lookout, true);
    return lookout.sharing;
}

static void a_rival_is_seen_and_a_brief_stall_is_none(void **state) {
    (void)state;
    assert_int_equal(watch_for_a_second(0, 0), GPULAP_SHARING_ALONE);
    assert_int_equal(watch_for_a_second(0, 8 * MS), GPULAP_SHARING_ALONE);
    assert_int_equal(watch_for_a_second(0, INT64_MAX), GPULAP_SHARING_SHARED);
    assert_int_equal(watch_for_a_second(400 * MS, 600 * MS), GPULAP_SHARING_SHARED);
    cpu_is_busy = true;
    assert_int_equal(watch_for_a_second(0, INT64_MAX), GPULAP_SHARING_UNCHECKED);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_rival_is_seen_and_a_brief_stall_is_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
