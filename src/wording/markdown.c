/* Verdicts for a pull request or a CI job's summary. */
#include "text/characters.h"
#include "text/escapes.h"
#include "wording/output_words.h"
#include "wording/ranking.h"

#include <string.h>

typedef struct document {
    lap_output *output;
    const lap_comparison *comparison; /* NULL for a ranking, which has every cell. */
    bool noted;
} document;

/* A user's text can make no markup, link or mention, and cannot leave its cell. */
static void put_text(lap_output *output, const char *text) {
    for (const char *at = text; *at;) {
        bool links = (*at == ':' && at[1] && at[1] != ' ') ||
                     (*at == '.' && at - text >= 3 && strncmp(at - 3, "www", 3) == 0);
        size_t bytes = lap_read_character(at, strlen(at)).bytes;
        bytes = LAP_MAX(bytes, 1);
        bool mentions = *at == '@' || *at == '#';
        if (links || mentions || strchr("\\`*_[]<>|&~$!", *at))
            lap_put(output, "\\");
        /* A control character becomes a backslash and a letter, which Markdown leaves alone. */
        lap_put_escaped_bytes(output, at, bytes);
        lap_put(output, mentions ? "&#8203;" : "");
        at += bytes;
    }
}

static void put_row(void *user, const lap_verdict_row *row) {
    document *out = user;
    bool decided = strcmp(row->tone, "slower") == 0 || strcmp(row->tone, "faster") == 0;
    lap_put(out->output, row->heading ? "\n| " : "| ");
    put_text(out->output, row->name.text);
    for (size_t cell = 0; cell < LAP_CELLS; cell++) {
        const char *bold = decided && cell == LAP_VERDICT_CELL ? "**" : "";
        if (!out->comparison || lap_has_cell(out->comparison, cell))
            lap_put_format(out->output, " | %s%s%s", bold, row->cells[cell].text, bold);
    }
    lap_put(out->output, " | ");
    put_text(out->output, row->remark.text);
    lap_put(out->output, " |\n");
    if (row->heading)
        lap_put(out->output, !out->comparison || out->comparison->terms.before
                                 ? "|---|--:|--:|--:|--:|---|---|\n"
                                 : "|---|--:|--:|---|\n");
}

static void put_line(lap_output *output, const char *before, const char *text, const char *after) {
    lap_put(output, before);
    put_text(output, text);
    lap_put(output, after);
}

static void put_note(void *user, const char *id, const char *message) {
    (void)id;
    document *out = user;
    put_line(out->output, out->noted ? "- " : "\n- ", message, "\n");
    out->noted = true;
}

static void put_ranking(lap_output *output, const lap_verdict_report *result) {
    put_line(output, "", lap_ranking_headline(result).text, "");
    put_line(output, "\n\nDevice: ", lap_ranking_method_text(result).text, "\n");
    document out = {.output = output};
    lap_each_ranked_row(result, put_row, &out);
    lap_each_ranking_note(result, put_note, &out);
}

static void put_outputs(lap_output *output, const lap_output_result *outputs) {
    if (outputs->verdict != LAP_OUTPUTS_NOT_ASKED)
        put_line(output, "\n\n", lap_outputs_summary(outputs).text, "");
    for (size_t index = 0; index < outputs->difference_count; index++)
        put_line(output, index ? "\n- " : "\n\n- ", lap_difference_text(outputs, index).text, "");
}

void lap_put_verdict_markdown(lap_output *output, const lap_verdict_report *result) {
    const lap_outcome *outcome = result->outcome;
    if (outcome->gate)
        put_line(output, "**", lap_gate_text(outcome).text, "**\n\n");
    if (result->ranking)
        put_ranking(output, result);
    for (size_t index = 0; lap_shows_pairs(result) && index < outcome->comparisons.count; index++) {
        const lap_comparison *each = &outcome->comparisons.items[index];
        lap_put(output, index || result->ranking ? "\n### " : "### ");
        if (each->terms.before)
            put_line(output, "", lap_old_label(&each->terms).text, " → ");
        put_text(output, each->terms.after->label);
        put_line(output, "\n\n", lap_headline(outcome, each).text, "");
        put_outputs(output, &each->terms.after->outputs);
        put_line(output, "\n\nDevice: ", lap_method_text(each).text, "\n");
        document out = {.output = output, .comparison = each};
        lap_each_row(outcome, each, put_row, &out);
        lap_each_note(outcome, each, put_note, &out);
    }
    lap_each_failure(result, put_note, &(document){.output = output});
    if (result->ending)
        put_line(output, "\n", lap_ending_text(result).text, "\n");
}
