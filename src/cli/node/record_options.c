#include "cli/node/record_options.h"

#include "cli/pages.h"
#include "console/complaints.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: gpulap record [OPTION]... PAGE\n"
    "       gpulap record [OPTION]... -- node|deno [ARGUMENT]...\n"
    "Time the WebGPU work of a page or a script, and print the table on standard error.\n"
    "PAGE is a URL, a folder or an HTML file. It opens in Chromium, Chrome or Edge.\n"
    "\n"
    "  -o, --output FILE        the recording (default: gpulap.json)\n"
    "      --html FILE          the report (default: the recording's name, ending in .html)\n"
    "      --no-source          leave shaders' source out of both\n"
    "      --shaders DIR        swap in the shaders that you edited there; see gpulap shaders\n"
    "      --duration TIME      stop after this long (for a page: 5s of work, by default)\n"
    "      --frames N           stop after N frames\n"
    "      --skip N             start after N frames\n"
    "      --detail DETAIL      dispatches, spans (default), laps, frame or fence\n"
    "      --rename RULE        rename labels by PATTERN=NAME (wildcards: * ? #); repeatable\n"
    "      --every N            time one frame in N\n"
    "      --overhead P%        time only as much as fits an estimated overhead of P "
    "percent\n" LAP_PAGE_HELP "  -h, --help               show this help\n"
    "\n"
    "The exit status is the script's own, or 1 if a page failed or nothing was recorded.\n"
    "\nExamples:\n"
    "  npx gpulap record http://localhost:5173/\n"
    "  npx gpulap record --frames 300 dist\n"
    "  npx gpulap record -- node app.mjs\n";

enum {
    HTML = LAP_OPTION_BROWSER_ARG + 1
};

static int name_page(lap_page_recording *wanted) {
    const char *output = wanted->recording.output, *ending = strrchr(output, '.');
    size_t stem =
        ending && strcmp(ending, ".json") == 0 ? (size_t)(ending - output) : strlen(output);
    snprintf(wanted->usual_page, sizeof wanted->usual_page, "%.*s.html", (int)stem, output);
    const char *page = wanted->page = wanted->page ? wanted->page : wanted->usual_page;
    ending = strrchr(page, '.');
    if (!*page || *page == '-' || strcmp(page, output) == 0 ||
        (ending && strcmp(ending, ".json") == 0))
        return lap_complain(LAP_EXIT_USAGE, "--html needs a name for the page, not '%s'", page);
    if (wanted->target.line &&
        lap_is_one_file(lap_facts_of_path(page), lap_facts_of_path(wanted->target.name)))
        return lap_complain(LAP_EXIT_USAGE,
                            "the report would replace the page: give --html another name");
    return 0;
}

static int take_target(lap_page_recording *wanted, char **words, int count) {
    if (count == 0)
        return lap_complain(LAP_EXIT_USAGE, "record needs a page or a script: npx gpulap record "
                                            "URL, or npx gpulap record -- node app.mjs");
    /* A folder may be called node. */
    lap_page_kind kind = lap_read_page_name(*words).kind;
    if (count > 1 && (words == wanted->lone ||
                      (kind && (kind != LAP_PAGE_IN_FOLDER || lap_read_page_name(words[1]).kind))))
        return lap_complain(LAP_EXIT_USAGE, "record takes one page; bench compares several");
    wanted->target = count == 1 ? (lap_run_target){*words, .line = *words}
                                : (lap_run_target){*words, .words = words};
    int status = lap_check_target(wanted->target);
    if (status == 0)
        status = lap_check_page_options();
    return status ? status : name_page(wanted);
}

/* Whether the words after it are a program's, as they are after --. */
static bool begins_command(const char *word) {
    return !lap_read_page_name(word).kind && !strchr(word, ' ') && !strstr(word, ".htm");
}

/* As getopt_long, but that options may also follow a page or a quoted command, which goes in
 * `lone`. */
static int next_option(int argc, char **argv, const struct option *known, char **lone) {
    for (;;) {
        int option = getopt_long(argc, argv, "+:ho:", known, NULL);
        if (option != -1 || *lone || optind + 1 >= argc || *argv[optind + 1] != '-' ||
            strcmp(argv[optind - 1], "--") == 0 || begins_command(argv[optind]))
            return option;
        *lone = argv[optind++];
    }
}

int lap_parse_page_recording(lap_page_recording *wanted, int argc, char **argv) {
    static const struct option known[] = {
        LAP_RECORD_OPTIONS, LAP_PAGE_OPTIONS, {"html", required_argument, NULL, HTML}, {0}};
    *wanted = (lap_page_recording){.recording.output = "gpulap.json"};
    lap_record_options *options = &wanted->recording;
    for (int option; (option = next_option(argc, argv, known, wanted->lone)) != -1;) {
        if (option == 'h' || option == LAP_OPTION_RECORD_HELP) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        const char *need = NULL;
        if (option == HTML)
            wanted->page = optarg;
        else if (!lap_take_page_option(options, option, optarg, &need) &&
                 lap_parse_record_option(options, option, argv))
            return LAP_EXIT_USAGE;
        if (need)
            return lap_complain(LAP_EXIT_USAGE, "%s, not '%s'", need, optarg);
    }
    int status = lap_check_record_options(options);
    char **words = *wanted->lone ? wanted->lone : argv + optind;
    if (status == 0)
        status = take_target(wanted, words, argc - optind + (words == wanted->lone));
    if (status == 0)
        options->command = words;
    return status;
}
