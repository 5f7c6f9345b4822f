/* Times as the environment and the frozen file give them. */
#include "job/pgpu.h"
#include "pace/pace.h"
#include "script.h"

#include <stdlib.h>
#include <unistd.h>

TEST(milliseconds_are_trimmed_decimals) {
    assert_int_equal(lap_parse_milliseconds("250"), 250 * MS);
    assert_int_equal(lap_parse_milliseconds(" 1500 "), 1500 * MS);
    assert_int_equal(lap_parse_milliseconds("1.5e2"), 150 * MS);
    assert_int_equal(lap_parse_milliseconds(".25"), 250 * US);
    assert_int_equal(lap_parse_milliseconds("0"), 0);
    assert_true(lap_parse_milliseconds("1e300") > 1000000 * GPULAP_SECOND);
    const char *bad[] = {NULL, "", ".", "-5", "inf", "nan", "abc", "12ms", "1e", "1e999", "0x10"};
    for (size_t index = 0; index < LAP_COUNT(bad); index++)
        assert_int_equal(lap_parse_milliseconds(bad[index]), NO_TIME);
}

static int64_t read_file_of(const char *text) {
    char path[] = "frozen-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
    int64_t ns = lap_read_frozen_file(path);
    unlink(path);
    assert_int_equal(lap_read_frozen_file(path), 0);
    return ns;
}

TEST(a_frozen_file_that_holds_no_time_means_zero) {
    assert_int_equal(read_file_of(" 1250.5\n"), ms(1250.5));
    assert_int_equal(read_file_of("-3"), 0);
    assert_int_equal(read_file_of("12ms"), 0);
    assert_int_equal(read_file_of(""), 0);
}

static void expect_settings(const char *uncapped, const char *wall, double fps, int64_t wall_ms) {
    const char *names[] = {"PFX_UNCAPPED", "PFX_TURN_WALL_MS"}, *values[] = {uncapped, wall};
    for (size_t index = 0; index < 2; index++)
        assert_int_equal(
            values[index] ? setenv(names[index], values[index], 1) : unsetenv(names[index]), 0);
    gpulap_pace *made = gpulap_pace_create(NULL, NULL);
    assert_true(lap_pace_options(made)->fps == fps);
    assert_int_equal(lap_pace_options(made)->turn_wall_ns, wall_ms * MS);
    gpulap_pace_finish(made, true);
}

TEST(the_environment_sets_the_defaults) {
    expect_settings(NULL, NULL, 60, 400);
    expect_settings("0", "250", 60, 250);
    expect_settings("true", " 1500 ", 60, 1500);
    const char *bad[] = {"0", "-5", "inf", "abc"};
    for (size_t index = 0; index < LAP_COUNT(bad); index++)
        expect_settings("1", bad[index], 0, 400);
}

TEST(a_callers_clock_ignores_the_environment) {
    expect_settings("1", "1", 0, 1);
    start_pace((gpulap_pace_options){.fps = 50});
    draw_frames(2, 10 * MS, MS);
    assert_string_equal(script.sleeps, "10 10 ");
    expect_turns("", "(2, 1) ");
}
