#include "tables/sections.h"
#include "tables/time_words.h"
#include "tables/work_words.h"
#include "text/grid.h"

#include <inttypes.h>
#include <math.h>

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
    char note[192];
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

static void set_gpu_figures(table_row *row, const gpulap_scope_summary *scope) {
    set_stats(row, &scope->gpu);
    SET(row->cells[SHARE], "%s",
        lap_describe_share(scope->share, lap_has_estimated_time(scope)).text);
    const char *why = gpulap_reason_text(scope->reason);
    if (scope->gpu_mean.count)
        SET(row->note, "%s", lap_describe_mean(scope->gpu_mean.time).text);
    else if (scope->gpu.count == 0 && scope->cpu.count && scope->kind == GPULAP_KIND_COPY)
        SET(row->note, "%s; CPU p50 %s", why, lap_duration(scope->cpu.p50.ns).text);
    else if (scope->gpu.count == 0)
        SET(row->note, "%s", why);
    else if (scope->unmeasured > scope->references)
        SET(row->note, "%" PRIu64 " untimed: %s", scope->unmeasured - scope->references, why);
}

static void set_cpu_figures(table_row *row, const gpulap_scope_summary *scope,
                            const gpulap_info *info) {
    set_stats(row, &scope->cpu);
    if (scope->cpu_mean.count)
        SET(row->note, "%s", lap_describe_mean(scope->cpu_mean.time).text);
    else if (scope->cpu.count == 0 && info->cpu_resolution_ns)
        SET(row->note, "%s", gpulap_reason_text(GPULAP_REASON_BELOW_RESOLUTION));
}

static void add_scope(lap_grid *grid, const gpulap_scope_summary *scope, size_t depth,
                      const gpulap_info *info) {
    lap_row_title title = lap_title_of(scope);
    table_row row = {.name = title.text, .depth = depth};
    SET(row.cells[KIND], "%s%s", gpulap_kind_name(scope->kind),
        lap_disturbs_work(scope) ? "†" : "");
    SET(row.cells[CALLS], "%" PRIu64, scope->calls);
    if (scope->kind == GPULAP_KIND_CPU)
        set_cpu_figures(&row, scope, info);
    else
        set_gpu_figures(&row, scope);
    add_row(grid, &row);
}

static void add_siblings(lap_grid *grid, const lap_ranked_scope *first, size_t depth,
                         const gpulap_info *info) {
    size_t folded = 0;
    double share = NAN;
    bool estimate = false;
    for (const lap_ranked_scope *ranked = first; ranked; ranked = ranked->next_sibling) {
        const gpulap_scope_summary *scope = ranked->scope;
        if (!ranked->folded) {
            add_scope(grid, scope, depth, info);
            add_siblings(grid, ranked->first_child, depth + 1, info);
            continue;
        }
        folded++;
        share = isnan(scope->share) ? share : fmax(share, 0) + scope->share;
        estimate |= lap_has_estimated_time(scope);
    }
    lap_amount words = lap_describe_share(share, estimate);
    const char *cells[CELLS] = {[SHARE] = isnan(share) ? "" : words.text};
    lap_add_folded_rows(grid, depth, folded, cells);
}

static void add_scopes(lap_grid *grid, const lap_table *table, lap_section section) {
    static const char *const titles[LAP_SECTION_COUNT] = {"GPU", "CPU", "Builds"};
    table_row heading = {.name = titles[section],
                         .cells = {"kind", "share", "calls", "p50", "p95", "histogram"}};
    if (section != LAP_GPU_SECTION)
        *heading.cells[SHARE] = '\0';
    if (table->ranking.first[section])
        add_heading(grid, heading);
    add_siblings(grid, table->ranking.first[section], 0, table->summary->info);
}

static void add_frame_figures(lap_grid *grid, const gpulap_summary *summary) {
    const struct {
        const char *name;
        const gpulap_stats *stats;
    } figures[] = {{"frame time", &summary->gpu},
                   {"  undisturbed", &summary->undisturbed},
                   {"  reference frames", &summary->reference},
                   {"  fully timed frames", &summary->stamped},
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
            SET(row.note, "includes timestamp overhead");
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

static bool shows_disturbed_row(const lap_table *table) {
    const lap_ranked_scope *scopes = table->ranking.scopes;
    for (size_t index = 0; index < table->summary->scope_count; index++)
        if (!scopes[index].folded && lap_disturbs_work(scopes[index].scope))
            return true;
    return false;
}

static void add_builds(lap_grid *grid, const void *table) {
    add_scopes(grid, table, LAP_BUILD_SECTION);
}

static void add_rows(lap_grid *grid, const void *user) {
    const lap_table *table = user;
    const gpulap_summary *summary = table->summary;
    add_scopes(grid, table, LAP_GPU_SECTION);
    if (shows_disturbed_row(table))
        lap_add_grid_line(grid, "† Timing this row can change how long its work takes.");
    if (summary->frames_seen)
        add_frame_figures(grid, summary);
    add_scopes(grid, table, LAP_CPU_SECTION);
    add_counters(grid, summary);
}

void lap_put_rows(lap_output *output, const lap_table *table) {
    static const lap_cell_style styles[LAP_GRID_CELLS] = {
        [KIND] = LAP_CELL_LEFT, [SHARE] = LAP_CELL_RIGHT, [CALLS] = LAP_CELL_RIGHT,
        [P50] = LAP_CELL_RIGHT, [P95] = LAP_CELL_RIGHT,   [SPREAD] = LAP_CELL_LEFT_IF_ROOM};
    lap_put_grid(output, styles, add_rows, table);
    /* Their long names and ranges would widen every row. */
    static const lap_cell_style build_styles[LAP_GRID_CELLS] = {
        [CALLS] = LAP_CELL_RIGHT, [P50] = LAP_CELL_RIGHT, [P95] = LAP_CELL_RIGHT};
    lap_put_grid(output, build_styles, add_builds, table);
}
