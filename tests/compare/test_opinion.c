/* What the doctor says of devices that are not to hand. */
#include "chance.h"

#include "doctor/copying.h"
#include "doctor/opinion.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lap_examination found;

static int make_sound(void **state) {
    (void)state;
    found = (lap_examination){.info = {.pass_stamps = true, .tick_ns = 1, .resolution_ns = 32},
                              .stamped = true,
                              .pace = {1, 0.9999, 1.0001},
                              .offset_uncertainty_ns = 16e3,
                              .stamp_cost_ns = {2700, 2600, 2800},
                              .load_ns = {1e6, 2e6, 4e6, 8e6},
                              .agreement = 0.99,
                              .copying = {2.9e12, 64 << 20},
                              .trips = {24e3, 0},
                              .knows_restraints = true};
    return 0;
}

/* All other checks must be good. */
static void expect(gpulap_detail detail, const char *id, lap_grade grade, const char *words) {
    lap_opinion opinion;
    lap_form_opinion(&opinion, &found);
    assert_string_equal(gpulap_detail_name(opinion.detail), gpulap_detail_name(detail));
    bool said = false;
    for (const lap_check *check = opinion.checks; check < opinion.checks + opinion.count; check++) {
        bool named = strcmp(check->id, id) == 0;
        bool unfit = strcmp(check->id, "bandwidth") == 0 && !opinion.keeps_bandwidth;
        assert_int_equal(check->grade, named ? grade : unfit ? LAP_UNCHECKED : LAP_GOOD);
        said |= named && strstr(check->message, words);
    }
    assert_true(said);
    assert_int_equal(opinion.keeps_bandwidth, !strstr(opinion.summary, "shared or throttled"));
    assert_int_equal(strstr(opinion.summary, "can be trusted") != NULL, grade == LAP_GOOD);
    make_sound(NULL);
}

TEST(each_fault_is_named_and_steers_the_detail) {
    expect(GPULAP_DETAIL_SPANS, "tick-period", LAP_GOOD, "within 0.01%");
    found.pace = (gpulap_estimate){0.012, 0.0119, 0.0121};
    expect(GPULAP_DETAIL_FENCE, "tick-period", LAP_BAD, "0.012 times");
    found.info.stated_tick_ns = 41.67;
    expect(GPULAP_DETAIL_SPANS, "tick-period", LAP_CAUTION, "The driver reports 41.67 ns");
    found.info.begins_together = true;
    expect(GPULAP_DETAIL_LAPS, "overlap", LAP_CAUTION, "from the end of the previous pass");
    found.info.resolution_ns = 65536;
    expect(GPULAP_DETAIL_FRAME, "resolution", LAP_CAUTION, "65.5 µs");
    found.overlap = 0.9;
    expect(GPULAP_DETAIL_LAPS, "overlap", LAP_CAUTION, "overlap");
    found.overlap = found.inherited = 1;
    expect(GPULAP_DETAIL_LAPS, "overlap", LAP_CAUTION, "does not wait");
    found.agreement = 0.01;
    expect(GPULAP_DETAIL_FENCE, "linearity", LAP_BAD, "only 1%");
    found.bend = 0.3;
    expect(GPULAP_DETAIL_SPANS, "linearity", LAP_CAUTION, "out of proportion");
    found.trips.held = 0.8;
    expect(GPULAP_DETAIL_SPANS, "shared", LAP_BAD, "80%");
    found.busy_percent = 89;
    expect(GPULAP_DETAIL_SPANS, "shared", LAP_BAD, "89% busy");
    found.throttled = true;
    expect(GPULAP_DETAIL_SPANS, "throttling", LAP_BAD, "Heat");
}

TEST(the_caches_end_where_a_copy_stops_gaining) {
    lap_bandwidth large =
        lap_weigh_copies((double[LAP_COPY_SIZES]){3, 3.1, 3.2, 6, 7, 7, 2, 1}, 256);
    assert_true(large.bytes_per_second == 3 && large.cache_bytes == 64);
    assert_int_equal(lap_weigh_copies((double[LAP_COPY_SIZES]){3, 5}, 256).cache_bytes, 256);
    assert_true(lap_weigh_copies((double[LAP_COPY_SIZES]){NAN}, 256).bytes_per_second == 0);
}

TEST(a_bandwidth_is_kept_for_its_device_alone_and_only_whole) {
    char folder[] = "/tmp/gpulap-cache-XXXXXX", path[LAP_PATH_BYTES];
    assert_int_equal(setenv("XDG_CACHE_HOME", mkdtemp(folder), 1), 0);
    assert_true(lap_keep_bandwidth("Example GPU", (lap_bandwidth){2.9e12, 64 << 20}));
    lap_bandwidth kept = lap_recall_bandwidth("Example GPU");
    assert_true(kept.bytes_per_second == 2.9e12 && kept.cache_bytes == 64 << 20);
    assert_true(lap_recall_bandwidth("Example GPU 2").bytes_per_second == 0);
    assert_true(lap_bandwidth_path("Example GPU", path));
    for (off_t size = (off_t)lap_facts_of_path(path).size; size-- > 0;) {
        assert_int_equal(truncate(path, size), 0);
        assert_true(lap_recall_bandwidth("Example GPU").bytes_per_second == 0);
    }
    remove(path);
    *strrchr(path, '/') = '\0';
    assert_true(rmdir(path) == 0 && rmdir(folder) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_caches_end_where_a_copy_stops_gaining),
        cmocka_unit_test(a_bandwidth_is_kept_for_its_device_alone_and_only_whole),
        cmocka_unit_test_setup(each_fault_is_named_and_steers_the_detail, make_sound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
