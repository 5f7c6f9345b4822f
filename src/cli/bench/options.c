#include "cli/bench/options.h"

#include "cli/renames.h"
#include "console/complaints.h"
#include "console/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "      --max-time SECONDS   stop after this long, even if undecided (default: 60)\n"
    "      --rounds N           run exactly N rounds (default: until the intervals are tight)\n"
    "      --warmup N           first run N rounds that do not count\n"
    "      --frames N           end each run after N frames\n"
    "      --duration TIME      end each run this long after its first frame\n"
    "      --skip N             start each run after N frames\n"
    "      --detail DETAIL      dispatches, spans (default), laps, frame or fence\n"
    "      --shaders DIR        judge the shaders that you edited there against the originals\n"
    "      --sweep NAME=A,B,C   rank these values, each in place of {NAME}; repeatable\n"
    "      --name NAME          name a command; give it once per command, in order\n"
    "      --save FILE          keep the runs as a baseline\n"
    "      --baseline FILE      judge against this baseline, not against the first command\n"
    "      --check-outputs      compare what the commands read back or present\n"
    "      --no-check-outputs   skip that check, which --shaders turns on\n"
    "      --tolerance T        relative tolerance for floats (default: 1e-4); 0 is exact\n"
    "      --output-type TYPE   the type to assume for untyped outputs, such as f32 or u32\n"
    "      --fail-on-different-outputs\n"
    "                           fail unless the outputs were checked and are the same\n"
    "      --show-output        pass the commands' output on to standard error\n";

enum {
    MAX_TIME = 1024,
    ROUNDS,
    WARM_UP,
    SWEEP,
    NAME,
    SAVE,
    BASELINE,
    CHECK_OUTPUTS,
    NO_CHECK_OUTPUTS,
    TOLERANCE,
    OUTPUT_TYPE,
    FAIL_ON_OUTPUTS,
    SHOW_OUTPUT
};

static const char *take_sweep(lap_bench_options *options, const char *value) {
    size_t length = strcspn(value, "={} ");
    if (length == 0 || value[length] != '=' || !value[length + 1])
        return "--sweep needs a name and values, such as size=256,512";
    for (size_t index = 0; index < options->sweep_count; index++)
        if (strncmp(options->sweeps[index], value, length + 1) == 0)
            return "each --sweep needs a name of its own";
    if (options->sweep_count == LAP_MAX_SWEEPS)
        return "--sweep takes 8 names at most";
    options->sweeps[options->sweep_count++] = value;
    return NULL;
}

static bool read_tolerance(const char *text, double *tolerance) {
    char *end;
    *tolerance = strtod(text, &end);
    if (strcmp(end, "%") == 0)
        return lap_read_percentage(text, 1, tolerance);
    return end > text && !*end && *tolerance >= 0 && *tolerance <= 1;
}

/* Returns what the option needs, if its value is not that; else NULL. */
static const char *take_value(lap_bench_options *options, int option, const char *value) {
    switch (option) {
    case MAX_TIME:
        return lap_read_duration(value, &options->max_time_ns)
                   ? NULL
                   : "--max-time needs seconds, or a time such as 2m";
    case ROUNDS:
        return lap_read_count(value, 1, LAP_MAX_RUNS, &options->rounds)
                   ? NULL
                   : "--rounds needs a whole number from 1 to 1000";
    case WARM_UP:
        return lap_read_count(value, 0, LAP_MAX_RUNS, &options->warm_up_rounds)
                   ? NULL
                   : "--warmup needs a whole number up to 1000";
    case SWEEP:
        return take_sweep(options, value);
    case NAME:
        if (options->name_count == LAP_MAX_SIDES || !*value)
            return "--name needs a name for a command";
        options->names[options->name_count++] = value;
        return NULL;
    case SAVE:
        options->save = value;
        return *value && strcmp(value, "-") != 0 ? NULL : "--save needs a file name";
    case BASELINE:
        options->baseline = value;
        return NULL;
    case TOLERANCE:
        return read_tolerance(value, &options->output_rules.tolerance)
                   ? NULL
                   : "--tolerance needs a number from 0 to 1 such as 1e-3, or a percentage";
    case OUTPUT_TYPE:
        options->output_rules.letter = lap_letter_of_type(value);
        return options->output_rules.letter ? NULL
                                            : "--output-type needs a type such as f32, f16 or u32";
    case FAIL_ON_OUTPUTS:
        options->judging.criteria.fail_on_outputs = true;
        return NULL;
    case CHECK_OUTPUTS:
    case NO_CHECK_OUTPUTS:
        return NULL;
    case SHOW_OUTPUT:
        options->shows_output = true;
        return NULL;
    default:
        return lap_take_record_option(&options->recording, option, value);
    }
}

