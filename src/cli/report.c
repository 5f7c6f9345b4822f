/* gpulap report: reads a recording and prints its summary. */
#include "cli/report.h"

#include "cli/commands.h"
#include "cli/text.h"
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

static void inspect(void *inspector, const lap_frame *frame) {
    lap_inspector_add(inspector, frame);
}

static bool summarise(FILE *file, lap_inspector *inspector, lap_report_printer print,
                      gpulap_error *error) {
    lap_recording *recording = lap_read_recording(file, inspect, inspector, error);
    if (!recording)
        return false;
    lap_report report = {.summary = lap_inspector_summary(inspector, &recording->info),
                         .complete = recording->complete};
    bool summarised = report.summary && !inspector->sampling.out_of_memory;
    if (summarised) {
        lap_find(&report.findings, inspector, report.summary, report.complete);
        print(stdout, &report);
    }
    lap_recording_free(recording);
    return summarised || lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
}

static int report_on(const char *path, lap_report_printer print) {
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file)
        return lap_complain(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    gpulap_error error = {.message = "out of memory"};
    const gpulap_allocator heap = {0};
    lap_inspector *inspector = lap_inspector_create(0, &heap);
    bool printed = inspector && summarise(file, inspector, print, &error);
    lap_inspector_destroy(inspector);
    fclose(file);
    return printed ? EXIT_SUCCESS
                   : lap_complain(EXIT_FAILURE, "cannot read %s: %s",
                                  piped ? "standard input" : path, error.message);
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
    return report_on(optind < argc ? argv[optind] : "gpulap.json", print);
}
