/* The report for people. */
#include "console/terminal.h"
#include "plan/plan.h"
#include "tables/tables.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    FAIR_NAME_COLUMNS = 20, /* With less room for names, the histograms are left out. */
    HITCH_COLUMNS = 11,
    SHOWN_HITCHES = 5,
    SHOWN_BUILDS = 8
};

enum {
    KIND,
    SHARE,
    CALLS,
    P50,
    P95,
    SPREAD,
    CELLS
};

static const char dash[] = "—";

typedef struct table_row {
    const char *name;
    size_t indent;
    char cells[CELLS][72];
    char note[160];
} table_row;

/* The rows are laid out with no file to find the widths, and then again to print. */
typedef struct table {
    FILE *file;
    size_t name_room, name_width, widths[CELLS];
    size_t cells; /* How many are shown. */
} table;

#define SET(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

static size_t cell_columns(const table *out) {
    size_t columns = 0;
    for (size_t cell = 0; cell < out->cells; cell++)
        columns += 2 + out->widths[cell];
    return columns;
}

static void put_row(table *out, const table_row *row) {
    size_t used = row->indent + lap_print_text(NULL, row->name);
    if (!out->file) {
        if (used <= out->name_room)
            out->name_width = LAP_MAX(out->name_width, used);
        for (size_t cell = 0; cell < CELLS; cell++)
            out->widths[cell] = LAP_MAX(out->widths[cell], lap_print_text(NULL, row->cells[cell]));
        return;
    }
    fprintf(out->file, "%*s", (int)row->indent, "");
    lap_print_text(out->file, row->name);
    if (used > out->name_width) {
        fputc('\n', out->file);
        used = 0;
    }
    /* Spaces are owed until something follows them, so that no line ends in any. */
    size_t owed = out->name_width - used;
    for (size_t cell = 0; cell < out->cells; cell++) {
        const char *text = row->cells[cell];
        size_t spare = out->widths[cell] - lap_print_text(NULL, text);
        bool left = cell == KIND || cell == SPREAD;
        owed += 2 + (left ? 0 : spare);
        if (*text) {
            fprintf(out->file, "%*s%s", (int)owed, "", text);
            owed = 0;
        }
        owed += left ? spare : 0;
    }
    lap_end_row(out->file, out->name_width + cell_columns(out), owed, row->note);
}

static void put_heading(table *out, table_row heading) {
    if (out->file)
        fputc('\n', out->file);
    put_row(out, &heading);
}

static void set_time(table_row *row, size_t cell, gpulap_time time) {
    lap_amount low = lap_duration(time.low_ns), high = lap_duration(time.high_ns);
    if (time.ns == GPULAP_NO_TIME) {
        SET(row->cells[cell], "%s", dash);
    } else if (time.low_ns == time.high_ns) {
        SET(row->cells[cell], "%s", high.text);
    } else if (strcmp(low.text, high.text) == 0) {
        SET(row->cells[cell], "~%s", high.text);
    } else if (time.low_ns == 0) {
        SET(row->cells[cell], "≤ %s", high.text);
    } else {
        char *unit = strchr(low.text, ' ');
        if (strcmp(unit, strchr(high.text, ' ')) == 0)
            *unit = '\0';
        SET(row->cells[cell], "%s–%s", low.text, high.text);
    }
}

