#include "harness.h"

#include "objects.h"

#include <stdlib.h>

static struct CMUnitTest tests[64];
static size_t test_count;

static int set_up(void **state) {
    (void)state;
    fake_reset();
    reset_program();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    fake.callback = NULL;
    seen.on_frame = NULL;
    stop(0);
    require(heap.blocks == 0, "leaked memory");
    fake_close();
    reset_program();
    if (fake.broken_rule)
        print_error("broken rule: %s\n", fake.broken_rule);
    return fake.broken_rule ? -1 : 0;
}

void next_case(void) {
    assert_int_equal(tear_down(NULL), 0);
    set_up(NULL);
}

void list_test(const char *name, CMUnitTestFunction test) {
    if (test_count == LAP_COUNT(tests))
        abort();
    tests[test_count++] = (struct CMUnitTest){name, test, set_up, tear_down, NULL};
}

int main(void) {
    return _cmocka_run_group_tests("fake", tests, test_count, NULL, NULL) != 0;
}

void expect_finding(bool expected, const char *id, const char *evidence) {
    const gpulap_finding *finding = gpulap_summary_finds(live(), id);
    assert_int_equal(finding != NULL, expected);
    if (finding &&
        (!*finding->symptom || !*finding->next_step || !strstr(finding->evidence, evidence)))
        fail_msg("'%s' is not in: %s", evidence, finding->evidence);
}
