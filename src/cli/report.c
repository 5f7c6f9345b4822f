/* gpulap report: reads a recording and prints its summary. */
#include "cli/commands.h"
#include "cli/html.h"
#include "cli/renames.h"
#include "cli/summary.h"
#include "console/complaints.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: gpulap report [OPTION]... [FILE]\n"
    "Summarise a recording: gpulap.json unless FILE is given, or standard input for -.\n"
    "\n"
    "      --all        list every row, not only the costliest\n"
    "      --row NAME   show that row in full, with what it ran and its shaders' source\n"
    "      --json       print everything as JSON, for scripts\n"
    "      --csv        print a CSV row for each scope; notes go to standard error\n"
    "      --html OUT   write the report as a self-contained page; - is standard output\n"
    "      --open       show that page in a browser; without --html it is a temporary file\n"
    "      --no-source  leave shaders' source out of the JSON, the page or the row\n"
    "      --rename PATTERN=NAME\n"
    "                   rename matching labels; *, ? and # are wildcards; repeatable\n"
    "  -h, --help       show this help\n"
    "\nExamples:\n"
    "  gpulap report\n"
    "  gpulap report --row blur\n"
    "  gpulap report --open kernels.json\n"
    "  gpulap report --json | jq '.scopes[] | [.name, .gpu.p50_ns]'\n";

int lap_report_command(int argc, char **argv) {
    enum {
        JSON = 256,
        CSV,
        HTML,
        OPEN,
        ALL,
        ROW,
        NO_SOURCE,
        RENAME,
        HELP
    };
    static const struct option known[] = {{"json", no_argument, NULL, JSON},
                                          {"csv", no_argument, NULL, CSV},
                                          {"html", required_argument, NULL, HTML},
                                          {"open", no_argument, NULL, OPEN},
                                          {"all", no_argument, NULL, ALL},
                                          {"row", required_argument, NULL, ROW},
                                          {"no-source", no_argument, NULL, NO_SOURCE},
                                          {"rename", required_argument, NULL, RENAME},
                                          {"help", no_argument, NULL, HELP},
                                          {0}};
    bool json = false, csv = false, open = false;
    const char *page = NULL;
    lap_report_request request = {0};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h' || option == HELP) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option < JSON)
            return lap_refuse_option(option, argv);
        if (option == RENAME && lap_take_rename(&lap_reading_renames, optarg))
            return LAP_EXIT_USAGE;
        json |= option == JSON;
        csv |= option == CSV;
        open |= option == OPEN;
        page = option == HTML ? optarg : page;
        request.lists_all |= option == ALL;
        request.omits_source |= option == NO_SOURCE;
        request.row = option == ROW ? optarg : request.row;
    }
    if (json + csv + (page || open) > 1)
        return lap_complain(LAP_EXIT_USAGE, "choose one of --json, --csv, and --html or --open");
    if (request.row && (json || csv || page || open))
        return lap_complain(LAP_EXIT_USAGE,
                            "--row is for the terminal; the other forms hold every row");
    if (request.row && !*request.row)
        return lap_complain(LAP_EXIT_USAGE, "--row needs a row's name, or a part of it");
    if (page && (!*page || (*page == '-' && (page[1] || open))))
        return lap_complain(LAP_EXIT_USAGE, "--html needs the name of a file, not '%s'", page);
    if (argc - optind > 1)
        return lap_complain(LAP_EXIT_USAGE, "report takes one recording, not %d", argc - optind);
    const char *path = request.path = optind < argc ? argv[optind] : "gpulap.json";
    if (optind == argc && access(path, F_OK) != 0)
        return lap_complain(EXIT_FAILURE,
                            "there is no %s here; name a recording, or make one with gpulap record",
                            path);
    lap_report_printer *print = json          ? lap_print_json
                                : csv         ? lap_print_csv
                                : request.row ? lap_print_row
                                              : lap_print_table;
    bool done =
        page || open ? lap_write_page(request, page, open) : lap_report_on(&request, print, stdout);
    if (done)
        lap_tell_of_unused_renames();
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
