#include "cli/bench/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

enum {
    BAR_COLUMNS = 20,
    USUAL_COLUMNS = 80
};

void lap_show_progress(lap_progress *progress, double share, const char *text) {
    struct winsize size;
    const char *terminal = getenv("TERM");
    if (!progress->wanted || ioctl(fileno(stderr), TIOCGWINSZ, &size) != 0 ||
        (terminal && strcmp(terminal, "dumb") == 0))
        return;
    /* A line that wrapped could not be drawn over. */
    int room = (size.ws_col ? size.ws_col : USUAL_COLUMNS) - BAR_COLUMNS - 2;
    if (room < 0)
        return;
    char bar[BAR_COLUMNS * sizeof "█"], *end = bar;
    for (int column = 0; column < BAR_COLUMNS; column++)
        end = stpcpy(end, column + 0.5 < share * BAR_COLUMNS ? "█" : "░");
    fprintf(stderr, "\r%s %.*s\033[K", bar, room, text);
    progress->drawn = true;
}

void lap_clear_progress(lap_progress *progress) {
    fputs(progress->drawn ? "\r\033[K" : "", stderr);
    progress->drawn = false;
}
