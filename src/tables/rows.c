#include "tables/sections.h"
#include "tables/time_words.h"
#include "text/grid.h"

#include <inttypes.h>
#include <math.h>

enum {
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

typedef struct table_row {
    const char *name;
    size_t depth;
    char cells[CELLS][sizeof(lap_time_words)];
    char note[160];
    bool heading;
} table_row;

#define SET(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

static void add_row(lap_grid *grid, const table_row *row) {
    lap_grid_row shown = {
        .name = row->name, .depth = row->depth, .remark = row->note, .heading = row->heading};
    for (size_t cell = 0; cell < CELLS; cell++)
        shown.cells[cell] = row->cells[cell];
    lap_add_grid_row(grid, &shown);
}

static void add_heading(lap_grid *grid, table_row heading) {
    heading.heading = true;
    add_row(grid, &heading);
}

static void set_stats(table_row *row, const gpulap_stats *stats) {
    static const char *const bars[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    SET(row->cells[P50], "%s", lap_describe_time(stats->p50).text);
    SET(row->cells[P95], "%s", lap_describe_time(stats->p95).text);
    uint64_t tallest = 0;
    for (size_t bin = 0; bin < GPULAP_HISTOGRAM_BINS; bin++)
        tallest = LAP_MAX(tallest, stats->histogram[bin]);
    char *end = row->cells[SPREAD];
    for (size_t bin = 0; tallest && bin < GPULAP_HISTOGRAM_BINS; bin++)
        end += snprintf(end, sizeof "█", "%s",
                        bars[(stats->histogram[bin] * 8 + tallest - 1) / tallest]);
}

static table_row scope_row(const gpulap_scope_summary *scope, const gpulap_stats *stats) {
    table_row row = {.name = *scope->name ? scope->name : "(no label)", .depth = scope->depth};
    SET(row.cells[KIND], "%s", gpulap_kind_name(scope->kind));
    SET(row.cells[CALLS], "%" PRIu64, scope->calls);
    set_stats(&row, stats);
    return row;
}

static void add_gpu_scope(lap_grid *grid, const gpulap_scope_summary *scope) {
    table_row row = scope_row(scope, &scope->gpu);
    if (isnan(scope->share))
        SET(row.cells[SHARE], "—");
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
            lap_describe_mean(scope->gpu_mean.time).text);
    else if (scope->gpu.count == 0 && scope->cpu.count && scope->kind == GPULAP_KIND_COPY)
        SET(row.note, "%s; CPU p50 %s", why, lap_duration(scope->cpu.p50.ns).text);
    else if (scope->gpu.count == 0)
        SET(row.note, "%s", why);
    else if (scope->unmeasured > scope->references)
        SET(row.note, "%s%" PRIu64 " untimed: %s", disturbs ? "disturbs the work; " : "",
            scope->unmeasured - scope->references, why);
    else if (disturbs)
        SET(row.note, "disturbs the work");
    add_row(grid, &row);
}

static void add_scopes(lap_grid *grid, const gpulap_summary *summary, bool cpu) {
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
            add_heading(grid, heading);
        if (scope->activity == GPULAP_ACTIVITY_PIPELINE && ++builds > SHOWN_BUILDS)
            continue;
        if (cpu) {
            table_row row = scope_row(scope, &scope->cpu);
            if (scope->cpu_mean.count)
                SET(row.note, "%s", lap_describe_mean(scope->cpu_mean.time).text);
            else if (scope->cpu.count == 0 && summary->info->cpu_resolution_ns)
                SET(row.note, "%s", gpulap_reason_text(GPULAP_REASON_BELOW_RESOLUTION));
            add_row(grid, &row);
        } else {
            add_gpu_scope(grid, scope);
        }
    }
    if (builds > SHOWN_BUILDS) {
        char line[64];
        SET(line, "--json lists %zu more pipelines.", builds - SHOWN_BUILDS);
        lap_add_grid_line(grid, line);
    }
}

static void add_frame_figures(lap_grid *grid, const gpulap_summary *summary) {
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
    add_heading(
        grid, (table_row){.name = "Frame", .cells = {"", "", "frames", "p50", "p95", "histogram"}});
    for (size_t index = 0; index < LAP_COUNT(figures); index++) {
        table_row row = {.name = figures[index].name};
        if (index != 0 && figures[index].stats->count == 0)
            continue;
        SET(row.cells[CALLS], "%" PRIu64, figures[index].stats->count);
        set_stats(&row, figures[index].stats);
        if (index == 0 && summary->gpu_mean.count)
            SET(row.note, "%s", lap_describe_mean(summary->gpu_mean.time).text);
        else if (figures[index].stats->count == 0)
            SET(row.note, "%s", gpulap_reason_text(summary->reason));
        else if (figures[index].stats == &summary->cpu && summary->distortion.high_ns > 0)
            SET(row.note, "with stamps");
        add_row(grid, &row);
    }
}

static void add_counters(lap_grid *grid, const gpulap_summary *summary) {
    if (summary->counter_count)
        add_heading(grid,
                    (table_row){.name = "Counter", .cells = {"", "", "frames", "p50", "p95"}});
    const gpulap_counter_summary *counter;
    for (size_t index = 0; (counter = gpulap_summary_counter(summary, index)); index++) {
        table_row row = {.name = *counter->name ? counter->name : "(no label)"};
        SET(row.cells[CALLS], "%" PRIu64, counter->count);
        SET(row.cells[P50], "%.10g", counter->p50);
        SET(row.cells[P95], "%.10g", counter->p95);
        SET(row.note, "total %.15g", counter->total);
        add_row(grid, &row);
    }
}

static void add_rows(lap_grid *grid, const void *user) {
    const gpulap_summary *summary = user;
    add_scopes(grid, summary, false);
    if (summary->frames_seen)
        add_frame_figures(grid, summary);
    add_scopes(grid, summary, true);
    add_counters(grid, summary);
}

void lap_put_rows(lap_output *output, const gpulap_summary *summary) {
    static const lap_cell_style styles[LAP_GRID_CELLS] = {
        [KIND] = LAP_CELL_LEFT, [SHARE] = LAP_CELL_RIGHT, [CALLS] = LAP_CELL_RIGHT,
        [P50] = LAP_CELL_RIGHT, [P95] = LAP_CELL_RIGHT,   [SPREAD] = LAP_CELL_LEFT_IF_ROOM};
    lap_put_grid(output, styles, add_rows, summary);
}
