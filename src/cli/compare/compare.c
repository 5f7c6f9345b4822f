/* gpulap compare: verdicts on saved recordings and baselines. */
#include "cli/commands.h"
#include "cli/compare/load.h"
#include "cli/compare/output.h"
#include "cli/renames.h"
#include "console/complaints.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: gpulap compare [OPTION]... OLD NEW\n"
    "       gpulap compare [OPTION]... BASELINE\n"
    "Say whether each pass got faster or slower. OLD and NEW are each a recording, a folder of\n"
    "recordings, or a baseline from gpulap bench --save. One baseline alone is judged again.\n"
    "\n";

static const char examples[] = "\nExamples:\n"
                               "  gpulap compare old.json new.json\n"
                               "  gpulap compare --ignore 'shadow*' --markdown old-runs new-runs\n";

static int judge(lap_evidence *evidence, char **paths, int count, const lap_judging *judging) {
    gpulap_error error;
    lap_pairs pairs;
    evidence->keeps_source = judging->page && !judging->omits_source;
    if (!lap_load_sides(evidence, paths[0]))
        return EXIT_FAILURE;
    size_t first_new = evidence->sides.count;
    if (count == 1) {
        pairs = lap_pair_within(evidence, 0);
        if (!evidence->sessions ||
            (pairs.items[0].before == LAP_NO_SIDE && lap_has_gate(&judging->criteria)))
            return lap_complain(LAP_EXIT_USAGE, "%s needs something to be compared with", paths[0]);
    } else if (!lap_load_sides(evidence, paths[1])) {
        return EXIT_FAILURE;
    } else if (!lap_pair_across(evidence, first_new, &pairs, &error)) {
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    }
    /* A baseline's outputs were checked against its own first command, and no other file's. */
    for (size_t side = first_new; side < evidence->sides.count; side++)
        evidence->sides.items[side].outputs = (lap_output_result){0};
    lap_tell_of_unused_renames();
    lap_outcome outcome = {0};
    int status = lap_choose_scope_names(evidence, &error) &&
                         lap_compare(&outcome, evidence, &pairs, &judging->criteria, &error)
                     ? lap_show_verdicts(&(lap_verdict_report){.outcome = &outcome}, judging)
                     : lap_complain(EXIT_FAILURE, "%s", error.message);
    lap_outcome_free(&outcome);
    return status;
}

int lap_compare_command(int argc, char **argv) {
    static const struct option known[] = {LAP_JUDGING_OPTIONS, {0}};
    lap_judging judging = {.criteria = LAP_USUAL_CRITERIA};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h' || option == LAP_OPTION_HELP) {
            printf("%s%s%s", help, lap_judging_help, examples);
            return EXIT_SUCCESS;
        }
        int status = option == '?' || option == ':'
                         ? lap_refuse_option(option, argv)
                         : lap_take_judging_option(&judging, option, optarg);
        if (status)
            return status;
    }
    int count = argc - optind;
    if (count < 1 || count > 2)
        return lap_complain(LAP_EXIT_USAGE,
                            "compare takes OLD and NEW, not %d names; a folder can hold several "
                            "recordings",
                            count);
    gpulap_error error;
    lap_evidence *evidence = lap_evidence_create(&error);
    int status = evidence ? judge(evidence, argv + optind, count, &judging)
                          : lap_complain(EXIT_FAILURE, "%s", error.message);
    lap_evidence_destroy(evidence);
    return status;
}
