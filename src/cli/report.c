/* gpulap report: reads a recording and prints its summary. */
#include "cli/report.h"

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/text.h"
#include "recording/format.h"
#include "recording/reader.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: gpulap report [--json | --csv] [FILE]\n"
    "Summarise a recording: gpulap.json unless FILE is given, or standard input for -.\n"
    "\n"
    "      --json   everything, for scripts\n"
    "      --csv    a row for each scope; notes go to standard error\n"
    "  -h, --help   show this help\n";

static const gpulap_allocator heap = {0};

void lap_print_json(FILE *file, const lap_report *report) {
    lap_json *json = lap_json_begin(file);
    lap_json_report(json, report);
    lap_json_end(json);
}

typedef struct inspection {
    lap_inspector *inspectors[LAP_MAX_PARTS];
    bool out_of_memory;
} inspection;

static lap_inspector *inspector_of(inspection *all, size_t part) {
    if (!all->inspectors[part])
        all->inspectors[part] = lap_inspector_create(0, &heap);
    all->out_of_memory |= !all->inspectors[part];
    return all->out_of_memory ? NULL : all->inspectors[part];
}

static void inspect(void *all, size_t part, const lap_frame *frame) {
    lap_inspector *inspector = inspector_of(all, part);
    if (inspector)
        lap_inspector_add(inspector, frame);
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

static bool summarise(const lap_recording *recording, inspection *all, lap_report_printer print,
                      FILE *output) {
    size_t count = recording->parts.count;
    lap_part_report *parts = calloc(count, sizeof *parts);
    bool summarised = parts != NULL;
    for (size_t part = 0; summarised && part < count; part++)
        summarised =
            summarise_part(&parts[part], &recording->parts.items[part], inspector_of(all, part));
    if (summarised)
        print(output, &(lap_report){parts, count});
    free(parts);
    return summarised;
}

bool lap_report_on(const char *path, lap_report_printer print, FILE *output) {
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file)
        return lap_complain(false, "cannot read %s: %s", path, strerror(errno));
    inspection all = {0};
    gpulap_error error = {0};
    lap_recording *recording = lap_read_recording(file, inspect, &all, &error);
    fclose(file);
    bool printed = recording && summarise(recording, &all, print, output);
    if (!printed)
        lap_complain(false, "cannot read %s: %s", piped ? "standard input" : path,
                     recording ? "out of memory" : error.message);
    for (size_t part = 0; part < LAP_MAX_PARTS; part++)
        lap_inspector_destroy(all.inspectors[part]);
    lap_recording_free(recording);
    return printed;
}

int lap_report_command(int argc, char **argv) {
    enum {
        JSON = 256,
        CSV,
        HELP
    };
    static const struct option known[] = {{"json", no_argument, NULL, JSON},
                                          {"csv", no_argument, NULL, CSV},
                                          {"help", no_argument, NULL, HELP},
                                          {0}};
    lap_report_printer print = lap_print_table;
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h' || option == HELP) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option != JSON && option != CSV)
            return lap_refuse_option(option, argv);
        lap_report_printer chosen = option == JSON ? lap_print_json : lap_print_csv;
        if (print != lap_print_table && print != chosen)
            return lap_complain(LAP_EXIT_USAGE, "choose one of --json and --csv");
        print = chosen;
    }
    if (argc - optind > 1)
        return lap_complain(LAP_EXIT_USAGE, "report takes one recording, not %d", argc - optind);
    const char *path = optind < argc ? argv[optind] : "gpulap.json";
    return lap_report_on(path, print, stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
