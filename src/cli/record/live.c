#include "cli/record/live.h"

#include "cli/summary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    TERMINAL_INTERVAL_NS = 250 * GPULAP_MILLISECOND,
    LOG_INTERVAL_NS = GPULAP_SECOND,
    ROWS_FOR_PROGRAM = 4
};

/* VT100 sequences. */
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define DOWN_OR_SCROLL "\033D"
#define UP "\033[%dA"
#define SCROLL_WITHIN "\033[1;%dr"
#define SCROLL_ALL "\033[r"
#define TO_ROW "\033[%d;1H"
#define ERASE_BELOW "\033[J"
#define ERASE_RIGHT "\033[K"
#define NO_WRAP "\033[?7l"
#define WRAP "\033[?7h"

static void give_rows_back(lap_live *live, FILE *out) {
    if (live->rows)
        fputs(SAVE_CURSOR SCROLL_ALL RESTORE_CURSOR ERASE_BELOW, out);
    live->rows = 0;
}

void lap_clear_live(lap_live *live) {
    give_rows_back(live, stderr);
}

static void draw(lap_live *live, FILE *out, const char *table, int screen_rows) {
    int wanted = 0;
    for (const char *at = table; (at = strchr(at, '\n')); at++)
        wanted++;
    int rows = LAP_MIN(LAP_MAX(wanted, live->rows), screen_rows - ROWS_FOR_PROGRAM);
    if (rows != live->rows || screen_rows != live->screen_rows) {
        give_rows_back(live, out);
        for (int row = 0; row < rows; row++)
            fputs(DOWN_OR_SCROLL, out);
        fprintf(out, UP SAVE_CURSOR SCROLL_WITHIN RESTORE_CURSOR, rows, screen_rows - rows);
        live->rows = rows;
        live->screen_rows = screen_rows;
    }
    fputs(SAVE_CURSOR NO_WRAP, out);
    for (int row = screen_rows - rows + 1; row <= screen_rows; row++) {
        size_t length = strcspn(table, "\n");
        fprintf(out, TO_ROW ERASE_RIGHT "%.*s", row, (int)length, table);
        table += length + (table[length] != '\0');
    }
    fputs(WRAP RESTORE_CURSOR, out);
}

/* Its height, or 0 if standard error is no terminal that can be drawn on, or is another job's. */
static int terminal_rows(void) {
    struct winsize size;
    const char *type = getenv("TERM");
    bool usable = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 &&
                  size.ws_row > 2 * ROWS_FOR_PROGRAM && !(type && strcmp(type, "dumb") == 0) &&
                  tcgetpgrp(STDERR_FILENO) == getpgrp();
    return usable ? size.ws_row : 0;
}

void lap_refresh_live(lap_live *live, lap_channels *channels) {
    lap_part_report part;
    if (lap_now() < live->due_ns || !lap_live_report(channels, &part))
        return;
    int screen_rows = terminal_rows();
    live->due_ns = lap_now() + (screen_rows ? TERMINAL_INTERVAL_NS : LOG_INTERVAL_NS);
    /* One write, so that the program's output cannot land inside it. */
    char *table = NULL, *drawing = NULL;
    size_t table_size, drawing_size;
    FILE *table_out = open_memstream(&table, &table_size);
    FILE *out = open_memstream(&drawing, &drawing_size);
    if (table_out && out) {
        fputs("\nLive: ", table_out);
        lap_print_table(table_out, &(lap_report){.parts = &part, .part_count = 1}, NULL);
        fflush(table_out);
        if (screen_rows) {
            draw(live, out, table, screen_rows);
        } else {
            give_rows_back(live, out);
            fputs(table, out);
        }
        fflush(out);
        fwrite(drawing, 1, drawing_size, stderr);
    }
    if (table_out)
        fclose(table_out);
    if (out)
        fclose(out);
    free(table);
    free(drawing);
}
