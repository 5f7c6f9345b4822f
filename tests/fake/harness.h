/* Each test gets a fresh fake, and fails if it ends with a rule broken or anything leaked. */
#ifndef FAKE_HARNESS_H
#define FAKE_HARNESS_H

#include "program.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

/* Defines a test and lists it, so that none can be left out. */
#define TEST(name)                                                                                 \
    static void name(void **);                                                                     \
    __attribute__((constructor)) static void list_##name(void) {                                   \
        list_test(#name, name);                                                                    \
    }                                                                                              \
    static void name(__attribute__((unused)) void **state)

void list_test(const char *name, CMUnitTestFunction test);

/* For a test that goes through several cases: checks the last one, and begins afresh. */
void next_case(void);

/* The live summary must have this finding, with this text in its evidence; or must not have it. */
void expect_finding(bool expected, const char *id, const char *evidence);

#define assert_timed(span, expected_ns)                                                            \
    do {                                                                                           \
        assert_reason((span)->reason, GPULAP_MEASURED);                                            \
        assert_int_equal((span)->gpu.ns, expected_ns);                                             \
    } while (0)

#define assert_untimed(span, expected_reason)                                                      \
    do {                                                                                           \
        assert_reason((span)->reason, expected_reason);                                            \
        assert_int_equal((span)->gpu.ns, GPULAP_NO_TIME);                                          \
    } while (0)

#define assert_reason(actual, expected)                                                            \
    assert_string_equal(gpulap_reason_name(actual), gpulap_reason_name(expected))

#define assert_bounds(time, true_ns) assert_in_range(true_ns, (time).low_ns, (time).high_ns)

#endif
