/* The sections that say where the time and the memory go: totals by kernel, what the costliest rows
 * ran, and memory by label. */
#include "base/platform.h"
#include "tables/sections.h"
#include "tables/work_words.h"
#include "text/grid.h"
#include "text/wrapping.h"

enum {
    SHOWN_KERNELS = 12,
    SHOWN_WORKS = 5,
    SHOWN_LABELS = 5
};

static void add_kernels(lap_grid *grid, const void *user) {
    const lap_table *table = user;
    const lap_kernels *kernels = &lap_whole_summary(table->summary)->kernels;
    size_t shown = lap_shown_count(kernels->list.count, SHOWN_KERNELS, table->folds);
    lap_add_grid_row(grid, &(lap_grid_row){.name = "By kernel",
                                           .cells = {"share", "mean per frame", "calls", "rows"},
                                           .heading = true});
    for (const lap_kernel *kernel = kernels->list.items; kernel < kernels->list.items + shown;
         kernel++) {
        lap_amount time = isnan(kernel->ns_per_frame)
                              ? (lap_amount){"—"}
                              : lap_duration(llround(fmin(kernel->ns_per_frame, 0x1p62)));
        lap_add_grid_row(
            grid,
            &(lap_grid_row){.name = kernel->name.text,
                            .depth = 1,
                            .cells = {lap_describe_share(kernel->share, kernel->estimate).text,
                                      time.text, lap_describe_count((int64_t)kernel->calls).text,
                                      lap_describe_count((int64_t)kernel->use_count).text},
                            .remark = kernel->partial
                                          ? "a lower bound: some calls were not timed separately"
                                          : ""});
    }
    lap_add_folded_rows(grid, 1, kernels->list.count - shown, NULL);
}

bool lap_put_kernels(lap_output *output, const lap_table *table) {
    static const lap_cell_style styles[LAP_GRID_CELLS] = {LAP_CELL_RIGHT, LAP_CELL_RIGHT,
                                                          LAP_CELL_RIGHT, LAP_CELL_RIGHT};
    const lap_kernels *kernels = &lap_whole_summary(table->summary)->kernels;
    size_t count = kernels->list.count;
    /* Otherwise the rows have said it all. */
    bool scattered = false;
    for (size_t index = 0; index < count; index++)
        scattered |= kernels->list.items[index].use_count > 1;
    if (scattered)
        lap_put_grid(output, styles, add_kernels, table);
    return scattered && lap_shown_count(count, SHOWN_KERNELS, table->folds) < count;
}

/* The costliest rows that have work, and no row within them that says more. */
typedef struct costly_rows {
    const gpulap_scope_summary *scopes[SHOWN_WORKS];
    size_t count;
    const gpulap_summary *summary;
} costly_rows;

static costly_rows choose_costly(const lap_table *table) {
    costly_rows rows = {.summary = table->summary};
    for (size_t rank = 0; rank < table->summary->scope_count && rows.count < SHOWN_WORKS; rank++) {
        const lap_ranked_scope *ranked = table->ranking.by_cost[rank];
        const gpulap_scope_work *work = ranked->scope->work;
        size_t index = (size_t)(ranked - table->ranking.scopes);
        if (work && ranked->scope->share >= 0.01 &&
            (work->dispatches == 0 ? work->draws != 0 || work->pixels > 0
                                   : lap_is_innermost_dispatcher(table->summary, index)))
            rows.scopes[rows.count++] = ranked->scope;
    }
    return rows;
}

/* A name that two of them share is followed by its parent's. */
static lap_row_title title_among(const costly_rows *rows, const gpulap_scope_summary *scope) {
    lap_row_title title = lap_title_of(scope);
    size_t namesakes = 0, used = strlen(title.text);
    for (size_t index = 0; index < rows->count; index++)
        namesakes += strcmp(rows->scopes[index]->name, scope->name) == 0;
    if (namesakes > 1 && scope->parent >= 0)
        snprintf(title.text + used, sizeof title.text - used, ", in %s",
                 gpulap_summary_scope(rows->summary, (size_t)scope->parent)->name);
    return title;
}

