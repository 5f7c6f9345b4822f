/* A finding names only what its kind of program has. */
#include "harness.h"

#include "inspector/findings.h"
#include "profiler/profiler.h"

/* A run with all that can be wrong at once, in which the CPU is the limit. */
static const gpulap_summary *troubled_run(gpulap_host host) {
    start((gpulap_options){0});
    for (int number = 0; number < 30; number++) {
        run_pass("work", MS);
        fake_advance(number == 20 ? 20 * FRAME_NS : FRAME_NS);
        gpulap_end_frame(profiler);
    }
    flush();
    gpulap_info *info = &profiler->frames.info;
    info->host = host;
    info->requested = GPULAP_DETAIL_DISPATCHES;
    info->fallback = GPULAP_REASON_NO_TIMESTAMPS;
    info->sharing = GPULAP_SHARING_SHARED;
    info->encoders_abandoned = info->spans_skipped = info->names_merged = info->clock_jumps = 1;
    return live();
}

static size_t mentions(const gpulap_summary *summary, const char *word) {
    size_t count = 0;
    for (size_t index = 0; index < summary->finding_count; index++)
        count += !!strstr(lap_finding_message(gpulap_summary_finding(summary, index)).text, word);
    return count;
}

TEST(each_kind_of_program_is_advised_in_its_own_words) {
    for (gpulap_host host = 0; gpulap_host_name(host); host++, next_case()) {
        const gpulap_summary *summary = troubled_run(host);
        bool library = host == GPULAP_HOST_LIBRARY;
        assert_int_equal(mentions(summary, "gpulap_"), library ? 3 : 0);
        assert_int_equal(mentions(summary, "CPU scopes"), library);
        assert_int_equal(mentions(summary, "gpulap run"),
                         library || host == GPULAP_HOST_UNMODIFIED);
        assert_int_equal(mentions(summary, "withTimestamps"), host == GPULAP_HOST_JAVASCRIPT);
    }
}

TEST(a_program_that_calls_the_library_is_known_to) {
    start((gpulap_options){0});
    assert_string_equal(gpulap_host_name(live()->info->host), "library");
}
