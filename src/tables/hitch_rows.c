/* The frames that stand apart: those of the start-up, and hitches. */
#include "tables/sections.h"
#include "tables/time_words.h"
#include "text/grid.h"
#include "text/wrapping.h"

#include <inttypes.h>

enum {
    SHOWN_HITCHES = 5
};

void lap_put_start_up(lap_output *output, const gpulap_summary *summary) {
    const lap_start_up *start = &lap_whole_summary(summary)->start_up;
    if (start->frames == 0 || start->ns == GPULAP_NO_TIME)
        return;
    char gpu[64] = "";
    if (start->gpu_ns > 0)
        snprintf(gpu, sizeof gpu, " The GPU worked for %s.", lap_duration(start->gpu_ns).text);
    lap_put(output, "\n");
    lap_put_sentence(output,
                     "Start-up took %s over %" PRIu64 " frame%s.%s Creating shaders and %" PRIu64
                     " pipeline%s took %s.%s",
                     lap_duration(start->ns).text, start->frames, lap_plural(start->frames), gpu,
                     start->pipeline_count, lap_plural(start->pipeline_count),
                     start->pipeline_ns > 0 ? lap_duration(start->pipeline_ns).text
                                            : "too short a time to measure",
                     lap_builds_unseen(summary->info)
                         ? " Shaders go on compiling after they are created, and the first "
                           "passes wait for them."
                         : "");
}

static void add_hitch(lap_grid *grid, const gpulap_hitch *hitch) {
    const int64_t times[LAP_GRID_CELLS] = {hitch->interval_ns, hitch->pipeline_ns,
                                           hitch->upload_ns,   hitch->extra_gpu_ns,
                                           hitch->scope_ns,    hitch->unexplained_ns};
    lap_time_words cells[LAP_GRID_CELLS];
    char name[24], remark[2 * LAP_MAX_NAME_BYTES + 128] = "";
    lap_grid_row row = {.name = name};
    snprintf(name, sizeof name, "%" PRIu64, hitch->frame);
    for (size_t cell = 0; cell < LAP_GRID_CELLS; cell++) {
        cells[cell] = lap_describe_time(lap_exactly(times[cell]));
        row.cells[cell] = cells[cell].text;
    }
    if (hitch->after_builds_ns > 0)
        snprintf(cells[1].text, sizeof cells[1].text, "~%s",
                 lap_duration(hitch->pipeline_ns + hitch->after_builds_ns).text);
    size_t used = 0;
#define ADD(...) used += (size_t)snprintf(remark + used, sizeof remark - used, __VA_ARGS__)
    if (hitch->uploaded_bytes > 0)
        ADD("; %s uploaded", lap_bytes(hitch->uploaded_bytes).text);
    if (hitch->pipelines[0])
        ADD("; built %s", hitch->pipelines[0]);
    if (hitch->pipeline_count > 1)
        ADD(" and %" PRIu64 " more", hitch->pipeline_count - 1);
    if (hitch->scope)
        ADD("; CPU scope: %s", hitch->scope);
    row.remark = remark + (used ? 2 : 0);
    lap_add_grid_row(grid, &row);
}

static void add_hitches(lap_grid *grid, const void *user) {
    const lap_table *table = user;
    size_t count = table->summary->hitch_count;
    size_t shown = lap_shown_count(count, SHOWN_HITCHES, table->folds);
    lap_add_grid_row(grid, &(lap_grid_row){.name = "Hitch in frame",
                                           .cells = {"took", "pipelines", "uploads", "extra GPU",
                                                     "CPU scope", "unexplained"},
                                           .heading = true});
    for (size_t index = 0; index < shown; index++)
        add_hitch(grid, gpulap_summary_hitch(table->summary, index));
    lap_add_folded_rows(grid, 0, count - shown, NULL);
}

bool lap_put_hitches(lap_output *output, const lap_table *table) {
    static const lap_cell_style styles[LAP_GRID_CELLS] = {LAP_CELL_RIGHT, LAP_CELL_RIGHT,
                                                          LAP_CELL_RIGHT, LAP_CELL_RIGHT,
                                                          LAP_CELL_RIGHT, LAP_CELL_RIGHT};
    size_t count = table->summary->hitch_count;
    if (count)
        lap_put_grid(output, styles, add_hitches, table);
    return lap_shown_count(count, SHOWN_HITCHES, table->folds) < count;
}
