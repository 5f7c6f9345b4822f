#include "cli/shaders/check.h"

#include "base/platform.h"
#include "console/complaints.h"
#include "console/terminal.h"
#include "watch/error_cause.h"

#include <string.h>

#define TRIAL_LEAD "failed: "
#ifdef __EMSCRIPTEN__
#define WHAT_SHAPES_SHADERS "its shaders"
#else
#define WHAT_SHAPES_SHADERS "its shaders, its arguments or --api"
#endif

static const char digits[] = "0123456789";

void lap_begin_edit_check(lap_edit_check *check, const lap_edit_set *set) {
    *check = (lap_edit_check){.set = set};
    if (set)
        check->failure = set->failure;
}

/* The first ":LINE:COLUMN" in a compiler's message, or an empty text. */
static lap_words position_in(const char *message) {
    for (const char *at = message; (at = strchr(at, ':')); at++) {
        size_t line = strspn(at + 1, digits);
        size_t column = line && at[1 + line] == ':' ? strspn(at + 2 + line, digits) : 0;
        if (column)
            return lap_say("%.*s", (int)(2 + line + column), at);
    }
    return (lap_words){""};
}

static lap_words last_line_of(const char *message) {
    lap_words last = {""};
    for (size_t length; *(message += strspn(message, " \t\r\n")); message += length) {
        length = strcspn(message, "\r\n");
        last = lap_say("%.*s", (int)length, message);
    }
    return last;
}

/* The error on one line, without what only leads up to it or gives its position again. */
static lap_words gist_of(const char *message) {
    static const char lead[] = "error: ";
    /* wgpu works inwards from the function that is invalid, and gives the cause last. */
    if (strstr(message, "Shader validation error"))
        return last_line_of(message);
    lap_words cause = {""};
    lap_quote_error_cause(cause.text, 600, message);
    char *position = strstr(cause.text, " ┌─");
    if (position)
        *position = '\0';
    const char *start = strstr(cause.text, lead);
    return start && start[strlen(lead)] ? lap_say("%s", start + strlen(lead)) : cause;
}

static lap_words describe(const lap_edit_check *check, size_t index, lap_edit_fate fate,
                          const char *message) {
    const lap_shader_folder *folder = check->set->folder;
    const char *path = folder->edited.items[index].path;
    lap_words gist = gist_of(message);
    if (fate == LAP_EDIT_SUSPECTED)
        return lap_say("%s: the program had an error that it did not have before: %s",
                       lap_name_edits(folder).text, gist.text);
    return lap_say("%s%s: the edit %s: %s", path, position_in(message).text,
                   fate == LAP_EDIT_REJECTED ? "does not compile" : "does not fit its pipeline",
                   gist.text);
}

void lap_hear_edit_report(lap_edit_check *check, const char *report) {
    uint64_t original;
    lap_edit_fate fate;
    const char *message = check->set ? lap_read_edit_report(report, &original, &fate) : NULL;
    const lap_edit *edit = message ? lap_find_edit(check->set->edits, original) : NULL;
    if (!edit || lap_edit_failed(check) ||
        (fate == LAP_EDIT_SUSPECTED && check->set->folder->original_had_errors))
        return;
    size_t index = (size_t)(edit - check->set->edits.items);
    if (fate == LAP_EDIT_SWAPPED) {
        check->swapped[index] = true;
        return;
    }
    check->failure = describe(check, index, fate, message);
    snprintf(check->message.text, sizeof check->message.text, "%s", message);
}

void lap_end_edit_check(lap_edit_check *check) {
    if (!check->set || lap_edit_failed(check))
        return;
    size_t first = 0, count = 0;
    for (size_t index = check->set->edits.count; index-- > 0;)
        if (!check->swapped[index]) {
            first = index;
            count++;
        }
    check->unmatched = count > 0;
    if (count > 0)
        check->failure = lap_say("%s%s: the program never created the shader that this file came "
                                 "from. If " WHAT_SHAPES_SHADERS
                                 " have changed, record it and run " LAP_COMMAND " shaders again.",
                                 check->set->folder->edited.items[first].path,
                                 count > 1 ? lap_say(" (and %zu more)", count - 1).text : "");
}

void lap_print_edit_message(const lap_edit_check *check, const char *margin) {
    const char *line = check->message.text;
    /* A message of one line is in the failure already. */
    if (!strchr(line, '\n'))
        return;
    for (size_t length; *line; line += length + (line[length] == '\n')) {
        length = strcspn(line, "\n");
        if (strspn(line, " \r") >= length)
            continue;
        fputs(margin, stderr);
        lap_print_text(stderr, lap_say("%.*s", (int)length, line).text);
        fputc('\n', stderr);
    }
}

void lap_complain_of_edit(const lap_edit_check *check) {
    lap_complain(0, "%s", check->failure.text);
    lap_print_edit_message(check, "  ");
}

lap_words lap_edit_trial_failure(const lap_edit_check *check) {
    return lap_say(TRIAL_LEAD "%s", check->failure.text);
}

bool lap_is_edit_trial_failure(const lap_edit_set *set, const char *how) {
    size_t lead = strlen(TRIAL_LEAD);
    return set && strncmp(how, TRIAL_LEAD, lead) == 0 &&
           strncmp(how + lead, set->folder->path, strlen(set->folder->path)) == 0 &&
           strchr(how, ':');
}
