#include "cli/queue/request.h"

#include "cli/queue/amounts.h"
#include "cli/queue/common.h"
#include "console/complaints.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: gpulap run [OPTION]... -- COMMAND [ARGUMENT]...\n"
    "Wait for the GPU's queue, then run a command.\n"
    "\n"
    "      --class CLASS    interactive (default), test, bench, clip, render, truth or search\n"
    "      --as NAME        the job's session (default: the repository's name)\n"
    "      --budget TIME    such as 90s or 1h30m; at twice this the job is stopped\n"
    "      --memory SIZE    the job's memory limit, such as 512M or 32G (default: "
    "24G)\n"
    "      --no-queue       start at once, even if another job has the GPU\n" LAP_GPU_HELP
        LAP_HELP_HELP "\n"
    "The exit status is the command's own, or 124 if the job ran past its budget, 127 if it "
    "could\nnot start, or 137 if it ran out of memory.\n"
    "\nExamples:\n"
    "  gpulap run --class bench -- ./bench\n"
    "  gpulap run --class render --budget 20m --memory 8G -- ./render scene.obj\n";

enum {
    CLASS = 256,
    AS,
    BUDGET,
    MEMORY,
    GPU,
    NO_QUEUE,
    ALONE,
    EXCLUSIVE,
    HELP
};

static const char *repository_name(char folder[PATH_MAX]) {
    char marker[PATH_MAX];
    if (!getcwd(folder, PATH_MAX))
        return "";
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0')
        if (lap_path(marker, "%s/.git", folder) && access(marker, F_OK) == 0)
            return slash + 1;
    return "";
}

static void name_session(char *session, const char *given) {
    char folder[PATH_MAX];
    const char *name = given ? given : repository_name(folder);
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        name = "unknown";
    size_t length = 0;
    for (const char *at = name; *at && length < LAP_MAX_SESSION_BYTES; at++) {
        unsigned char byte = (unsigned char)*at;
        bool continues_character = (byte & 0xC0) == 0x80 && at > name && (at[-1] & 0x80);
        if (!continues_character)
            session[length++] = (char)((byte < 0x80 && isalnum(byte)) || byte == '.' ? byte : '_');
    }
}

static void make_label(char *label, size_t size, char **command) {
    size_t length = 0;
    for (char **word = command; *word && length < size; word++)
        length +=
            (size_t)snprintf(label + length, size - length, word == command ? "%s" : " %s", *word);
    for (char *at = label; (at = strpbrk(at, "\t\n\r"));)
        *at = ' ';
}

/* Returns what the option needs, if its value is not that; else NULL. */
static const char *take_value(lap_request *request, int option, const char *value) {
    switch (option) {
    case CLASS:
        request->kind = lap_class_named(value);
        return request->kind < LAP_CLASS_COUNT
                   ? NULL
                   : "--class needs interactive, test, bench, clip, render, truth or search";
    case BUDGET:
        return lap_read_budget(value, &request->budget_ns)
                   ? NULL
                   : "--budget needs a time such as 90s, 20m or 1h30m";
    case MEMORY:
        request->memory_given = true;
        return lap_read_memory_size(value, &request->memory_bytes)
                   ? NULL
                   : "--memory needs a whole size of 1M or more, such as 512M or 32G";
    default:
        return NULL;
    }
}

/* The word after --alone is its reason only if the command still follows a double dash. */
static bool reason_follows(char **words) {
    if (!*words || **words == '-')
        return false;
    while (*words && strcmp(*words, "--") != 0)
        words++;
    return *words != NULL;
}

int lap_parse_request(lap_request *request, int argc, char **argv) {
    static const struct option known[] = {
        {"class", required_argument, NULL, CLASS},   {"as", required_argument, NULL, AS},
        {"budget", required_argument, NULL, BUDGET}, {"memory", required_argument, NULL, MEMORY},
        {"gpu", required_argument, NULL, GPU},       {"no-queue", no_argument, NULL, NO_QUEUE},
        {"alone", optional_argument, NULL, ALONE},   {"exclusive", no_argument, NULL, EXCLUSIVE},
        {"help", no_argument, NULL, HELP},           {0}};
    lap_class usual = lap_class_named(getenv("PGPU_CLASS"));
    *request = (lap_request){.kind = usual < LAP_CLASS_COUNT ? usual : LAP_INTERACTIVE,
                             .memory_bytes = UINT64_C(24) << 30};
    const char *session = NULL, *gpu = NULL;
    for (int option; (option = getopt_long(argc, argv, "+:h", known, NULL)) != -1;) {
        if (option == 'h' || option == HELP) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option == '?' || option == ':')
            return lap_refuse_option(option, argv);
        const char *need = take_value(request, option, optarg);
        if (need)
            return lap_complain(LAP_EXIT_USAGE, "%s, not '%s'", need, optarg);
        session = option == AS ? optarg : session;
        gpu = option == GPU ? optarg : gpu;
        request->unqueued |= option == NO_QUEUE;
        request->alone |= option == ALONE || option == EXCLUSIVE;
        optind += option == ALONE && !optarg && reason_follows(argv + optind);
    }
    if (optind == argc)
        return lap_complain(LAP_EXIT_USAGE, "run needs a command: gpulap run -- ./app");
    if (!lap_choose_gpu(gpu, &request->gpu))
        return LAP_EXIT_USAGE;
    request->command = argv + optind;
    if (!request->budget_ns)
        request->budget_ns = lap_class_budget_ns(request->kind);
    lap_description *description = &request->description;
    name_session(description->session, session);
    make_label(description->label, sizeof description->label, request->command);
    return EXIT_SUCCESS;
}
