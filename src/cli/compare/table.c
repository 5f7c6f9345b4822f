/* Verdicts for a terminal. */
#include "cli/compare/words.h"
#include "console/terminal.h"

#include <stdio.h>
#include <string.h>

/* The rows are gone through to find the widths, and then to print. */
typedef struct table {
    FILE *file;
    const lap_comparison *comparison;
    size_t name_room, name_width, widths[LAP_CELLS];
    bool noted;
} table;

static size_t name_columns(const lap_table_row *row) {
    return 2 * (size_t)row->depth + lap_print_text(NULL, row->name.text);
}

static size_t cell_columns(const table *out) {
    size_t columns = 0;
    for (size_t cell = 0; cell < LAP_CELLS; cell++)
        columns += lap_has_cell(out->comparison, cell) ? 2 + out->widths[cell] : 0;
    return columns;
}

static void measure_row(void *user, const lap_table_row *row) {
    table *out = user;
    if (name_columns(row) <= out->name_room)
        out->name_width = LAP_MAX(out->name_width, name_columns(row));
    for (size_t cell = 0; cell < LAP_CELLS; cell++)
        out->widths[cell] = LAP_MAX(out->widths[cell], lap_print_text(NULL, row->cells[cell].text));
}

static void print_row(void *user, const lap_table_row *row) {
    table *out = user;
    fprintf(out->file, "%s%*s", row->heading ? "\n" : "", 2 * (int)row->depth, "");
    lap_print_text(out->file, row->name.text);
    bool own_line = name_columns(row) > out->name_width;
    fputs(own_line ? "\n" : "", out->file);
    /* Spaces are owed until something follows them, so that no line ends in any. */
    size_t owed = out->name_width - (own_line ? 0 : name_columns(row));
    for (size_t cell = 0; cell < LAP_CELLS; cell++) {
        if (!lap_has_cell(out->comparison, cell))
            continue;
        const char *text = row->cells[cell].text;
        size_t spare = out->widths[cell] - lap_print_text(NULL, text);
        owed += 2 + (cell == LAP_VERDICT_CELL ? 0 : spare);
        if (*text) {
            fprintf(out->file, "%*s%s", (int)owed, "", text);
            owed = cell == LAP_VERDICT_CELL ? spare : 0;
        }
    }
    lap_end_row(out->file, out->name_width + cell_columns(out), owed, row->remark.text);
}

static void print_note(void *user, const char *id, const char *message) {
    (void)id;
    table *out = user;
    fputs(out->noted ? "" : "\n", out->file);
    out->noted = true;
    lap_print_note(out->file, message);
}

static void print_line(FILE *file, const char *before, const char *text) {
    fputs(before, file);
    lap_print_text(file, text);
    fputc('\n', file);
}

static void print_paragraph(FILE *file, const char *text) {
    size_t columns = lap_columns_left(file, 0, sizeof(lap_words));
    while (*text) {
        size_t length = lap_line_length(text, columns);
        print_line(file, "", lap_say("%.*s", (int)length, text).text);
        text += length + strspn(text + length, " ");
    }
}

void lap_print_verdict_table(FILE *file, const lap_result *result) {
    const lap_outcome *outcome = result->outcome;
    for (size_t index = 0; index < outcome->comparisons.count; index++) {
        const lap_comparison *each = &outcome->comparisons.items[index];
        fputs(index ? "\n" : "", file);
        print_paragraph(file, lap_headline(outcome, each).text);
        fputc('\n', file);
        if (each->terms.before)
            print_line(file, "old  ", each->terms.before->label);
        print_line(file, each->terms.before ? "new  " : "", each->terms.after->label);
        print_line(file, "", lap_method_text(each).text);
        table out = {.file = file, .comparison = each};
        lap_each_row(outcome, each, measure_row, &out);
        out.name_room = lap_name_columns(file, cell_columns(&out));
        lap_each_row(outcome, each, measure_row, &out);
        lap_each_row(outcome, each, print_row, &out);
        lap_each_note(outcome, each, print_note, &out);
    }
    if (result->ending)
        print_line(file, "\n", lap_ending_text(result).text);
    if (outcome->gate)
        print_line(file, result->ending ? "" : "\n", lap_gate_text(outcome).text);
}