static void set_stats(table_row *row, const gpulap_stats *stats) {
    static const char *const bars[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    set_time(row, P50, stats->p50);
    set_time(row, P95, stats->p95);
    uint64_t tallest = 0;
    for (size_t bin = 0; bin < GPULAP_HISTOGRAM_BINS; bin++)
        tallest = LAP_MAX(tallest, stats->histogram[bin]);
    char *end = row->cells[SPREAD];
    for (size_t bin = 0; tallest && bin < GPULAP_HISTOGRAM_BINS; bin++)
        end += snprintf(end, sizeof "█", "%s",
                        bars[(stats->histogram[bin] * 8 + tallest - 1) / tallest]);
}

typedef struct mean_text {
    char text[128];
} mean_text;

static mean_text describe_bounds(gpulap_time time) {
    table_row row;
    mean_text result;
    set_time(&row, P50, lap_between(time.low_ns, time.high_ns));
    SET(result.text, "%s", row.cells[P50]);
    return result;
}

static mean_text describe_mean(gpulap_time mean) {
    mean_text result;
    if (mean.ns == GPULAP_NO_TIME)
        SET(result.text, "mean %.72s (95%%)", describe_bounds(mean).text);
    else
        SET(result.text, "mean %s (95%%: %.72s)", lap_duration(mean.ns).text,
            describe_bounds(mean).text);
    return result;
}

static table_row scope_row(const gpulap_scope_summary *scope, const gpulap_stats *stats) {
    table_row row = {.name = *scope->name ? scope->name : "(no label)",
                     .indent = 2 * (size_t)scope->depth};
    SET(row.cells[KIND], "%s", gpulap_kind_name(scope->kind));
    SET(row.cells[CALLS], "%" PRIu64, scope->calls);
    set_stats(&row, stats);
    return row;
}

static void put_gpu_scope(table *out, const gpulap_scope_summary *scope) {
    table_row row = scope_row(scope, &scope->gpu);
    if (isnan(scope->share))
        SET(row.cells[SHARE], "%s", dash);
    else if (scope->share < 0.0005)
        SET(row.cells[SHARE], "<0.1%%");
    else
        SET(row.cells[SHARE], "%s%.1f%%",
            lap_is_estimate(&scope->gpu) || scope->gpu_mean.count ? "~" : "", 100 * scope->share);
    const char *why = gpulap_reason_text(scope->reason);
    bool disturbs =
        scope->source == GPULAP_SOURCE_IN_PASS_STAMPS || scope->source == GPULAP_SOURCE_SPLIT_PASS;
    if (scope->gpu_mean.count)
        SET(row.note, "%s%s", disturbs ? "disturbs the work; " : "",
            describe_mean(scope->gpu_mean.time).text);
    else if (scope->gpu.count == 0 && scope->cpu.count && scope->kind == GPULAP_KIND_COPY)
        SET(row.note, "%s; CPU p50 %s", why, lap_duration(scope->cpu.p50.ns).text);
    else if (scope->gpu.count == 0)
        SET(row.note, "%s", why);
    else if (scope->unmeasured > scope->references)
        SET(row.note, "%s%" PRIu64 " untimed: %s", disturbs ? "disturbs the work; " : "",
            scope->unmeasured - scope->references, why);
    else if (disturbs)
        SET(row.note, "disturbs the work");
    put_row(out, &row);
}

static void put_scopes(table *out, const gpulap_summary *summary, bool cpu) {
    table_row heading = {.name = cpu ? "CPU" : "GPU",
                         .cells = {"kind", "share", "calls", "p50", "p95", "histogram"}};
    if (cpu)
        *heading.cells[SHARE] = '\0';
    const gpulap_scope_summary *scope;
    size_t builds = 0;
    for (size_t index = 0, listed = 0; (scope = gpulap_summary_scope(summary, index)); index++) {
        if ((scope->kind == GPULAP_KIND_CPU) != cpu)
            continue;
        if (listed++ == 0)
            put_heading(out, heading);
        if (scope->activity == GPULAP_ACTIVITY_PIPELINE && ++builds > SHOWN_BUILDS)
            continue;
        if (cpu) {
            table_row row = scope_row(scope, &scope->cpu);
            if (scope->cpu_mean.count)
                SET(row.note, "%s", describe_mean(scope->cpu_mean.time).text);
            else if (scope->cpu.count == 0 && summary->info->cpu_resolution_ns)
                SET(row.note, "%s", gpulap_reason_text(GPULAP_REASON_BELOW_RESOLUTION));
            put_row(out, &row);
        } else {
            put_gpu_scope(out, scope);
        }
    }
    if (builds > SHOWN_BUILDS && out->file)
        fprintf(out->file, "--json lists %zu more pipelines.\n", builds - SHOWN_BUILDS);
}

static void put_frame_figures(table *out, const gpulap_summary *summary) {
    const struct {
        const char *name;
        const gpulap_stats *stats;
    } figures[] = {{"frame time", &summary->gpu},
                   {"  undisturbed", &summary->undisturbed},
                   {"  reference frames", &summary->reference},
                   {"  with every stamp", &summary->stamped},
                   {"sum of passes", &summary->sum},
                   {"busy", &summary->busy},
                   {"span", &summary->span},
                   {"CPU frame to frame", &summary->cpu}};
    put_heading(
        out, (table_row){.name = "Frame", .cells = {"", "", "frames", "p50", "p95", "histogram"}});
    for (size_t index = 0; index < LAP_COUNT(figures); index++) {
        table_row row = {.name = figures[index].name};
        if (index != 0 && figures[index].stats->count == 0)
            continue;
        SET(row.cells[CALLS], "%" PRIu64, figures[index].stats->count);
        set_stats(&row, figures[index].stats);
        if (index == 0 && summary->gpu_mean.count)
            SET(row.note, "%s", describe_mean(summary->gpu_mean.time).text);
        else if (figures[index].stats->count == 0)
            SET(row.note, "%s", gpulap_reason_text(summary->reason));
        else if (figures[index].stats == &summary->cpu && summary->distortion.high_ns > 0)
            SET(row.note, "with stamps");
        put_row(out, &row);
    }
}

static void put_counters(table *out, const gpulap_summary *summary) {
    if (summary->counter_count)
        put_heading(out, (table_row){.name = "Counter", .cells = {"", "", "frames", "p50", "p95"}});
    const gpulap_counter_summary *counter;
    for (size_t index = 0; (counter = gpulap_summary_counter(summary, index)); index++) {
        table_row row = {.name = *counter->name ? counter->name : "(no label)"};
        SET(row.cells[CALLS], "%" PRIu64, counter->count);
        SET(row.cells[P50], "%.10g", counter->p50);
        SET(row.cells[P95], "%.10g", counter->p95);
        SET(row.note, "total %.15g", counter->total);
        put_row(out, &row);
    }
}

static void print_distortion(FILE *file, const gpulap_summary *summary) {
    gpulap_time added = summary->distortion;
    int64_t slight_ns = lap_usual_frame_time(summary).ns / 100;
    if (added.ns > slight_ns)
        fprintf(file, "That leaves out what stamps add: %s (95%%: %s), by reference frames\n",
                lap_duration(added.ns).text, describe_bounds(added).text);
    else if (added.ns == GPULAP_NO_TIME && added.high_ns > 0)
        fprintf(file, "Frame time includes distortion by stamps, estimated at up to %s\n",
                lap_duration(added.high_ns).text);
    else if (summary->undisturbed.count)
        fprintf(file, "Frame time includes distortion by dispatch stamps: it is %s without\n",
                lap_duration(summary->undisturbed.p50.ns).text);
}

static void print_sharing(FILE *file, const gpulap_info *info) {
    if (info->sharing == GPULAP_SHARING_UNCHECKED) {
        fputs("GPU sharing was not checked\n", file);
    } else if (info->sharing == GPULAP_SHARING_SHARED) {
        fputs("The GPU was shared with ", file);
        lap_print_text(file, info->rivals ? info->rivals : "another program");
        fputs(", so times read long\n", file);
    }
}

static void print_headline(FILE *file, const lap_part_report *report) {
    const gpulap_summary *summary = report->summary;
    const gpulap_info *info = summary->info;
    if (info->imported) {
        fprintf(file, "wgpu-profiler trace%s: device and frames unknown\n",
                report->complete ? "" : " (truncated)");
        return;
    }
    lap_print_text(file, report->program);
    fputs(*report->program ? " on " : "", file);
    lap_print_text(file, *info->device ? info->device : "Unnamed device");
    fputs(*info->backend ? ", " : "", file);
    lap_print_text(file, info->backend);
    fputs(info->software ? ", a software device\n" : "\n", file);

    fprintf(file, "%" PRIu64 " frame%s%s, %" PRIu64 " timed by %s (detail %s)",
            summary->frames_seen, summary->frames_seen == 1 ? "" : "s",
            report->complete ? "" : " (truncated)", summary->frames_timed,
            info->detail == GPULAP_DETAIL_FENCE ? "fence" : "timestamps",
            gpulap_detail_name(info->detail));
    uint64_t failed = summary->frames_seen - summary->frames_timed - info->frames_unsampled;
    if (failed)
        fprintf(file, "; %" PRIu64 " not: %s", failed, gpulap_reason_text(summary->reason));
    if (lap_whole_summary(summary)->rule != LAP_BY_CALL)
        fprintf(file, "; a frame ends at %s", lap_boundary_text(lap_whole_summary(summary)->rule));
    size_t window = lap_whole_summary(summary)->window;
    if (window && summary->frames_timed > window)
        fprintf(file, "; figures cover the latest %zu", window);
    fputc('\n', file);

    if (!isnan(summary->max_fps)) {
        table_row row;
        set_time(&row, P50, summary->gpu.p50);
        /* Rounded down, so that "at least" stays true. */
        double scale = summary->max_fps >= 100 ? 1 : pow(10, 2 - floor(log10(summary->max_fps)));
        bool by_mean = summary->gpu_mean.time.ns > 0;
        if (by_mean)
            SET(row.cells[P50], "~%s", lap_duration(summary->gpu_mean.time.ns).text);
        fprintf(file, "GPU %s a frame (%s): maximum FPS %s%.10g\n", row.cells[P50],
                by_mean ? "mean" : "p50",
                by_mean || lap_is_estimate(&summary->gpu) ? "at least " : "",
                floor(summary->max_fps * scale + 1e-9) / scale);
    }
    print_distortion(file, summary);
    print_sharing(file, info);
}

static lap_amount duration_or_dash(int64_t ns) {
    return ns == GPULAP_NO_TIME ? (lap_amount){"—"} : lap_duration(ns);
}

static void print_right(FILE *file, lap_amount amount) {
    fprintf(file, "%*s%s",
            (int)(HITCH_COLUMNS - LAP_MIN(lap_print_text(NULL, amount.text), HITCH_COLUMNS - 1)),
            "", amount.text);
}

static void print_hitches(FILE *file, const gpulap_summary *summary) {
    if (summary->hitch_count)
        fputs("\nHitch in frame       took  pipelines    uploads  extra GPU  CPU scope  no reason  "
              " uploaded  which\n",
              file);
    for (size_t index = 0; index < LAP_MIN(summary->hitch_count, SHOWN_HITCHES); index++) {
        const gpulap_hitch *hitch = gpulap_summary_hitch(summary, index);
        const int64_t times[] = {hitch->interval_ns,  hitch->pipeline_ns, hitch->upload_ns,
                                 hitch->extra_gpu_ns, hitch->scope_ns,    hitch->unexplained_ns};
        fprintf(file, "%-14" PRIu64, hitch->frame);
        for (size_t time = 0; time < LAP_COUNT(times); time++)
            print_right(file, duration_or_dash(times[time]));
        print_right(file, isnan(hitch->uploaded_bytes) ? (lap_amount){"—"}
                                                       : lap_bytes(hitch->uploaded_bytes));
        for (size_t at = 0; at < GPULAP_HITCH_PIPELINES && hitch->pipelines[at]; at++) {
            fputs(at ? ", " : "  ", file);
            lap_print_text(file, hitch->pipelines[at]);
        }
        if (hitch->scope) {
            fputs(hitch->pipelines[0] ? "; " : "  ", file);
            lap_print_text(file, hitch->scope);
        }
        fputc('\n', file);
    }
    if (summary->hitch_count > SHOWN_HITCHES)
        fprintf(file, "--json lists %zu more.\n", summary->hitch_count - SHOWN_HITCHES);
}

static void print_graphs(FILE *file, const gpulap_summary *summary) {
    const gpulap_graph_summary *graph;
    for (size_t index = 0; (graph = gpulap_summary_graph(summary, index)); index++) {
        const gpulap_plan_memory *memory = &graph->plan->total;
        fputs("\nGraph ", file);
        lap_print_text(file, graph->plan->id);
        fprintf(file, ": %zu node%s, %" PRIu64 " encoding%s, %" PRIu64 " compile%s\n",
                graph->node_count, lap_plural(graph->node_count), graph->encodings,
                lap_plural(graph->encodings), graph->compiles, lap_plural(graph->compiles));
        fprintf(file, "  p50: CPU %s", duration_or_dash(graph->cpu.p50_ns).text);
        if (graph->span.count)
            fprintf(file, "; GPU %s", lap_duration(graph->span.p50_ns).text);
        if (graph->undisturbed_span.count)
            fprintf(file, "; GPU %s with its nodes untimed",
                    lap_duration(graph->undisturbed_span.p50_ns).text);
        fputc('\n', file);
        if (lap_used_count(memory))
            fprintf(file, "  transients: %s in %s; no plan for this order takes under %s\n",
                    lap_bytes((double)lap_used_bytes(memory)).text,
                    lap_bytes((double)memory->physical_bytes).text,
                    lap_bytes((double)memory->lower_bound_bytes).text);
        if (memory->unused_count)
            fprintf(file, "  never allocated: %s of transients that no scheduled node uses\n",
                    lap_bytes((double)memory->unused_bytes).text);
    }
}

static void put_rows(table *out, const gpulap_summary *summary) {
    put_scopes(out, summary, false);
    if (summary->frames_seen)
        put_frame_figures(out, summary);
    put_scopes(out, summary, true);
    put_counters(out, summary);
}

static void print_rows(FILE *file, const gpulap_summary *summary) {
    table out = {.name_room = lap_name_columns(file, 0), .cells = CELLS};
    put_rows(&out, summary);
    if (lap_name_columns(file, cell_columns(&out)) < LAP_MIN(out.name_width, FAIR_NAME_COLUMNS))
        out.cells = SPREAD;
    out.name_room = lap_name_columns(file, cell_columns(&out));
    if (out.name_width > out.name_room) {
        out.name_width = 0;
        put_rows(&out, summary);
    }
    out.file = file;
    put_rows(&out, summary);
}

static void print_part(FILE *file, const lap_part_report *report) {
    const gpulap_summary *summary = report->summary;
    print_headline(file, report);
    if (summary->frames_seen || summary->info->imported)
        print_rows(file, summary);
    print_graphs(file, summary);
    print_hitches(file, summary);
    if (summary->finding_count)
        fputc('\n', file);
    for (size_t index = 0; index < summary->finding_count; index++)
        lap_print_note(file, lap_finding_message(gpulap_summary_finding(summary, index)).text);
}

void lap_print_table(FILE *file, const lap_report *report) {
    for (size_t part = 0; part < report->part_count; part++) {
        if (report->part_count > 1)
            fprintf(file, "%sPart %zu of %zu: ", part ? "\n\n" : "", part + 1, report->part_count);
        print_part(file, &report->parts[part]);
    }
}
