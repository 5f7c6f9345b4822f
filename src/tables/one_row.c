/* A row in full: its times, what it ran, and the source of its shaders. */
#include "tables/tables.h"
#include "tables/time_words.h"
#include "tables/work_words.h"
#include "text/escapes.h"
#include "text/wrapping.h"

#include <inttypes.h>

enum {
    TOPIC_COLUMNS = 14
};

/* Clauses, which go on one line after its topic. */
typedef struct clauses {
    char text[4 * LAP_MAX_NAME_BYTES];
} clauses;

LAP_PRINTF(2) static void add_clause(clauses *line, const char *format, ...) {
    size_t used = strlen(line->text);
    if (used + 32 > sizeof line->text)
        return;
    if (used)
        used += (size_t)snprintf(line->text + used, sizeof ", ", ", ");
    va_list arguments;
    va_start(arguments, format);
    lap_format_cut(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

/* Empties the line, and puts nothing if it was empty. */
static void put_line(lap_output *output, const char *topic, clauses *line) {
    char lead[TOPIC_COLUMNS + 3];
    snprintf(lead, sizeof lead, "  %-*s", TOPIC_COLUMNS, topic);
    lap_put_wrapped(output, lead, line->text, LAP_NOTE_COLUMNS);
    *line->text = '\0';
}

static void add_times(clauses *line, const gpulap_stats *stats, gpulap_mean mean) {
    if (stats->count)
        add_clause(line, "p50 %s, p95 %s", lap_describe_time(stats->p50).text,
                   lap_describe_time(stats->p95).text);
    if (mean.count)
        add_clause(line, "%s", lap_describe_mean(mean.time).text);
}

static void put_times(lap_output *output, const gpulap_scope_summary *scope) {
    clauses line = {""};
    add_clause(&line, "%s", lap_describe_count((int64_t)scope->calls).text);
    if (scope->unmeasured > scope->references && scope->kind != GPULAP_KIND_CPU)
        add_clause(&line, "%" PRIu64 " untimed: %s", scope->unmeasured - scope->references,
                   gpulap_reason_text(scope->reason));
    put_line(output, "Calls", &line);
    add_times(&line, &scope->gpu, scope->gpu_mean);
    if (!isnan(scope->share))
        add_clause(&line, "%s of frame time",
                   lap_describe_share(scope->share, lap_has_estimated_time(scope)).text);
    if (lap_disturbs_work(scope))
        add_clause(&line, "which timing this row may have changed");
    put_line(output, "GPU time", &line);
    add_times(&line, &scope->cpu, scope->cpu_mean);
    put_line(output, "CPU time", &line);
}

static void add_size(clauses *line, const char *before, const uint32_t *size) {
    if (size[0])
        add_clause(line, "%s%" PRIu32 "×%" PRIu32 "×%" PRIu32, before, size[0], size[1], size[2]);
}

static void put_counts(lap_output *output, const lap_scope_work *work) {
    static const char *const things[] = {"dispatches", "workgroups",     "invocations",
                                         "draws",      "vertices",       "instances",
                                         "triangles",  "indirect calls", "pixels"};
    clauses line = {""};
    for (lap_quantity quantity = 0; quantity < LAP_COUNT(things); quantity++) {
        int64_t amount = lap_median_amount(work, quantity);
        if (amount != 0)
            add_clause(&line, "%s", lap_describe_counted(amount, things[quantity]).text);
    }
    if (work->view.varies)
        add_clause(&line, "all medians, since the calls differ");
    put_line(output, "Work per call", &line);
    for (lap_quantity quantity = LAP_BUFFER_BYTES; quantity <= LAP_TEXTURE_BYTES; quantity++) {
        int64_t bytes = lap_median_amount(work, quantity);
        if (bytes != 0)
            add_clause(&line, "%s of %s",
                       bytes < 0 ? "an unknown amount" : lap_bytes((double)bytes).text,
                       quantity == LAP_BUFFER_BYTES ? "buffers" : "textures");
    }
    put_line(output, "Bound", &line);
}

static void put_rates(lap_output *output, const lap_rates *rates, const gpulap_info *info) {
    clauses line = {""};
    add_clause(&line, "%s", lap_describe_time_for_each(rates).text);
    put_line(output, "Time per item", &line);
    if (rates->withheld)
        add_clause(&line, "Not estimated, because %s. %s", rates->withheld->text,
                   rates->withheld == &lap_no_device_figure ? lap_bandwidth_advice(info) : "");
    else if (!isnan(rates->bytes_per_second))
        add_clause(&line, "%s (%s/s), if each bound byte is read or written once",
                   lap_describe_traffic(rates).text, lap_bytes(info->copy_bandwidth).text);
    put_line(output, "Bandwidth", &line);
}

static void put_attachment(lap_output *output, const lap_entry *attachment) {
    clauses line = {""};
    add_clause(&line, "%s", attachment->type);
    add_clause(&line, "%s", *attachment->name ? attachment->name : "unknown format");
    if (attachment->size[0])
        add_clause(&line, "%" PRIu32 "×%" PRIu32, attachment->size[0], attachment->size[1]);
    if (attachment->size[2] > 1)
        add_clause(&line, "%" PRIu32 " layers", attachment->size[2]);
    if (attachment->samples > 1)
        add_clause(&line, "%" PRIu32 " samples", attachment->samples);
    put_line(output, "Attachment", &line);
}

static void put_stage(lap_output *output, const lap_entry *stage) {
    clauses line = {""};
    const lap_entry *shader = lap_shader_of(stage);
    add_clause(&line, "%s %s", stage->type, *stage->name ? stage->name : "stage");
    if (shader)
        add_clause(&line, "shader %s", lap_spell_id(shader->id).text);
    if (stage->registers)
        add_clause(&line, "%" PRIu32 " registers", stage->registers);
    if (stage->shared_bytes)
        add_clause(&line, "%s of shared memory", lap_bytes(stage->shared_bytes).text);
    if (stage->code_bytes)
        add_clause(&line, "%s of code", lap_bytes(stage->code_bytes).text);
    if (*stage->code)
        add_clause(&line, "with %s", stage->code);
    put_line(output, "", &line);
}

static void put_pipelines(lap_output *output, const lap_scope_work *work) {
    clauses line = {""};
    for (size_t index = 0; index < work->pipeline_count; index++) {
        const lap_entry *pipeline = work->pipelines[index];
        add_clause(&line, "%s", *pipeline->name ? lap_stem_of(pipeline->name).text : "(no label)");
        add_size(&line, "workgroups of ", pipeline->size);
        if (pipeline->subgroup_size)
            add_clause(&line, "subgroups of %" PRIu32, pipeline->subgroup_size);
        put_line(output, "Pipeline", &line);
        for (size_t stage = 0; stage < pipeline->part_count; stage++)
            put_stage(output, pipeline->parts[stage]);
    }
    if (work->incomplete)
        add_clause(&line, "The row also ran pipelines that are not listed.");
    put_line(output, "Pipelines", &line);
}

static void put_scope(lap_output *output, const gpulap_summary *summary,
                      const gpulap_scope_summary *scope) {
    clauses line = {""};
    lap_put_sentence(output, "%s (%s)", lap_title_of(scope).text, gpulap_kind_name(scope->kind));
    for (const gpulap_scope_summary *outer = scope; outer->parent >= 0;)
        add_clause(&line, "%s",
                   (outer = gpulap_summary_scope(summary, (size_t)outer->parent))->name);
    put_line(output, "Within", &line);
    put_times(output, scope);
    const lap_scope_work *work = lap_work_of(scope);
    if (!work) {
        if (scope->kind != GPULAP_KIND_CPU && scope->kind != GPULAP_KIND_GROUP)
            add_clause(&line, "The recording does not say.");
        put_line(output, "Work per call", &line);
        return;
    }
    put_counts(output, work);
    put_rates(output, &work->rates, summary->info);
    for (size_t index = 0; index < work->attachment_count; index++)
        put_attachment(output, work->attachments[index]);
    put_pipelines(output, work);
}

/* Line by line, since only line ends and tabs may steer the terminal. */
static void put_source(lap_output *output, const char *code) {
    for (size_t number = 1; *code; number++, code += *code == '\n') {
        lap_put_format(output, "%5zu", number);
        const char *end = code + strcspn(code, "\n"), *next = end;
        end -= end > code && end[-1] == '\r';
        lap_put(output, end > code ? "  " : "");
        while (code < end) {
            const char *tab = memchr(code, '\t', (size_t)(end - code));
            lap_put_escaped_bytes(output, code, (size_t)((tab ? tab : end) - code));
            lap_put(output, tab ? "    " : "");
            code = tab ? tab + 1 : end;
        }
        lap_put(output, "\n");
        code = next;
    }
}

static void put_shader(void *user, const lap_entry *shader) {
    lap_output *output = user;
    lap_put(output, "\n");
    lap_put_sentence(output, "Shader %s%s%s (%s)", lap_spell_id(shader->id).text,
                     *shader->name ? ", " : "", shader->name, shader->type);
    if (!*shader->code)
        lap_put_sentence(output, "The recording does not hold this shader's source.");
    else if (strcmp(shader->type, LAP_SPIRV_IN_HEX) == 0)
        lap_put_sentence(
            output,
            "This SPIR-V module (%s) contains no source. The output of --json has its bytes.",
            lap_bytes((double)strlen(shader->code) / 2).text);
    else
        put_source(output, shader->code);
}

typedef struct row_search {
    const char *name;
    bool whole; /* Otherwise a part of a row's title will do, in either case. */
} row_search;

static bool is_sought(const gpulap_scope_summary *scope, row_search search) {
    lap_row_title title = lap_title_of(scope);
    if (!search.whole)
        return lap_mentions(title.text, search.name);
    return strcmp(scope->name, search.name) == 0 || strcmp(title.text, search.name) == 0;
}

/* Without a set, it puts the rows; with one, their shaders. Returns how many rows there are. */
static size_t put_sought(lap_output *output, const lap_report *report, row_search search,
                         lap_entry_set *shaders) {
    size_t found = 0;
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        const gpulap_scope_summary *scope;
        for (size_t index = 0; (scope = gpulap_summary_scope(summary, index)); index++) {
            if (!is_sought(scope, search))
                continue;
            if (shaders) {
                lap_take_new_shaders(shaders, lap_work_of(scope), put_shader, output);
                continue;
            }
            lap_put(output, found++ ? "\n" : "");
            if (report->part_count > 1)
                lap_put_format(output, "Part %zu of %zu:\n", part + 1, report->part_count);
            put_scope(output, summary, scope);
        }
    }
    return found;
}

bool lap_put_row_in_full(lap_output *output, const lap_report *report, const char *name) {
    row_search search = {name, true};
    if (put_sought(output, report, search, NULL) == 0) {
        search.whole = false;
        if (put_sought(output, report, search, NULL) == 0)
            return false;
    }
    if (!report->omits_source)
        put_sought(output, report, search, &(lap_entry_set){0});
    return true;
}