static void add_works(lap_grid *grid, const void *user) {
    const costly_rows *rows = user;
    lap_add_grid_row(grid, &(lap_grid_row){.name = "Work per call", .heading = true});
    for (size_t index = 0; index < rows->count; index++) {
        const lap_scope_work *work = lap_work_of(rows->scopes[index]);
        const gpulap_scope_work *call = &work->view;
        bool draws = call->dispatches == 0;
        lap_work_words calls = draws ? lap_describe_counted(call->draws, "draws")
                                     : lap_describe_counted(call->dispatches, "dispatches");
        /* The library is not told the size of a workgroup. */
        bool lacks_size = call->invocations < 0 && call->workgroups >= 0;
        lap_work_words size = draws        ? lap_describe_counted(call->triangles, "triangles")
                              : lacks_size ? lap_describe_counted(call->workgroups, "workgroups")
                                           : lap_describe_counted(call->invocations, "invocations");
        lap_work_words each = lap_describe_time_for_each(&work->rates);
        lap_work_words traffic = lap_describe_traffic(&work->rates);
        const char *remark = call->varies ? "medians, since the calls differ" : traffic.text;
        lap_add_grid_row(grid, &(lap_grid_row){.name = title_among(rows, rows->scopes[index]).text,
                                               .depth = 1,
                                               .cells = {calls.text, size.text, each.text},
                                               .remark = remark});
    }
}

void lap_put_works(lap_output *output, const lap_table *table) {
    static const lap_cell_style styles[LAP_GRID_CELLS] = {LAP_CELL_RIGHT, LAP_CELL_RIGHT,
                                                          LAP_CELL_LEFT};
    costly_rows rows = choose_costly(table);
    if (rows.count == 0)
        return;
    lap_put_grid(output, styles, add_works, &rows);
    bool has_traffic = false, lacks_figure = false;
    for (size_t index = 0; index < rows.count; index++) {
        const lap_rates *rates = &lap_work_of(rows.scopes[index])->rates;
        has_traffic |= !isnan(rates->bytes_per_second);
        lacks_figure |= rates->withheld == &lap_no_device_figure;
    }
    const char *advice = lap_bandwidth_advice(table->summary->info);
    if (has_traffic)
        lap_put_sentence(output,
                         "Bandwidth figures assume that each bound byte is read or written once.");
    if (lacks_figure && *advice)
        lap_put_sentence(output, "%s", advice);
    lap_put_sentence(output, LAP_COMMAND " report --row NAME shows a row in full.");
}

static void add_holding(lap_grid *grid, lap_grid_row row, uint64_t peak, uint64_t bytes,
                        uint64_t dropped) {
    lap_amount cells[] = {lap_bytes((double)peak), lap_bytes((double)(bytes - dropped)),
                          lap_bytes((double)dropped)};
    for (size_t cell = 0; cell < LAP_COUNT(cells); cell++)
        row.cells[2 + cell] = cells[cell].text;
    lap_add_grid_row(grid, &row);
}

static void add_memory(lap_grid *grid, const void *user) {
    const lap_table *table = user;
    const lap_memory_summary *memory = &lap_whole_summary(table->summary)->memory;
    const lap_memory_point *last = &memory->use->points[memory->use->point_count - 1];
    size_t shown = lap_shown_count(memory->labels.count, SHOWN_LABELS, table->folds);
    lap_add_grid_row(grid,
                     &(lap_grid_row){.name = "Memory",
                                     .cells = {"", "created", "peak", "live at end", "dropped"},
                                     .heading = true});
    add_holding(grid, (lap_grid_row){.name = "buffers and textures"}, memory->use->peak_bytes,
                last->bytes, last->dropped_bytes);
    for (size_t index = 0; index < shown; index++) {
        const lap_label_use *label = memory->labels.items[index];
        const lap_account *account = &label->account;
        add_holding(grid,
                    (lap_grid_row){.name = *account->label ? account->label : "(no label)",
                                   .depth = 1,
                                   .cells = {lap_object_kind_names[account->kind],
                                             lap_describe_count((int64_t)account->created).text}},
                    label->peak_bytes, account->bytes, account->dropped_bytes);
    }
    lap_add_folded_rows(grid, 1, memory->labels.count - shown, NULL);
}

bool lap_put_memory(lap_output *output, const lap_table *table) {
    const lap_memory_summary *memory = &lap_whole_summary(table->summary)->memory;
    if (!memory->use || memory->use->peak_bytes == 0)
        return false;
    bool dropped = memory->use->points[memory->use->point_count - 1].dropped_bytes > 0;
    const lap_cell_style styles[LAP_GRID_CELLS] = {LAP_CELL_LEFT, LAP_CELL_RIGHT, LAP_CELL_RIGHT,
                                                   LAP_CELL_RIGHT,
                                                   dropped ? LAP_CELL_RIGHT : LAP_CELL_HIDDEN};
    lap_put_grid(output, styles, add_memory, table);
    if (dropped)
        lap_put_sentence(
            output,
            "Objects that were dropped without a call to destroy() may not have been freed.");
    return lap_shown_count(memory->labels.count, SHOWN_LABELS, table->folds) < memory->labels.count;
}
