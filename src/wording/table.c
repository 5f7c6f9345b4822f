/* Verdicts for a terminal. */
#include "text/escapes.h"
#include "text/grid.h"
#include "text/wrapping.h"
#include "wording/output_words.h"
#include "wording/ranking.h"

#include <string.h>

typedef struct verdict_rows {
    const lap_outcome *outcome;
    const lap_comparison *comparison;
} verdict_rows;

static void add_row(void *grid, const lap_verdict_row *row) {
    lap_grid_row shown = {
        .name = row->name.text, .remark = row->remark.text, .heading = row->heading};
    for (size_t cell = 0; cell < LAP_CELLS; cell++)
        shown.cells[cell] = row->cells[cell].text;
    lap_add_grid_row(grid, &shown);
}

static void add_rows(lap_grid *grid, const void *user) {
    const verdict_rows *rows = user;
    lap_each_row(rows->outcome, rows->comparison, add_row, grid);
}

static void put_rows(lap_output *output, const lap_outcome *outcome,
                     const lap_comparison *comparison) {
    lap_cell_style styles[LAP_GRID_CELLS] = {LAP_CELL_HIDDEN};
    for (size_t cell = 0; cell < LAP_CELLS; cell++)
        if (lap_has_cell(comparison, cell))
            styles[cell] = cell == LAP_VERDICT_CELL ? LAP_CELL_LEFT : LAP_CELL_RIGHT;
    lap_put_grid(output, styles, add_rows, &(verdict_rows){outcome, comparison});
}

typedef struct note_list {
    lap_output *output;
    bool begun;
} note_list;

static void put_note(void *user, const char *id, const char *message) {
    (void)id;
    note_list *notes = user;
    lap_put(notes->output, notes->begun ? "" : "\n");
    notes->begun = true;
    lap_put_note(notes->output, message);
}

static void put_line(lap_output *output, const char *before, const char *text) {
    lap_put(output, before);
    lap_put_escaped(output, text);
    lap_put(output, "\n");
}

static void put_paragraph(lap_output *output, const char *text) {
    size_t columns = lap_columns_left(output, 0, sizeof(lap_words));
    while (*text) {
        size_t length = lap_line_length(text, columns);
        put_line(output, "", lap_say("%.*s", (int)length, text).text);
        text += length + strspn(text + length, " ");
    }
}

static void add_ranked_rows(lap_grid *grid, const void *result) {
    lap_each_ranked_row(result, add_row, grid);
}

static void put_ranking(lap_output *output, const lap_verdict_report *result) {
    static const lap_cell_style styles[LAP_GRID_CELLS] = {
        LAP_CELL_RIGHT, LAP_CELL_RIGHT, LAP_CELL_RIGHT, LAP_CELL_RIGHT, LAP_CELL_LEFT};
    put_paragraph(output, lap_ranking_headline(result).text);
    put_line(output, "\n", lap_ranking_method_text(result).text);
    lap_put_grid(output, styles, add_ranked_rows, result);
    lap_each_ranking_note(result, put_note, &(note_list){.output = output});
}

static void put_outputs(lap_output *output, const lap_output_result *outputs) {
    put_paragraph(output, lap_outputs_summary(outputs).text);
    for (size_t index = 0; index < outputs->difference_count; index++)
        put_paragraph(output, lap_difference_text(outputs, index).text);
}

void lap_put_verdict_table(lap_output *output, const lap_verdict_report *result) {
    const lap_outcome *outcome = result->outcome;
    if (result->ranking)
        put_ranking(output, result);
    for (size_t index = 0; lap_shows_pairs(result) && index < outcome->comparisons.count; index++) {
        const lap_comparison *each = &outcome->comparisons.items[index];
        lap_put(output, index || result->ranking ? "\n" : "");
        put_paragraph(output, lap_headline(outcome, each).text);
        put_outputs(output, &each->terms.after->outputs);
        lap_put(output, "\n");
        if (each->terms.before)
            put_line(output, "old  ", lap_old_label(&each->terms).text);
        put_line(output, each->terms.before ? "new  " : "", each->terms.after->label);
        put_line(output, "", lap_method_text(each).text);
        put_rows(output, outcome, each);
        lap_each_note(outcome, each, put_note, &(note_list){.output = output});
    }
    lap_each_failure(result, put_note, &(note_list){.output = output});
    if (result->ending)
        put_line(output, "\n", lap_ending_text(result).text);
    if (outcome->gate)
        put_line(output, result->ending ? "" : "\n", lap_gate_text(outcome).text);
}
