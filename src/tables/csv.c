/* The report for spreadsheets: a row for each scope. What is missing is an empty cell. */
#include "base/names.h"
#include "tables/tables.h"
#include "text/escapes.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void put_name(lap_output *output, const char *name) {
    /* A spreadsheet would run these as formulas, even in quotes. */
    const char *first = name + strspn(name, " ");
    bool formula = *first && strchr("=+-@\t\r\n", *first);
    bool quoted = formula || strpbrk(name, ",;\"\t\r\n");
    char cell[2 * LAP_MAX_NAME_BYTES + 4], *end = cell;
    if (quoted)
        *end++ = '"';
    if (formula)
        *end++ = '\'';
    for (; *name; *end++ = *name++)
        if (*name == '"')
            *end++ = '"';
    if (quoted)
        *end++ = '"';
    *end = '\0';
    /* A file may reach a terminal too. Only tabs and line breaks are harmless there. */
    const char *kept = output->terminal_columns ? "" : "\t\n";
    for (const char *rest = cell; *rest;) {
        size_t escaped = strcspn(rest, kept), plain = strspn(rest + escaped, kept);
        lap_put_escaped_bytes(output, rest, escaped);
        lap_put_bytes(output, rest + escaped, plain);
        rest += escaped + plain;
    }
}

static void put_time(lap_output *output, int64_t ns) {
    lap_put(output, ",");
    if (ns != GPULAP_NO_TIME)
        lap_put_format(output, "%" PRId64, ns);
}

static void put_stats(lap_output *output, const gpulap_stats *stats) {
    lap_put_format(output, ",%" PRIu64, stats->count);
    put_time(output, stats->p50.ns);
    put_time(output, stats->p95.ns);
    put_time(output, stats->total_ns);
}

static void put_mean(lap_output *output, gpulap_mean mean) {
    put_time(output, mean.count ? (int64_t)mean.count : GPULAP_NO_TIME);
    put_time(output, mean.time.ns);
    put_time(output, mean.time.low_ns);
    put_time(output, mean.time.high_ns);
}

static void put_scope(lap_output *output, const gpulap_summary *summary,
                      const gpulap_scope_summary *scope, size_t part) {
    put_name(output, scope->name);
    lap_put_format(output, ",%s,", gpulap_kind_name(scope->kind));
    if (scope->parent >= 0)
        put_name(output, gpulap_summary_scope(summary, (size_t)scope->parent)->name);
    lap_put_format(output, ",%" PRIu32 ",%" PRIu64 ",", scope->depth, scope->calls);
    if (!isnan(scope->share))
        lap_put_format(output, "%.6g", scope->share);
    put_stats(output, &scope->gpu);
    put_stats(output, &scope->cpu);
    gpulap_time bounds[] = {scope->gpu.p50, scope->gpu.p95};
    for (size_t index = 0; index < LAP_COUNT(bounds); index++) {
        gpulap_time time = lap_is_estimate(&scope->gpu) ? bounds[index] : LAP_NO_TIME;
        put_time(output, time.low_ns);
        put_time(output, time.high_ns);
    }
    lap_put_format(output, ",%s,%s,%zu", gpulap_source_name(scope->source),
                   scope->reason == GPULAP_MEASURED ? "" : gpulap_reason_name(scope->reason), part);
    put_mean(output, scope->gpu_mean);
    put_mean(output, scope->cpu_mean);
    lap_put(output, "\n");
}

void lap_put_csv(lap_output *output, const lap_report *report,
                 void (*take_note)(lap_output *output, const char *message)) {
    lap_put(output,
            "name,kind,parent,depth,calls,share,gpu_count,gpu_p50_ns,gpu_p95_ns,gpu_total_ns,"
            "cpu_count,cpu_p50_ns,cpu_p95_ns,cpu_total_ns,"
            "gpu_p50_low_ns,gpu_p50_high_ns,gpu_p95_low_ns,gpu_p95_high_ns,source,reason,part,"
            "gpu_mean_count,gpu_mean_ns,gpu_mean_low_ns,gpu_mean_high_ns,"
            "cpu_mean_count,cpu_mean_ns,cpu_mean_low_ns,cpu_mean_high_ns\n");
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        for (size_t index = 0; index < summary->scope_count; index++)
            put_scope(output, summary, gpulap_summary_scope(summary, index), part);
        for (size_t index = 0; index < summary->finding_count; index++)
            take_note(output, lap_finding_message(gpulap_summary_finding(summary, index)).text);
    }
}
