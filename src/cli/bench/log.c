#include "cli/bench/log.h"

#include "console/terminal.h"

#include <string.h>

enum {
    SHOWN_BYTES = 2000
};

/* Returns whether anything came before the end. */
static bool seek_end(FILE *file) {
    return fseek(file, -SHOWN_BYTES, SEEK_END) == 0;
}

static bool read_line(FILE *file, char line[SHOWN_BYTES + 1]) {
    if (!fgets(line, SHOWN_BYTES + 1, file))
        return false;
    line[strcspn(line, "\r\n")] = '\0';
    return true;
}

void lap_show_trial_log(lap_trials *trials) {
    FILE *file = lap_open_trial_log(trials);
    if (!file)
        return;
    if (seek_end(file))
        fputs("  …\n", stderr);
    for (char line[SHOWN_BYTES + 1]; read_line(file, line);) {
        fputs("  ", stderr);
        lap_print_text(stderr, line);
        fputc('\n', stderr);
    }
    fclose(file);
}

/* A stack trace often follows an error, so the last line that speaks of one is preferred. */
lap_words lap_error_in_trial_log(lap_trials *trials) {
    lap_words last = {""}, error = {""};
    FILE *file = lap_open_trial_log(trials);
    if (!file)
        return last;
    seek_end(file);
    for (char line[SHOWN_BYTES + 1]; read_line(file, line);) {
        const char *text = line + strspn(line, " \t");
        if (!*text || strncmp(text, "gpulap: ", strlen("gpulap: ")) == 0)
            continue;
        last = lap_say("%.200s", text);
        if (strstr(text, "rror") || strstr(text, "ERROR"))
            error = last;
    }
    fclose(file);
    return *error.text ? error : last;
}
