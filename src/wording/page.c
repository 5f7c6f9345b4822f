/* Verdicts as one page, which fetches nothing and needs no script. */
#include "wording/charts.h"
#include "wording/words.h"

#include <string.h>

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n";

static const char style[] =
    "<style>\n"
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1a1f29;--soft:#5b6472;"
    "--rule:#dfe3e9;--old:#6b7687;--new:#2563d9;--faster:#13753a;--slower:#c22b2b;"
    "--inconclusive:#8f5f00}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#0f1218;--card:#181c24;--ink:#e6e9ef;"
    "--soft:#9aa4b4;--rule:#2c333f;--old:#97a2b4;--new:#6ea4ff;--faster:#56cf85;--slower:#ff8078;"
    "--inconclusive:#e6b450}}\n"
    "body{margin:0 auto;padding:24px 16px;max-width:1120px;background:var(--page);"
    "color:var(--ink);font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:0 0 16px;font-size:24px}h2{margin:0;font:600 15px/1.9 ui-monospace,monospace}\n"
    "h2 span{display:block}h2 b{display:inline-block;width:3.2em;color:var(--tone)}\n"
    "section,.gate{margin:0 0 16px;padding:16px 20px;background:var(--card);"
    "border:1px solid var(--rule);border-radius:10px}\n"
    ".gate{border-left:5px solid var(--tone);font-weight:600}\n"
    "p,ul{margin:8px 0}small,li,footer,section p,thead{color:var(--soft)}\n"
    "section .lead{margin-top:0;color:var(--ink);font-size:17px;font-weight:600}\n"
    "ul{padding-left:20px}footer{font-size:13px}.scroll{overflow-x:auto}\n"
    "table{width:100%;margin:8px 0 12px;border-collapse:collapse;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{padding:6px 10px;border-bottom:1px solid var(--rule);text-align:right;"
    "white-space:nowrap}\n"
    "thead th{font-size:13px;font-weight:500}th:first-child,.words{text-align:left}\n"
    "tbody th,td.words{min-width:8em;white-space:normal}th:first-child{padding-left:0}\n"
    "small{display:block;max-width:17em;font-size:12.5px;overflow-wrap:normal}\n"
    ".faster,.passed{--tone:var(--faster)}.slower,.failed{--tone:var(--slower)}\n"
    ".inconclusive,.undecided,.unmeasured{--tone:var(--inconclusive)}\n"
    ".same,.neutral{--tone:var(--soft)}.old{--tone:var(--old)}.new{--tone:var(--new)}\n"
    ".verdict{padding:1px 9px;border:1px solid;border-radius:99px;color:var(--tone);"
    "font-size:13px;font-weight:600;white-space:nowrap}\n"
    "svg{display:block;margin-left:auto}.spread{width:300px}.bar{width:132px;margin-top:3px}\n"
    "text{fill:var(--soft);font-size:11px}circle{fill:var(--tone)}.band{fill:var(--rule)}\n"
    ".area{fill:var(--tone);opacity:.38}.runs{stroke:var(--tone);stroke-width:1.5}\n"
    ".axis{stroke:var(--soft);opacity:.5}\n"
    ".range{stroke:var(--tone);stroke-width:3;stroke-linecap:round}\n"
    "@media(max-width:1080px){tr{display:flex;flex-wrap:wrap;align-items:center;"
    "border-bottom:1px solid var(--rule)}\n"
    "thead th+th,td:empty{display:none}th,td{border:0}tbody th{flex:1 0 100%;padding-bottom:0}\n"
    "td[data-is]::before{content:attr(data-is);display:block;color:var(--soft);font-size:12px}\n"
    "td.words{flex:1}.spread{width:240px}}\n"
    "</style>\n";

static const char legend[] =
    "<p>A shape is the spread of frames, old above the line and new below, and a tick is the mean "
    "of one "
    "process run. A bar is the change with its interval, on a scale of its own; the grey band "
    "counts as the same. All the intervals hold together with 99% confidence.</p>";

typedef struct page {
    lap_output *output;
    const lap_comparison *comparison;
    lap_verdict_row heading; /* On a narrow screen each cell shows its own. */
    bool in_table, in_list;
} page;

static void put_text(lap_output *output, const char *before, const char *text, const char *after) {
    lap_put(output, before);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            lap_put_format(output, "\\x%02x", *text);
        else if (strchr("<>&\"'", *text))
            lap_put_format(output, "&#%d;", *text);
        else
            lap_put_bytes(output, text, 1);
    }
    lap_put(output, after);
}

