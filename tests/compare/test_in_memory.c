/* Reports, verdicts and baselines with no file and no command, as a browser needs them. */
#include "base/hash.h"
#include "chance.h"
#include "compare/baseline.h"
#include "made_up.h"
#include "report/builder.h"
#include "tables/tables.h"
#include "wording/forms.h"

#include <errno.h>
#include <stdlib.h>

typedef struct gathered {
    char text[1 << 18];
    size_t length;
} gathered;

static int gather(void *user, const char *bytes, size_t length) {
    gathered *into = user;
    assert_true(into->length + length < sizeof into->text);
    memcpy(into->text + into->length, bytes, length);
    into->text[into->length += length] = '\0';
    return 0;
}

static void text_of_any_length_arrives_whole(void **state) {
    (void)state;
    static gathered got;
    static char long_text[150000];
    for (size_t at = 0; at + 1 < sizeof long_text; at++)
        long_text[at] = (char)('a' + at % 23);
    lap_output output = {.write = gather, .user = &got};
    lap_put_format(&output, "%.60000s", long_text);
    lap_put_format(&output, "%.10000s", long_text + 60000);
    lap_put(&output, long_text + 70000);
    lap_output_flush(&output);
    assert_int_equal(output.failure, 0);
    assert_true(strcmp(got.text, long_text) == 0);
    lap_put_format(&output, "%s", long_text);
    assert_int_equal(output.failure, EOVERFLOW);
}

/* Names in baselines hold these hashes. The values are FNV-1a's published ones. */
static void hashes_keep_their_values(void **state) {
    (void)state;
    assert_int_equal(lap_hash_text(""), 0xcbf29ce484222325);
    assert_int_equal(lap_hash_text("foobar"), 0x85944171f73967e8);
    assert_int_equal(lap_hash_more(lap_hash_bytes("foo", 3), "bar", 3), 0x85944171f73967e8);
}

static void frames_make_a_table(void **state) {
    (void)state;
    lap_report_builder *builder = lap_report_builder_create(false, 0);
    gpulap_span span = {.name = "blur", .parent = -1, .gpu = lap_exactly(2500000)};
    lap_frame frame = {.view = {.gpu = span.gpu, .span_count = 1}, .spans = {&span, 1, 1}};
    for (; frame.view.number < 20; frame.view.number++)
        assert_true(lap_add_report_frame(builder, 0, &frame));
    assert_true(lap_end_report_part(builder, 0, "app", &(gpulap_info){LAP_UNKNOWN_DEVICE}, true));
    static gathered got;
    lap_output output = {.write = gather, .user = &got};
    lap_report report = lap_built_report(builder);
    lap_put_table(&output, &report);
    lap_output_flush(&output);
    assert_non_null(strstr(got.text, "GPU time is 2.50 ms per frame (p50), enough for 400 FPS\n"));
    assert_non_null(strstr(got.text, "\nblur "));
    lap_report_builder_destroy(builder);
}

static void add_side(lap_evidence *evidence, const char *label, double ns) {
    lap_side *side = lap_add_side(evidence, label, NULL);
    side->against = 0;
    lap_digestion *digestion = lap_begin_digestion();
    for (unsigned frame = 0; frame < 40; frame++)
        digest_passes(digestion, 0, frame, (const char *[MOST_PASSES]){"blur"},
                      (double[MOST_PASSES]){ns}, false);
    add_digested(digestion, 1, evidence, side);
}

static void expect_regression(const lap_evidence *evidence, gathered *got) {
    lap_criteria criteria = LAP_USUAL_CRITERIA;
    criteria.fail_above = 0.05;
    lap_pairs pairs = lap_pair_within(evidence, 0);
    lap_outcome outcome;
    assert_true(lap_compare(&outcome, evidence, &pairs, &criteria, NULL));
    assert_int_equal(lap_exit_status_of(&outcome), 3);
    lap_output output = {.write = gather, .user = got};
    lap_put_verdict_table(&output, &(lap_verdict_report){.outcome = &outcome});
    lap_output_flush(&output);
    assert_non_null(strstr(got->text, "blur got slower: from 1.00 ms to 2.00 ms per frame"));
    lap_outcome_free(&outcome);
}

static void frames_and_their_baseline_give_one_verdict(void **state) {
    (void)state;
    static gathered direct, baseline, reread;
    gpulap_error error;
    lap_evidence *evidence = lap_evidence_create(&error), *copy = lap_evidence_create(&error);
    add_side(evidence, "old", 1e6);
    add_side(evidence, "new", 2e6);
    expect_regression(evidence, &direct);

    lap_json json = {.indented = true, .output = {.write = gather, .user = &baseline}};
    lap_json_open_document(&json);
    lap_json_baseline(&json, evidence, 0);
    lap_json_end(&json);
    lap_baseline_scan scan = {0};
    for (size_t at = 0; at < baseline.length; at++)
        assert_true(lap_scan_for_baseline(&scan, baseline.text + at, 1));
    assert_true(scan.is_baseline && lap_baseline_fits(&scan, &error));
    assert_true(lap_read_baseline(copy, baseline.text, &error));
    expect_regression(copy, &reread);
    assert_string_equal(direct.text, reread.text);
    lap_evidence_destroy(evidence);
    lap_evidence_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_of_any_length_arrives_whole),
        cmocka_unit_test(hashes_keep_their_values),
        cmocka_unit_test(frames_make_a_table),
        cmocka_unit_test(frames_and_their_baseline_give_one_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
