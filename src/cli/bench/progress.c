#include "cli/bench/progress.h"

#include "console/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAR_COLUMNS = 20,
    USUAL_COLUMNS = 80
};

void lap_show_progress(lap_progress *progress, double share, const char *text) {
    size_t columns = progress->wanted ? lap_terminal_columns(stderr) : 0;
    const char *terminal = getenv("TERM");
    if (columns == 0 || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    /* A line that wrapped could not be drawn over. */
    int room = (columns == SIZE_MAX ? USUAL_COLUMNS : (int)columns) - BAR_COLUMNS - 2;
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
