#include "cli/record/options.h"

#include "cli/renames.h"
#include "console/complaints.h"
#include "console/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: gpulap record [OPTION]... -- PROGRAM [ARGUMENT]...\n"
    "Run a program that uses WebGPU or Vulkan, time its work, and print the table on standard "
    "error.\n"
    "\n"
    "  -o, --output FILE      the recording (default: gpulap.json)\n"
    "      --detail DETAIL    dispatches, spans (default), laps, frame or fence\n"
    "      --split-passes     time dispatches by splitting passes, even where there is no need\n"
    "      --frame-on EVENT   end frames at present, wait, readback or submit (default: detected)\n"
    "      --skip N           start after N frames\n"
    "      --frames N         stop timing after N frames; the program runs on\n"
    "      --duration TIME    stop timing after this long, such as 5s, 200ms or 2m\n"
    "      --rename RULE      rename labels by PATTERN=NAME; *, ? and # are wildcards; repeatable\n"
    "      --every N          time one frame in N\n"
    "      --overhead P%      time only as much as fits an estimated overhead of P percent\n"
    "      --no-source        leave shaders' source out of the recording\n"
    "      --shaders DIR      swap in the shaders that you edited there; see gpulap shaders\n"
    "      --live             show a refreshing table\n"
    "      --api API          webgpu or vulkan (default: whichever sees a device first)\n"
    "      --drop-in LIBRARY  wrap this WebGPU library, and name the wrapper in WGPU_LIB_PATH\n"
    "  -h, --help             show this help\n"
    "\n"
    "The exit status is the program's.\n"
    "\nExamples:\n"
    "  gpulap record -- ./app\n"
    "  gpulap record --skip 100 --duration 5s --live -- ./app\n"
    "  gpulap record --detail dispatches -o kernels.json -- python model.py\n";

enum {
    LIVE = LAP_OPTION_RECORD_HELP + 1,
    SPLIT_PASSES
};

const char *lap_take_record_option(lap_record_options *options, int option, const char *value) {
    lap_settings *settings = &options->settings;
    uint64_t every;
    switch (option) {
    case 'o':
        options->output = value;
        if (strrchr(value, '.') && strcmp(strrchr(value, '.'), ".html") == 0)
            return "gpulap report --html makes the page; --output needs a name for the recording";
        return *value && strcmp(value, "-") != 0 ? NULL : "--output needs a file name";
    case LAP_OPTION_API:
        settings->api = strcmp(value, "webgpu") == 0   ? LAP_WEBGPU_ALONE
                        : strcmp(value, "vulkan") == 0 ? LAP_VULKAN_ALONE
                                                       : LAP_EITHER_API;
        return settings->api != LAP_EITHER_API ? NULL : "--api needs webgpu or vulkan";
    case LAP_OPTION_DROP_IN:
        options->drop_in = value;
        return *value ? NULL : "--drop-in needs the path of a WebGPU library";
    case LAP_OPTION_SHADERS:
        options->shaders = value;
        return *value ? NULL : "--shaders needs a folder that gpulap shaders wrote";
    case LAP_OPTION_OMIT_SOURCE:
        options->omits_source = true;
        return NULL;
    case LAP_OPTION_DETAIL:
        settings->keep_detail = true;
        return gpulap_detail_from_name(value, &settings->detail)
                   ? NULL
                   : "--detail needs dispatches, spans, laps, frame or fence";
    case LAP_OPTION_FRAME_ON:
        settings->frame_on = lap_boundary_named(value);
        return settings->frame_on >= LAP_BY_PRESENT && settings->frame_on <= LAP_BY_SUBMIT
                   ? NULL
                   : "--frame-on needs present, wait, readback or submit";
    case LAP_OPTION_SKIP:
        return lap_read_count(value, 0, INT64_MAX, &settings->window.skip)
                   ? NULL
                   : "--skip needs a whole number";
    case LAP_OPTION_FRAMES:
        return lap_read_count(value, 1, INT64_MAX, &settings->window.frames)
                   ? NULL
                   : "--frames needs a whole number, 1 or more";
    case LAP_OPTION_DURATION:
        return lap_read_duration(value, &settings->window.duration_ns)
                   ? NULL
                   : "--duration needs a time such as 5s, 200ms or 2m";
    case LAP_OPTION_EVERY:
        if (!lap_read_count(value, 1, 1000000, &every))
            return "--every needs a whole number from 1 to 1000000";
        settings->every = (uint32_t)every;
        return NULL;
    default:
        return lap_read_percentage(value, 1, &settings->overhead) && settings->overhead > 0
                   ? NULL
                   : "--overhead needs a percentage such as 1%";
    }
}

int lap_parse_record_option(lap_record_options *options, int option, char **argv) {
    if (option == '?' || option == ':')
        return lap_refuse_option(option, argv);
    if (option == LAP_OPTION_RENAME)
        return lap_take_rename(&options->settings.renames, optarg) ? LAP_EXIT_USAGE : 0;
    const char *need = lap_take_record_option(options, option, optarg);
    return need ? lap_complain(LAP_EXIT_USAGE, "%s, not '%s'", need, optarg) : 0;
}

int lap_check_record_options(const lap_record_options *options) {
    bool dispatches = options->settings.detail == GPULAP_DETAIL_DISPATCHES;
    if (options->settings.split_passes && !dispatches)
        return lap_complain(LAP_EXIT_USAGE, "--split-passes needs --detail dispatches");
    if (options->settings.overhead > 0 && dispatches)
        return lap_complain(
            LAP_EXIT_USAGE,
            "--overhead cannot estimate the cost of --detail dispatches; use --every");
    return 0;
}

int lap_parse_record_options(lap_record_options *options, int argc, char **argv) {
    static const struct option known[] = {LAP_RECORD_OPTIONS,
                                          {"live", no_argument, NULL, LIVE},
                                          {"split-passes", no_argument, NULL, SPLIT_PASSES},
                                          {0}};
    *options = (lap_record_options){.settings.build = LAP_BUILD, .output = "gpulap.json"};
    /* The plus leaves the program's own options to it. */
    for (int option; (option = getopt_long(argc, argv, "+:ho:", known, NULL)) != -1;) {
        if (option == 'h' || option == LAP_OPTION_RECORD_HELP) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option == LIVE)
            options->live = true;
        else if (option == SPLIT_PASSES)
            options->settings.split_passes = true;
        else if (lap_parse_record_option(options, option, argv))
            return LAP_EXIT_USAGE;
    }
    if (lap_check_record_options(options))
        return LAP_EXIT_USAGE;
    if (optind == argc)
        return lap_complain(LAP_EXIT_USAGE, "record needs a program: gpulap record -- ./app");
    options->command = argv + optind;
    return EXIT_SUCCESS;
}
