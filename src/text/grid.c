#include "text/grid.h"

#include "base/memory.h"
#include "text/escapes.h"
#include "text/wrapping.h"

enum {
    GAP = 2,
    FAIR_NAME_COLUMNS = 20,
    MAX_NAME_COLUMNS = 60,
    MAX_COLUMNS = 200 /* Where there is no terminal. */
};

struct lap_grid {
    lap_output *output; /* NULL while the rows are being measured. */
    lap_cell_style styles[LAP_GRID_CELLS];
    size_t name_room; /* A longer name gets its own line. */
    size_t name_width, widths[LAP_GRID_CELLS];
    size_t rows, fitting_rows; /* The second counts those whose names have room. */
};

static size_t cell_columns(const lap_grid *grid) {
    size_t columns = 0;
    for (size_t cell = 0; cell < LAP_GRID_CELLS; cell++)
        columns += grid->styles[cell] ? GAP + grid->widths[cell] : 0;
    return columns;
}

static void measure_row(lap_grid *grid, const lap_grid_row *row) {
    size_t used = GAP * row->depth + lap_text_columns(row->name);
    grid->rows++;
    if (used <= grid->name_room) {
        grid->name_width = LAP_MAX(grid->name_width, used);
        grid->fitting_rows++;
    }
    for (size_t cell = 0; cell < LAP_GRID_CELLS; cell++)
        if (grid->styles[cell])
            grid->widths[cell] = LAP_MAX(grid->widths[cell], lap_text_columns(row->cells[cell]));
}

/* In a narrow terminal the remark gives up its alignment, and then its place on the line. */
static void put_remark(const lap_grid *grid, size_t owed, const char *remark) {
    lap_output *output = grid->output;
    size_t end = grid->name_width + cell_columns(grid) + GAP + lap_text_columns(remark);
    size_t columns = output->terminal_columns ? output->terminal_columns : MAX_COLUMNS;
    if (*remark && end - owed <= columns) {
        lap_put_format(output, "%*s", GAP + (end <= columns ? (int)owed : 0), "");
        lap_put_escaped(output, remark);
        lap_put(output, "\n");
    } else {
        lap_put(output, "\n");
        lap_put_wrapped(output, "        ", remark, LAP_NOTE_COLUMNS);
    }
}

static void put_row(const lap_grid *grid, const lap_grid_row *row) {
    lap_output *output = grid->output;
    size_t used = GAP * row->depth + lap_text_columns(row->name);
    lap_put(output, row->heading ? "\n" : "");
    if (used > grid->name_width) {
        lap_put_indented(output, GAP * row->depth, row->name);
        used = 0;
    } else {
        lap_put_format(output, "%*s", GAP * (int)row->depth, "");
        lap_put_escaped(output, row->name);
    }
    /* Spaces are owed until something follows them, so that no line ends in any. */
    size_t owed = grid->name_width - used;
    for (size_t cell = 0; cell < LAP_GRID_CELLS; cell++) {
        if (!grid->styles[cell])
            continue;
        const char *text = row->cells[cell];
        size_t spare = grid->widths[cell] - lap_text_columns(text);
        bool right = grid->styles[cell] == LAP_CELL_RIGHT;
        owed += GAP + (right ? spare : 0);
        if (*text) {
            lap_put_format(output, "%*s%s", (int)owed, "", text);
            owed = 0;
        }
        owed += right ? 0 : spare;
    }
    put_remark(grid, owed, row->remark);
}

void lap_add_grid_row(lap_grid *grid, const lap_grid_row *row) {
    lap_grid_row filled = *row;
    for (size_t cell = 0; cell < LAP_GRID_CELLS; cell++)
        filled.cells[cell] = filled.cells[cell] ? filled.cells[cell] : "";
    filled.remark = filled.remark ? filled.remark : "";
    if (grid->output)
        put_row(grid, &filled);
    else
        measure_row(grid, &filled);
}

void lap_add_folded_rows(lap_grid *grid, size_t depth, size_t count, const char *const *cells) {
    char name[48];
    snprintf(name, sizeof name, "… %zu more", count);
    lap_grid_row row = {.name = name, .depth = depth};
    if (cells)
        memcpy((void *)row.cells, (const void *)cells, sizeof row.cells);
    if (count)
        lap_add_grid_row(grid, &row);
}

void lap_add_grid_line(lap_grid *grid, const char *text) {
    if (grid->output)
        lap_put_format(grid->output, "%s\n", text);
}

static size_t room_for_names(const lap_grid *grid, const lap_output *output) {
    return lap_columns_left(output, cell_columns(grid), MAX_NAME_COLUMNS);
}

void lap_put_grid(lap_output *output, const lap_cell_style styles[LAP_GRID_CELLS],
                  void (*add_rows)(lap_grid *grid, const void *user), const void *user) {
    lap_grid full = {.name_room = lap_columns_left(output, 0, MAX_NAME_COLUMNS)};
    memcpy(full.styles, styles, sizeof full.styles);
    add_rows(&full, user);
    lap_grid lean = full;
    for (size_t cell = 0; cell < LAP_GRID_CELLS; cell++)
        if (styles[cell] == LAP_CELL_LEFT_IF_ROOM)
            lean.styles[cell] = LAP_CELL_HIDDEN;
    bool cramped = room_for_names(&full, output) < LAP_MIN(full.name_width, FAIR_NAME_COLUMNS);
    lap_grid *const choices[] = {&full, &lean};
    for (size_t index = 0; index < LAP_COUNT(choices); index++) {
        lap_grid *grid = choices[index];
        grid->name_room = room_for_names(grid, output);
        if (grid->name_width <= grid->name_room)
            continue;
        grid->name_width = grid->rows = grid->fitting_rows = 0;
        add_rows(grid, user);
    }
    cramped |= lean.fitting_rows > full.fitting_rows + full.rows / 5;
    lap_grid *grid = cramped ? &lean : &full;
    grid->output = output;
    add_rows(grid, user);
}
