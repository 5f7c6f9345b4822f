#include "cli/record/options.h"

#include "cli/commands.h"
#include "cli/text.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: gpulap record [OPTION]... -- PROGRAM [ARGUMENT]...\n"
    "Run a program that uses webgpu.h, time its passes, and print the table on standard error.\n"
    "\n"
    "  -o, --output FILE      the recording (default: gpulap.json)\n"
    "      --detail DETAIL    dispatches, spans (default), laps, frame or fence\n"
    "      --split-passes     time dispatches by splitting passes, even if stamps fit inside\n"
    "      --frame-on EVENT   present, wait, readback or submit (default: the first that it uses)\n"
    "      --skip N           start after N frames\n"
    "      --frames N         stop timing after N frames; the program runs on\n"
    "      --duration TIME    stop timing after this long, such as 5s, 200ms or 2m\n"
    "      --every N          time one frame in N\n"
    "      --overhead P%      choose detail and cadence for an estimated cost of P percent\n"
    "      --live             show a refreshing table\n"
    "      --drop-in LIBRARY  offer this WebGPU, with capture in front, in WGPU_LIB_PATH\n"
    "  -h, --help             show this help\n"
    "\n"
    "The exit status is the program's.\n";

enum {
    DETAIL = 256,
    FRAME_ON,
    SKIP,
    FRAMES,
    DURATION,
    EVERY,
    OVERHEAD,
    LIVE,
    DROP_IN,
    SPLIT_PASSES,

    HELP
};

static bool read_count(const char *text, uint64_t least, uint64_t most, uint64_t *count) {
    char *end;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && *count >= least && *count <= most;
}

static bool read_duration(const char *text, int64_t *ns) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *end;
    double amount = strtod(text, &end);
    for (size_t index = 0; index < LAP_COUNT(units); index++) {
        double seconds = amount * units[index].seconds;
        if (strcmp(end, units[index].name) == 0 && seconds >= 1e-9 && seconds <= 1e9) {
            *ns = llround(seconds * 1e9);
            return true;
        }
    }
    return false;
}

/* The sign is required: a bare 1 could mean 1% or 100%. */
static bool read_percentage(const char *text, double *share) {
    char *end;
    *share = strtod(text, &end) / 100;
    return strcmp(end, "%") == 0 && *share > 0 && *share <= 1;
}

/* Returns what the option needs, if its value is not that; else NULL. */
static const char *take_value(lap_record_options *options, int option, const char *value) {
    lap_settings *settings = &options->settings;
    uint64_t every;
    switch (option) {
    case 'o':
        options->output = value;
        return *value && strcmp(value, "-") != 0 ? NULL : "--output needs a file name";
    case DROP_IN:
        options->drop_in = value;
        return *value ? NULL : "--drop-in needs the path of a WebGPU library";
    case DETAIL:
        settings->keep_detail = true;
        return gpulap_detail_from_name(value, &settings->detail)
                   ? NULL
                   : "--detail needs dispatches, spans, laps, frame or fence";
    case FRAME_ON:
        settings->frame_on = lap_boundary_named(value);
        return settings->frame_on >= LAP_BY_PRESENT && settings->frame_on <= LAP_BY_SUBMIT
                   ? NULL
                   : "--frame-on needs present, wait, readback or submit";
    case SKIP:
        return read_count(value, 0, INT64_MAX, &settings->window.skip)
                   ? NULL
                   : "--skip needs a whole number";
    case FRAMES:
        return read_count(value, 1, INT64_MAX, &settings->window.frames)
                   ? NULL
                   : "--frames needs a whole number, 1 or more";
    case DURATION:
        return read_duration(value, &settings->window.duration_ns)
                   ? NULL
                   : "--duration needs a time such as 5s, 200ms or 2m";
    case EVERY:
        if (!read_count(value, 1, 1000000, &every))
            return "--every needs a whole number from 1 to 1000000";
        settings->every = (uint32_t)every;
        return NULL;
    default:
        return read_percentage(value, &settings->overhead)
                   ? NULL
                   : "--overhead needs a percentage such as 1%";
    }
}

int lap_parse_record_options(lap_record_options *options, int argc, char **argv) {
    static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                          {"detail", required_argument, NULL, DETAIL},
                                          {"frame-on", required_argument, NULL, FRAME_ON},
                                          {"skip", required_argument, NULL, SKIP},
                                          {"frames", required_argument, NULL, FRAMES},
                                          {"duration", required_argument, NULL, DURATION},
                                          {"every", required_argument, NULL, EVERY},
                                          {"overhead", required_argument, NULL, OVERHEAD},
                                          {"live", no_argument, NULL, LIVE},
                                          {"drop-in", required_argument, NULL, DROP_IN},
                                          {"split-passes", no_argument, NULL, SPLIT_PASSES},
                                          {"help", no_argument, NULL, HELP},
                                          {0}};
    *options = (lap_record_options){.settings.build = LAP_BUILD, .output = "gpulap.json"};
    /* The plus leaves the program's own options to it. */
    for (int option; (option = getopt_long(argc, argv, "+:ho:", known, NULL)) != -1;) {
        if (option == 'h' || option == HELP) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option == '?' || option == ':')
            return lap_refuse_option(option, argv);
        options->live |= option == LIVE;
        options->settings.split_passes |= option == SPLIT_PASSES;
        const char *need =
            option == LIVE || option == SPLIT_PASSES ? NULL : take_value(options, option, optarg);
        if (need)
            return lap_complain(LAP_EXIT_USAGE, "%s, not '%s'", need, optarg);
    }
    bool dispatches = options->settings.detail == GPULAP_DETAIL_DISPATCHES;
    if (options->settings.split_passes && !dispatches)
        return lap_complain(LAP_EXIT_USAGE, "--split-passes needs --detail dispatches");
    if (options->settings.overhead > 0 && dispatches)
        return lap_complain(LAP_EXIT_USAGE,
                            "--overhead cannot price --detail dispatches; use --every");
    if (optind == argc)
        return lap_complain(LAP_EXIT_USAGE, "record needs a program: gpulap record -- ./app");
    options->command = argv + optind;
    return EXIT_SUCCESS;
}
