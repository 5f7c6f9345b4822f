#include "cli/queue/common.h"

#include "console/complaints.h"
#include "queue/nesting.h"
#include "queue/nodes.h"
#include "text/characters.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool lap_read_whole(const char *text, uint64_t most, uint64_t *value, const char **rest) {
    char *end;
    *value = strtoull(text, &end, 10);
    *rest = end;
    return isdigit((unsigned char)*text) && *value <= most;
}

bool lap_choose_gpu(const char *option, unsigned *gpu) {
    const char *text = option ? option : getenv("GPULAP_GPU"), *rest;
    if (!text || (!option && !*text)) {
        const lap_enclosing_jobs *jobs = lap_find_enclosing_jobs();
        *gpu = jobs->count ? jobs->items[0].gpu : lap_default_gpu("");
        return true;
    }
    uint64_t number;
    if (!lap_read_whole(text, LAP_MAX_GPUS - 1, &number, &rest) || *rest)
        return lap_complain(false, "%s needs a number from 0 to %d, not '%s'",
                            option ? "--gpu" : "GPULAP_GPU", LAP_MAX_GPUS - 1, text);
    *gpu = (unsigned)number;
    return true;
}

bool lap_is_called_pgpu(void) {
    return strcmp(program_invocation_short_name, "pgpu") == 0;
}

lap_json *lap_begin_queue_json(void) {
    static lap_json compact;
    if (!lap_is_called_pgpu())
        return lap_json_begin(stdout);
    compact = (lap_json){.output.file = stdout};
    lap_json_open_document(&compact);
    return &compact;
}

void lap_end_queue_json(lap_json *json) {
    lap_json_end(json);
    if (!json->indented)
        putchar('\n');
}

lap_holder_text lap_show_holder(lap_card_holder holder) {
    lap_holder_text shown = {.text = "another program, which has locked its device"};
    if (holder.uid < 0)
        return shown;
    char pid[32] = "";
    if (holder.pid)
        snprintf(pid, sizeof pid, " (pid %d)", holder.pid);
    const struct passwd *account = getpwuid((uid_t)holder.uid);
    if (account)
        snprintf(shown.user, sizeof shown.user, "%s", account->pw_name);
    else
        snprintf(shown.user, sizeof shown.user, "%" PRId64, holder.uid);
    if (holder.uid == geteuid())
        snprintf(shown.text, sizeof shown.text, "a job of yours from another queue folder%s", pid);
    else
        snprintf(shown.text, sizeof shown.text, "a job of user %s%s", shown.user, pid);
    return shown;
}

int lap_parse_query(lap_query *query, lap_query_kind kind, const char *help, int argc,
                    char **argv) {
    enum {
        GPU = 256,
        HELP,
        JSON,
        PACE,
        DAYS
    };
    struct option known[] = {
        {"gpu", required_argument, NULL, GPU},   {"help", no_argument, NULL, HELP},
        {"json", no_argument, NULL, JSON},       {"pace", no_argument, NULL, PACE},
        {"days", required_argument, NULL, DAYS}, {0}};
    if (kind != LAP_WITH_HISTORY)
        known[kind == LAP_WITH_JSON ? 3 : 2] = (struct option){0};
    *query = (lap_query){.days = 7};
    const char *gpu = NULL, *rest;
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == '?' || option == ':')
            return lap_refuse_option(option, argv);
        if (option == 'h' || option == HELP) {
            query->help = true;
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option == DAYS &&
            (!lap_read_whole(optarg, 36500, &query->days, &rest) || *rest || query->days == 0))
            return lap_complain(LAP_EXIT_USAGE, "--days needs a number from 1 to 36500, not '%s'",
                                optarg);
        query->json |= option == JSON;
        query->pace |= option == PACE;
        gpu = option == GPU ? optarg : gpu;
    }
    if (optind < argc)
        return lap_complain(LAP_EXIT_USAGE, "unexpected argument '%s'", argv[optind]);
    lap_borrow_user_folders();
    return lap_choose_gpu(gpu, &query->gpu) ? EXIT_SUCCESS : LAP_EXIT_USAGE;
}

lap_duration_text lap_show_duration(int64_t ns) {
    lap_duration_text shown = {"-"};
    int64_t seconds = ns / GPULAP_SECOND;
    if (seconds >= 3600)
        snprintf(shown.text, sizeof shown.text, "%" PRId64 "h%02dm", seconds / 3600,
                 (int)(seconds / 60 % 60));
    else if (seconds >= 60)
        snprintf(shown.text, sizeof shown.text, "%dm%02ds", (int)seconds / 60, (int)seconds % 60);
    else if (ns >= GPULAP_SECOND - GPULAP_MILLISECOND / 2)
        snprintf(shown.text, sizeof shown.text, "%.1f s", (double)ns / GPULAP_SECOND);
    else if (ns >= 0)
        snprintf(shown.text, sizeof shown.text, "%.3g ms", (double)ns / GPULAP_MILLISECOND);
    return shown;
}

void lap_print_cell(const char *text, size_t width) {
    for (size_t taken = lap_print_text(stdout, text); taken < width; taken++)
        putchar(' ');
}

void lap_put_foreign_text(lap_json *json, const char *key, const char *text) {
    char clean[PATH_MAX];
    size_t length = 0;
    for (const char *end = text + strlen(text); text < end && length + MB_LEN_MAX < sizeof clean;) {
        lap_character character = lap_read_character(text, (size_t)(end - text));
        size_t size = character.bytes;
        bool valid = size > 0 && character.code <= 0x10FFFF;
        memcpy(clean + length, valid ? text : "\xEF\xBF\xBD", valid ? size : 3);
        length += valid ? size : 3;
        text += valid ? size : 1;
    }
    clean[length] = '\0';
    lap_json_text(json, key, length ? clean : NULL);
}