/* Each option about outputs, but for one, asks for the check. Returns false if two disagree. */
static bool choose_output_check(lap_bench_options *options, int option) {
    if (option < CHECK_OUTPUTS || option > FAIL_ON_OUTPUTS)
        return true;
    lap_output_choice before = options->output_choice;
    options->output_choice = option == NO_CHECK_OUTPUTS ? LAP_CHECK_NEVER : LAP_CHECK_ALWAYS;
    return before == LAP_CHECK_EDITS || before == options->output_choice;
}

static int take_commands(lap_bench_options *options, const lap_bench_dialect *dialect,
                         char **commands, size_t count) {
    if (count == 0)
        return lap_complain(LAP_EXIT_USAGE, "%s", dialect->lack);
    for (size_t index = 0; index < count; index++)
        if (!commands[index][strspn(commands[index], " \t\n")])
            return lap_complain(LAP_EXIT_USAGE, "command %zu is empty", index + 1);
    for (size_t index = 0; index < count; index++)
        if (*commands[index] == '-')
            return lap_complain(LAP_EXIT_USAGE, "'%s' is not a command; %s", commands[index],
                                dialect->quoting);
    if (options->recording.shaders && count > 1)
        return lap_complain(
            LAP_EXIT_USAGE,
            "--shaders takes one command, and runs it with and without the edits; %s",
            dialect->quoting);
    if (options->name_count > (options->recording.shaders ? 2 : count))
        return lap_complain(LAP_EXIT_USAGE, "there are more names than commands");
    options->commands = commands;
    options->command_count = count;
    /* The rounds that were asked for are not cut short unasked. */
    if (!options->max_time_ns)
        options->max_time_ns = (options->rounds ? 24 * 3600 : 60) * GPULAP_SECOND;
    return EXIT_SUCCESS;
}

int lap_parse_bench_options(lap_bench_options *options, const lap_bench_dialect *dialect, int argc,
                            char **argv) {
    static const struct option shared[] = {
        {"max-time", required_argument, NULL, MAX_TIME},
        {"rounds", required_argument, NULL, ROUNDS},
        {"warmup", required_argument, NULL, WARM_UP},
        {"sweep", required_argument, NULL, SWEEP},
        {"name", required_argument, NULL, NAME},
        {"save", required_argument, NULL, SAVE},
        {"baseline", required_argument, NULL, BASELINE},
        {"check-outputs", no_argument, NULL, CHECK_OUTPUTS},
        {"no-check-outputs", no_argument, NULL, NO_CHECK_OUTPUTS},
        {"tolerance", required_argument, NULL, TOLERANCE},
        {"output-type", required_argument, NULL, OUTPUT_TYPE},
        {"fail-on-different-outputs", no_argument, NULL, FAIL_ON_OUTPUTS},
        {"show-output", no_argument, NULL, SHOW_OUTPUT},
        LAP_CAPTURE_OPTIONS,
        LAP_JUDGING_OPTIONS};
    struct option known[LAP_COUNT(shared) + LAP_COUNT(dialect->options) + 1] = {0};
    memcpy(known, shared, sizeof shared);
    memcpy(known + LAP_COUNT(shared), dialect->options, sizeof dialect->options);
    *options = (lap_bench_options){
        .judging.criteria = LAP_USUAL_CRITERIA,
        .output_rules.tolerance = LAP_USUAL_TOLERANCE,
        .recording = {.settings = {.build = LAP_BUILD, .ends_programs = true}, .for_bench = true}};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h' || option == LAP_OPTION_HELP) {
            printf("%s\n%s%s%s\nExamples:\n%s", dialect->usage, help, dialect->help,
                   lap_judging_help, dialect->examples);
            return EXIT_SUCCESS;
        }
        if (option == '?' || option == ':')
            return lap_refuse_option(option, argv);
        if (!choose_output_check(options, option))
            return lap_complain(LAP_EXIT_USAGE,
                                "--no-check-outputs cannot go with another option about outputs");
        const char *need = NULL;
        if (option >= LAP_OPTION_FAIL_ABOVE && option <= LAP_OPTION_HELP) {
            if (lap_take_judging_option(&options->judging, option, optarg))
                return LAP_EXIT_USAGE;
        } else if (!dialect->take(&options->recording, option, optarg, &need)) {
            need = take_value(options, option, optarg);
        }
        if (need)
            return lap_complain(LAP_EXIT_USAGE, "%s, not '%s'", need, optarg);
    }
    options->recording.settings.renames = lap_reading_renames;
    /* A bench keeps only hashes, unless its page is to show the edits. */
    options->recording.omits_source =
        !options->recording.shaders || !options->judging.page || options->judging.omits_source;
    return take_commands(options, dialect, argv + optind, (size_t)(argc - optind));
}
