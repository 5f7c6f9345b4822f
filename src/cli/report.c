/* gpulap report: reads a recording and prints its summary. */
#include "cli/commands.h"
#include "cli/html.h"
#include "cli/summary.h"
#include "console/complaints.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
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
