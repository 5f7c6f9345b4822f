#include "cli/bench/bench.h"

#include "cli/bench/output_check.h"
#include "cli/compare/load.h"
#include "cli/compare/output.h"
#include "cli/outputs.h"
#include "compare/baseline.h"
#include "console/complaints.h"
#include "console/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool set_up_sides(lap_bench *bench) {
    const lap_bench_options *options = bench->options;
    gpulap_error error;
    lap_evidence *evidence = bench->evidence = lap_evidence_create(&error);
    if (!evidence)
        return lap_complain(false, "%s", error.message);
    evidence->keeps_source = !options->recording.omits_source;
    if (options->baseline && !lap_load_sides(evidence, options->baseline))
        return false;
    bench->first_side = evidence->sides.count;
    evidence->sessions++;
    for (size_t index = 0; index < bench->contenders.count; index++) {
        const lap_contender *contender = &bench->contenders.items[index];
        lap_side *side = lap_add_side(evidence, contender->label, &error);
        if (!side || (contender->setting && !lap_give_setting(side, contender->setting, &error)))
            return lap_complain(false, "%s", error.message);
        side->session = evidence->sessions;
        side->against = bench->first_side + contender->against;
        side->stopped_early = options->rounds == 0;
    }
    bench->pairs = lap_pair_within(evidence, bench->first_side);
    return !options->baseline ||
           lap_pair_across(evidence, bench->first_side, &bench->pairs, &error) ||
           lap_complain(false, "%s", error.message);
}

static bool print_baseline(FILE *file, const void *what) {
    const lap_bench *bench = what;
    lap_json *json = lap_json_begin(file);
    lap_json_baseline(json, bench->evidence, bench->first_side);
    lap_json_end(json);
    return true;
}

static bool save(const lap_bench *bench, const char *path) {
    return lap_write_output(path, LAP_BASELINE_FILE, print_baseline, bench) != NULL;
}

static bool save_aside(const lap_bench *bench, const char *ending, const char *what) {
    char path[LAP_PATH_BYTES + 16];
    snprintf(path, sizeof path, "%s.%s", bench->options->save, ending);
    return save(bench, path) && lap_complain(true, "%s are saved in %s", what, path);
}

static bool saves_over_baseline(const lap_bench_options *options) {
    return options->baseline &&
           lap_is_one_file(lap_facts_of_path(options->baseline), lap_facts_of_path(options->save));
}

/* Neither what an interruption left, nor what the gate did not pass, may replace a baseline. */
static bool keep_runs(const lap_bench *bench, bool accepted) {
    const lap_bench_options *options = bench->options;
    if (!options->save)
        return true;
    if (bench->interruption)
        return save_aside(bench, "interrupted", "the rounds so far");
    if (!accepted && saves_over_baseline(options))
        return save_aside(bench, "rejected", "the baseline is unchanged, and these runs");
    return save(bench, options->save) && lap_complain(true, "wrote the baseline %s", options->save);
}

static int conclude(const lap_bench *bench) {
    const lap_judging *judging = &bench->options->judging;
    lap_outcome outcome = {0};
    gpulap_error error;
    bool judged = lap_choose_scope_names(bench->evidence, &error) &&
                  lap_compare(&outcome, bench->evidence, &bench->pairs, &judging->criteria, &error);
    bool saved = keep_runs(bench, judged && outcome.measured && outcome.gate <= LAP_PASSED);
    lap_verdict_report report = {.outcome = &outcome,
                                 .ending = bench->ending,
                                 .elapsed_ns = bench->elapsed_ns,
                                 .checking_ns = bench->checking_ns,
                                 .max_time_ns = bench->options->max_time_ns};
    int status = judged ? lap_show_verdicts(&report, judging)
                        : lap_complain(EXIT_FAILURE, "%s", error.message);
    lap_outcome_free(&outcome);
    return saved ? status : EXIT_FAILURE;
}

int lap_plan_bench(lap_bench *bench) {
    const lap_bench_options *options = bench->options;
    int status = lap_list_contenders(&bench->contenders, options);
    if (status == 0 && bench->contenders.count == 1 && options->output_choice == LAP_CHECK_ALWAYS)
        return lap_complain(LAP_EXIT_USAGE,
                            "a check of outputs needs a second command, --shaders or --sweep");
    if (status == 0 && bench->contenders.count == 1 && !options->baseline &&
        lap_has_gate(&options->judging.criteria))
        return lap_complain(LAP_EXIT_USAGE, "a gate needs a second command, or --baseline");
    return status;
}

int lap_run_bench(lap_bench *bench) {
    const lap_bench_options *options = bench->options;
    const char *page = options->judging.page;
    if (options->recording.shaders)
        lap_tell_if_unedited(&bench->contenders.shaders);
    if ((options->save && !lap_check_output(options->save, LAP_BASELINE_FILE)) ||
        (page && strcmp(page, "-") != 0 && !lap_check_output(page, LAP_PAGE_FILE)) ||
        !set_up_sides(bench) || !lap_check_outputs(bench) || !lap_run_rounds(bench))
        return EXIT_FAILURE;
    if (bench->rounds == 0)
        return lap_complain(EXIT_FAILURE, "interrupted before the first round was over");
    lap_review_output_checks(bench);
    return conclude(bench);
}

void lap_bench_free(lap_bench *bench) {
    lap_contenders_free(&bench->contenders);
    lap_evidence_destroy(bench->evidence);
}
