/* Verdicts for a pull request or a CI job's summary. */
#include "cli/compare/words.h"
#include "console/characters.h"
#include "console/terminal.h"

#include <stdio.h>
#include <string.h>

typedef struct document {
    FILE *file;
    const lap_comparison *comparison;
    bool noted;
} document;

/* A user's text can make no markup, link or mention, and cannot leave its cell. */
static void put_text(FILE *file, const char *text) {
    for (const char *at = text; *at;) {
        bool links = (*at == ':' && at[1] && at[1] != ' ') ||
                     (*at == '.' && at - text >= 3 && strncmp(at - 3, "www", 3) == 0);
        char one[8];
        size_t bytes = lap_read_character(at, strlen(at)).bytes;
        bytes = LAP_MAX(bytes, 1);
        snprintf(one, sizeof one, "%.*s", (int)bytes, at);
        bool mentions = *at == '@' || *at == '#';
        if (links || mentions || strchr("\\`*_[]<>|&~$!", *at))
            fputc('\\', file);
        /* What this prints for a control character is a backslash and a letter: no escape. */
        lap_print_text(file, one);
        fputs(mentions ? "&#8203;" : "", file);
        at += bytes;
    }
}

static void put_row(void *user, const lap_table_row *row) {
    document *out = user;
    bool decided = strcmp(row->tone, "slower") == 0 || strcmp(row->tone, "faster") == 0;
    fputs(row->heading ? "\n| " : "| ", out->file);
    put_text(out->file, row->path.text);
    for (size_t cell = 0; cell < LAP_CELLS; cell++) {
        const char *bold = decided && cell == LAP_VERDICT_CELL ? "**" : "";
        if (lap_has_cell(out->comparison, cell))
            fprintf(out->file, " | %s%s%s", bold, row->cells[cell].text, bold);
    }
    fputs(" | ", out->file);
    put_text(out->file, row->remark.text);
    fputs(" |\n", out->file);
    if (row->heading)
        fputs(out->comparison->terms.before ? "|---|--:|--:|--:|--:|---|---|\n"
                                            : "|---|--:|--:|---|\n",
              out->file);
}

static void put_line(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    put_text(file, text);
    fputs(after, file);
}

static void put_note(void *user, const char *id, const char *message) {
    (void)id;
    document *out = user;
    put_line(out->file, out->noted ? "- " : "\n- ", message, "\n");
    out->noted = true;
}

void lap_print_verdict_markdown(FILE *file, const lap_result *result) {
    const lap_outcome *outcome = result->outcome;
    if (outcome->gate)
        put_line(file, "**", lap_gate_text(outcome).text, "**\n\n");
    for (size_t index = 0; index < outcome->comparisons.count; index++) {
        const lap_comparison *each = &outcome->comparisons.items[index];
        put_line(file, index ? "\n### " : "### ", each->terms.after->label, "");
        if (each->terms.before)
            put_line(file, " against ", each->terms.before->label, "");
        put_line(file, "\n\n", lap_headline(outcome, each).text, "");
        put_line(file, "\n\nDevice: ", lap_method_text(each).text, "\n");
        document out = {.file = file, .comparison = each};
        lap_each_row(outcome, each, put_row, &out);
        lap_each_note(outcome, each, put_note, &out);
    }
    if (result->ending)
        put_line(file, "\n", lap_ending_text(result).text, "\n");
}
