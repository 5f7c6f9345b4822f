#include "cli/bench/options.h"

#include "cli/renames.h"
#include "console/complaints.h"
#include "console/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "      --max-time SECONDS   stop by then, however wide the intervals (default: 60)\n"
    "      --rounds N           run this many rounds, not until the intervals are tight\n"
    "      --warmup N           first run N rounds that do not count\n"
    "      --frames N           end each run after N frames\n"
    "      --duration TIME      end each run this long after its first frame\n"
    "      --skip N             start each run after N frames\n"
    "      --detail DETAIL      dispatches, spans (default), laps, frame or fence\n"
    "      --shaders DIR        judge the shaders that you edited there against the originals\n"
    "      --sweep NAME=A,B,C   rank these values, each in place of {NAME}; repeatable\n"
    "      --name NAME          what to call a command; once for each, in order\n"
    "      --save FILE          keep the runs as a baseline\n"
    "      --baseline FILE      judge against that, not against the first command\n"
    "      --show-output        pass the commands' output on to standard error\n";

enum {
    MAX_TIME = 1024,
    ROUNDS,
    WARM_UP,
    SWEEP,
    NAME,
    SAVE,
    BASELINE,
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
    case SHOW_OUTPUT:
        options->shows_output = true;
        return NULL;
    default:
        return lap_take_record_option(&options->recording, option, value);
    }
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
    static const struct option shared[] = {{"max-time", required_argument, NULL, MAX_TIME},
                                           {"rounds", required_argument, NULL, ROUNDS},
                                           {"warmup", required_argument, NULL, WARM_UP},
                                           {"sweep", required_argument, NULL, SWEEP},
                                           {"name", required_argument, NULL, NAME},
                                           {"save", required_argument, NULL, SAVE},
                                           {"baseline", required_argument, NULL, BASELINE},
                                           {"show-output", no_argument, NULL, SHOW_OUTPUT},
                                           LAP_CAPTURE_OPTIONS,
                                           LAP_JUDGING_OPTIONS};
    struct option known[LAP_COUNT(shared) + LAP_COUNT(dialect->options) + 1] = {0};
    memcpy(known, shared, sizeof shared);
    memcpy(known + LAP_COUNT(shared), dialect->options, sizeof dialect->options);
    *options = (lap_bench_options){
        .judging.criteria = LAP_USUAL_CRITERIA,
        .recording = {.settings = {.build = LAP_BUILD, .ends_programs = true}, .for_bench = true}};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h' || option == LAP_OPTION_HELP) {
            printf("%s\n%s%s%s\nExamples:\n%s", dialect->usage, help, dialect->help,
                   lap_judging_help, dialect->examples);
            return EXIT_SUCCESS;
        }
        if (option == '?' || option == ':')
            return lap_refuse_option(option, argv);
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
