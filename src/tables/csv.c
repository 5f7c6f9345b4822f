/* The report for spreadsheets: a row for each scope. What is missing is an empty cell. */
#include "base/names.h"
#include "console/complaints.h"
#include "console/terminal.h"
#include "tables/tables.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static void put_name(FILE *file, const char *name) {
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
    if (isatty(fileno(file)))
        lap_print_text(file, cell);
    else
        fputs(cell, file);
}

static void put_time(FILE *file, int64_t ns) {
    fputc(',', file);
    if (ns != GPULAP_NO_TIME)
        fprintf(file, "%" PRId64, ns);
}

static void put_stats(FILE *file, const gpulap_stats *stats) {
    fprintf(file, ",%" PRIu64, stats->count);
    put_time(file, stats->p50.ns);
    put_time(file, stats->p95.ns);
    put_time(file, stats->total_ns);
}

static void put_mean(FILE *file, gpulap_mean mean) {
    put_time(file, mean.count ? (int64_t)mean.count : GPULAP_NO_TIME);
    put_time(file, mean.time.ns);
    put_time(file, mean.time.low_ns);
    put_time(file, mean.time.high_ns);
}

static void put_scope(FILE *file, const gpulap_summary *summary, const gpulap_scope_summary *scope,
                      size_t part) {
    put_name(file, scope->name);
    fprintf(file, ",%s,", gpulap_kind_name(scope->kind));
    if (scope->parent >= 0)
        put_name(file, gpulap_summary_scope(summary, (size_t)scope->parent)->name);
    fprintf(file, ",%" PRIu32 ",%" PRIu64 ",", scope->depth, scope->calls);
    if (!isnan(scope->share))
        fprintf(file, "%.6g", scope->share);
    put_stats(file, &scope->gpu);
    put_stats(file, &scope->cpu);
    gpulap_time bounds[] = {scope->gpu.p50, scope->gpu.p95};
    for (size_t index = 0; index < LAP_COUNT(bounds); index++) {
        gpulap_time time = lap_is_estimate(&scope->gpu) ? bounds[index] : LAP_NO_TIME;
        put_time(file, time.low_ns);
        put_time(file, time.high_ns);
    }
    fprintf(file, ",%s,%s,%zu", gpulap_source_name(scope->source),
            scope->reason == GPULAP_MEASURED ? "" : gpulap_reason_name(scope->reason), part);
    put_mean(file, scope->gpu_mean);
    put_mean(file, scope->cpu_mean);
    fputc('\n', file);
}

void lap_print_csv(FILE *file, const lap_report *report) {
    fputs("name,kind,parent,depth,calls,share,gpu_count,gpu_p50_ns,gpu_p95_ns,gpu_total_ns,"
          "cpu_count,cpu_p50_ns,cpu_p95_ns,cpu_total_ns,"
          "gpu_p50_low_ns,gpu_p50_high_ns,gpu_p95_low_ns,gpu_p95_high_ns,source,reason,part,"
          "gpu_mean_count,gpu_mean_ns,gpu_mean_low_ns,gpu_mean_high_ns,"
          "cpu_mean_count,cpu_mean_ns,cpu_mean_low_ns,cpu_mean_high_ns\n",
          file);
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        for (size_t index = 0; index < summary->scope_count; index++)
            put_scope(file, summary, gpulap_summary_scope(summary, index), part);
        fflush(file);
        for (size_t index = 0; index < summary->finding_count; index++)
            lap_complain(0, "%s", lap_finding_message(gpulap_summary_finding(summary, index)).text);
    }
}
