/* gpulap report: reads a recording and prints its summary. */
#include "cli/report.h"

#include "cli/commands.h"
#include "cli/html.h"
#include "console/complaints.h"
#include "console/json.h"
#include "reader/reader.h"
#include "recording/format.h"
#include "report/history.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: gpulap report [--json | --csv | --html OUT] [--open] [FILE]\n"
    "Summarise a recording: gpulap.json unless FILE is given, or standard input for -.\n"
    "\n"
    "      --json      everything, for scripts\n"
    "      --csv       a row for each scope; notes go to standard error\n"
    "      --html OUT  the panels, as one page that needs nothing else; - is standard output\n"
    "      --open      show that page in a browser; without --html it is a temporary file\n"
    "  -h, --help      show this help\n"
    "\nExamples:\n"
    "  gpulap report\n"
    "  gpulap report --open kernels.json\n"
    "  gpulap report --json | jq '.scopes[] | [.name, .gpu.p50_ns]'\n";

static const gpulap_allocator heap = {0};

void lap_print_json(FILE *file, const lap_report *report) {
    lap_json *json = lap_json_begin(file);
    lap_json_report(json, report);
    lap_json_end(json);
}

typedef struct inspection {
    lap_inspector *inspectors[LAP_MAX_PARTS];
    lap_history *histories; /* One for each possible part, if frames are to be kept. */
    gpulap_error error;
} inspection;

/* NULL when out of memory. */
static lap_inspector *inspector_of(inspection *all, size_t part) {
    if (!all->inspectors[part])
        all->inspectors[part] = lap_inspector_create(0, &heap);
    if (all->histories)
        all->histories[part].sampling.allocator = &heap;
    return all->inspectors[part];
}

static void inspect(void *user, size_t part, const lap_frame *frame) {
    inspection *all = user;
    lap_inspector *inspector = inspector_of(all, part);
    lap_history *history = inspector && all->histories ? &all->histories[part] : NULL;
    if (inspector)
        lap_inspector_add(inspector, frame);
    if (history)
        lap_history_add(history, frame);
    if (!inspector || inspector->sampling.out_of_memory ||
        (history && history->sampling.out_of_memory))
        lap_fail(&all->error, GPULAP_ERROR_MEMORY, "out of memory");
}

static bool summarise_part(lap_part_report *report, const lap_part *part,
                           lap_inspector *inspector) {
    report->program = part->program;
    report->complete = part->complete;
    if (!inspector)
        return false;
    inspector->truncated = !part->complete;
    report->summary = lap_inspector_summary(inspector, &part->info);
    return report->summary && !inspector->sampling.out_of_memory;
}

/* NULL when out of memory. */
static lap_part_report *summarise(const lap_recording *recording, inspection *all) {
    lap_part_report *parts = calloc(recording->parts.count, sizeof *parts);
    for (size_t part = 0; parts && part < recording->parts.count; part++) {
        parts[part].history = all->histories ? &all->histories[part] : NULL;
        if (!summarise_part(&parts[part], &recording->parts.items[part], inspector_of(all, part))) {
            free(parts);
            return NULL;
        }
    }
    return parts;
}

/* It takes one of the two printers. */
static bool report_on(const char *path, lap_report_printer print, lap_frames_printer print_frames,
                      FILE *output) {
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file)
        return lap_complain(false, "cannot read %s: %s", path, strerror(errno));
    inspection all = {.histories = print ? NULL : calloc(LAP_MAX_PARTS, sizeof(lap_history))};
    lap_recording *recording = print ? lap_read_recording(file, inspect, &all, &all.error)
                               : all.histories
                                   ? lap_read_timeline(file, inspect, &all, &all.error)
                                   : lap_fail(&all.error, GPULAP_ERROR_MEMORY, "out of memory");
    fclose(file);
    lap_part_report *parts = recording ? summarise(recording, &all) : NULL;
    lap_report report = {parts, parts ? recording->parts.count : 0};
    bool printed = parts && (print || print_frames(output, &report));
    if (printed && print)
        print(output, &report);
    if (!printed)
        lap_complain(false, "cannot read %s: %s", piped ? "standard input" : path,
                     recording ? "out of memory" : all.error.message);
    for (size_t part = 0; part < LAP_MAX_PARTS; part++) {
        if (all.inspectors[part] && all.histories)
            lap_history_free(&all.histories[part]);
        lap_inspector_destroy(all.inspectors[part]);
    }
    free(all.histories);
    free(parts);
    lap_recording_free(recording);
    return printed;
}

bool lap_report_on(const char *path, lap_report_printer print, FILE *output) {
    return report_on(path, print, NULL, output);
}

bool lap_report_with_frames(const char *path, lap_frames_printer print, FILE *output) {
    return report_on(path, NULL, print, output);
}

int lap_report_command(int argc, char **argv) {
    enum {
        JSON = 256,
        CSV,
        HTML,
        OPEN,
        HELP
    };
    static const struct option known[] = {
        {"json", no_argument, NULL, JSON},       {"csv", no_argument, NULL, CSV},
        {"html", required_argument, NULL, HTML}, {"open", no_argument, NULL, OPEN},
        {"help", no_argument, NULL, HELP},       {0}};
    bool json = false, csv = false, open = false;
    const char *page = NULL;
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h' || option == HELP) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option < JSON)
            return lap_refuse_option(option, argv);
        json |= option == JSON;
        csv |= option == CSV;
        open |= option == OPEN;
        page = option == HTML ? optarg : page;
    }
    if (json + csv + (page || open) > 1)
        return lap_complain(LAP_EXIT_USAGE, "choose one of --json, --csv, and --html or --open");
    if (page && (!*page || (*page == '-' && (page[1] || open))))
        return lap_complain(LAP_EXIT_USAGE, "--html needs the name of a file, not '%s'", page);
    if (argc - optind > 1)
        return lap_complain(LAP_EXIT_USAGE, "report takes one recording, not %d", argc - optind);
    const char *path = optind < argc ? argv[optind] : "gpulap.json";
    if (optind == argc && access(path, F_OK) != 0)
        return lap_complain(EXIT_FAILURE,
                            "there is no %s here; name a recording, or make one with gpulap record",
                            path);
    lap_report_printer print = json ? lap_print_json : csv ? lap_print_csv : lap_print_table;
    bool done =
        page || open ? lap_write_page(path, page, open) : lap_report_on(path, print, stdout);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
