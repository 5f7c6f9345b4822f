/* The C side of units.txt, which the TypeScript side is held to as well. */
#include "base/units.h"
#include "console/values.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void check(const char *kind, int64_t number, const char *text) {
    int64_t ns = 0;
    if (strcmp(kind, "print") == 0)
        assert_string_equal(lap_duration(number).text, text);
    else if (strcmp(kind, "bytes") == 0)
        assert_string_equal(lap_bytes((double)number).text, text);
    else if (lap_read_duration(text, &ns) != (strcmp(kind, "parse") == 0) || ns != number)
        fail_msg("'%s' was read as %lld ns", text, (long long)ns);
}

static void each_shared_case_holds(void **state) {
    FILE *file = fopen(*state, "r");
    assert_non_null(file);
    size_t cases = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (*line == '#')
            continue;
        line[strcspn(line, "\n")] = '\0';
        char *bar = line + strcspn(line, "|");
        *bar = '\0';
        int64_t number = strtoll(bar + 1, &bar, 10);
        check(line, number, bar + 1);
        cases++;
    }
    fclose(file);
    assert_true(cases > 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_shared_case_holds, argv[argc - 1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
