/* Rows in aligned columns: a name, some cells and a remark. They fit the terminal, if there is one,
 * by giving a long name or remark a line of its own. */
#ifndef LAP_TEXT_GRID_H
#define LAP_TEXT_GRID_H

#include "base/output.h"

#include <stdbool.h>

enum {
    LAP_GRID_CELLS = 6
};

typedef enum lap_cell_style {
    LAP_CELL_HIDDEN,
    LAP_CELL_RIGHT,
    LAP_CELL_LEFT,
    LAP_CELL_LEFT_IF_ROOM /* Hidden where it would leave the names too little room. */
} lap_cell_style;

typedef struct lap_grid_row {
    const char *name; /* The grid escapes it. */
    size_t depth;
    const char *cells[LAP_GRID_CELLS]; /* Printed as they are. NULL is empty. */
    const char *remark;                /* May be empty or NULL. The grid escapes it too. */
    bool heading;                      /* An empty line goes before it. */
} lap_grid_row;

typedef struct lap_grid lap_grid;

/* Calls `add_rows` to find the widths, and then again to print. It must add the same each time. */
void lap_put_grid(lap_output *output, const lap_cell_style styles[LAP_GRID_CELLS],
                  void (*add_rows)(lap_grid *grid, const void *user), const void *user);

void lap_add_grid_row(lap_grid *grid, const lap_grid_row *row);

/* Stands for `count` rows that are left out, unless that is 0. Its cells may be NULL. */
void lap_add_folded_rows(lap_grid *grid, size_t depth, size_t count, const char *const *cells);

/* A line between rows, which has no part in their widths. */
void lap_add_grid_line(lap_grid *grid, const char *text);

#endif