static void end_table(page *out) {
    lap_put(out->output, out->in_table ? "</tbody></table></div>\n" : "");
    out->in_table = false;
}

static void put_heading(page *out, const lap_verdict_row *row) {
    bool first = !out->in_table;
    end_table(out);
    out->in_table = true;
    out->heading = *row;
    put_text(out->output, "<div class=\"scroll\"><table><thead><tr><th>", row->name.text, "</th>");
    for (size_t cell = 0; cell < LAP_VERDICT_CELL; cell++)
        if (lap_has_cell(out->comparison, cell))
            put_text(out->output, "<th>", row->cells[cell].text, "</th>");
    bool judged = lap_has_cell(out->comparison, LAP_VERDICT_CELL);
    lap_put_format(out->output, "<th class=\"words\">%s</th><th>%s</th></tr></thead><tbody>\n",
                   judged ? row->cells[LAP_VERDICT_CELL].text : "", first ? "distribution" : "");
}

static void put_row(void *user, const lap_verdict_row *row) {
    page *out = user;
    lap_output *output = out->output;
    const lap_terms *terms = &out->comparison->terms;
    if (row->heading) {
        put_heading(out, row);
        return;
    }
    lap_put_format(output, "<tr class=\"%s\"><th scope=\"row\" style=\"padding-left:%uem\">",
                   row->tone, LAP_MIN(row->depth, 8));
    put_text(output, "<bdi>", row->name.text, "</bdi></th>");
    for (size_t cell = 0; cell < LAP_VERDICT_CELL; cell++) {
        if (!lap_has_cell(out->comparison, cell))
            continue;
        put_text(output, "<td data-is=\"", out->heading.cells[cell].text, "\">");
        put_text(output, "", row->cells[cell].text, "");
        if (cell == LAP_INTERVAL_CELL && row->line)
            lap_draw_interval(output, terms, row->line->judgement.ratio);
        lap_put(output, "</td>");
    }
    lap_put(output, "<td class=\"words\">");
    if (*row->cells[LAP_VERDICT_CELL].text)
        put_text(output, "<span class=\"verdict\">", row->cells[LAP_VERDICT_CELL].text, "</span>");
    put_text(output, "<small>", row->remark.text, "</small></td><td>");
    lap_terms of_removed = lap_terms_for_removed(*terms);
    if (row->line)
        lap_draw_distributions(output, row->removed ? &of_removed : terms, row->line->scope);
    lap_put(output, "</td></tr>\n");
}

static void put_note(void *user, const char *id, const char *message) {
    (void)id;
    page *out = user;
    put_text(out->output, out->in_list ? "<li>" : "<ul><li>", message, "</li>\n");
    out->in_list = true;
}

static void put_comparison(lap_output *output, const lap_outcome *outcome,
                           const lap_comparison *each) {
    const lap_terms *terms = &each->terms;
    put_text(output, "<section><p class=\"lead\">", lap_headline(outcome, each).text, "</p><h2>");
    if (terms->before)
        put_text(output, "<span class=\"old\"><b>old</b> ", terms->before->label, "</span>");
    put_text(output, terms->before ? "<span class=\"new\"><b>new</b> " : "<span>",
             terms->after->label, "</span></h2>\n");
    put_text(output, "<p>", lap_method_text(each).text, "</p>\n");
    page out = {.output = output, .comparison = each};
    lap_each_row(outcome, each, put_row, &out);
    end_table(&out);
    lap_each_note(outcome, each, put_note, &out);
    lap_put(output, out.in_list ? "</ul></section>\n" : "</section>\n");
}

void lap_put_verdict_page(lap_output *output, const lap_verdict_report *result) {
    const lap_outcome *outcome = result->outcome;
    const lap_terms *first = &outcome->comparisons.items[0].terms;
    lap_put(output, head);
    put_text(output, "<title>gpulap: ", first->after->label, "</title>\n");
    lap_put_format(output, "%s<main><h1>%s</h1>\n", style,
                   first->before ? "GPU time, old against new" : "GPU time");
    if (outcome->gate) {
        lap_put_format(output, "<p class=\"gate %s\">", lap_gate_name(outcome->gate));
        put_text(output, "", lap_gate_text(outcome).text, "</p>\n");
    }
    for (size_t index = 0; index < outcome->comparisons.count; index++)
        put_comparison(output, outcome, &outcome->comparisons.items[index]);
    put_text(output, "</main><footer><p>", lap_ending_text(result).text, "</p>");
    lap_put_format(output, "%s<p>gpulap " GPULAP_VERSION "</p></footer>\n</html>\n", legend);
}
