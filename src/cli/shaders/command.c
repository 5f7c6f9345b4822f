/* gpulap shaders: writes a recording's shaders to a folder, and lists them costliest first. */
#include "base/platform.h"
#include "cli/commands.h"
#include "cli/shaders/export.h"
#include "cli/summary.h"
#include "console/complaints.h"
#include "console/terminal.h"
#include "tables/work_words.h"
#include "text/grid.h"
#include "text/wrapping.h"
#include "wording/words.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __EMSCRIPTEN__
#define NEXT_COMMAND "npx gpulap bench --shaders %s PAGE"
#else
#define NEXT_COMMAND "gpulap bench --shaders %s 'COMMAND'"
#endif

static const char help[] =
    "Usage: gpulap shaders [FILE] -o DIR\n"
    "Write each shader of a recording to a file that you can edit, and list them costliest first.\n"
    "The recording is gpulap.json unless FILE is given. Edited files are never overwritten.\n"
    "Then give the folder to gpulap bench or gpulap record, which swap your edits in.\n"
    "\n"
    "  -o, --output DIR  the folder, which is made if it does not exist\n"
    "  -h, --help        show this help\n"
    "\nExamples:\n"
    "  " LAP_COMMAND " shaders -o edit/\n";

static const char *folder;

static lap_words share_text(const lap_shader_cost *cost) {
    if (!cost || isnan(cost->share))
        return lap_say("-");
    return lap_say("%s%s", cost->bound ? "up to " : "",
                   lap_describe_share(cost->share, cost->estimate).text);
}

static lap_words remark_on(const lap_exported_file *file) {
    const lap_shader_cost *cost = file->cost;
    if (!cost)
        return lap_say("edited, but this recording does not have its shader");
    return lap_say("%s%s%s", file->edited ? "edited; " : "", lap_stem_of(cost->row).text,
                   cost->row_count > 1 ? lap_say(" and %zu other row%s", cost->row_count - 1,
                                                 lap_plural(cost->row_count - 1))
                                             .text
                                       : "");
}

static void add_rows(lap_grid *grid, const void *user) {
    const lap_export *done = user;
    lap_add_grid_row(grid, &(lap_grid_row){"file", .cells = {"GPU time"}, .remark = "runs in"});
    for (size_t index = 0; index < done->files.count; index++) {
        const lap_exported_file *file = &done->files.items[index];
        lap_shader_path path = lap_shader_path_in(folder, file->listed.file);
        lap_words share = share_text(file->cost), remark = remark_on(file);
        lap_add_grid_row(grid,
                         &(lap_grid_row){path.text, .cells = {share.text}, .remark = remark.text});
    }
}

static void print_files(FILE *stream, const lap_export *done) {
    lap_output output = LAP_OUTPUT_TO(stream);
    lap_put_grid(&output, (lap_cell_style[LAP_GRID_CELLS]){LAP_CELL_RIGHT}, add_rows, done);
    bool bound = false, dispatches = false;
    for (size_t index = 0; index < done->files.count; index++) {
        const lap_shader_cost *cost = done->files.items[index].cost;
        bound |= cost && cost->bound;
        dispatches |= cost && cost->bound && strcmp(cost->stage->type, "compute") == 0;
    }
    lap_put(&output, "\n");
    if (bound)
        lap_put_note(
            &output,
            lap_say("\"Up to\" means that the time includes other shaders in the same passes.%s",
                    dispatches ? " Record with --detail dispatches to time each kernel." : "")
                .text);
    if (done->left_out)
        lap_put_note(&output, lap_say("The recording has no source to edit for %zu more shader%s.",
                                      done->left_out, lap_plural(done->left_out))
                                  .text);
    if (*done->note.text)
        lap_put_note(&output, done->note.text);
    if (done->removed)
        lap_put_note(&output,
                     lap_say("Removed %zu unedited file%s that this recording does not use.",
                             done->removed, lap_plural(done->removed))
                         .text);
    lap_put_note(&output, lap_say("Edit a file, and then run " NEXT_COMMAND, folder).text);
    lap_output_flush(&output);
}

static bool write_shaders(FILE *stream, const lap_report *report,
                          const lap_report_request *request) {
    bool had_errors = false;
    for (size_t index = 0; index < report->part_count; index++)
        had_errors |= report->parts[index].summary->info->validation_errors > 0;
    lap_shader_costs costs = {0};
    lap_export done = {0};
    bool written = lap_find_shader_costs(&costs, report) || lap_complain(false, "out of memory");
    if (written && costs.count == 0)
        written = lap_complain(false,
                               "%s does not say which shaders ran. Make a recording with gpulap "
                               "record, at the spans or dispatches detail.",
                               request->path);
    written = written && lap_export_shaders(&done, folder, &costs, had_errors);
    if (written)
        print_files(stream, &done);
    lap_export_free(&done);
    free(costs.items);
    return written;
}

int lap_shaders_command(int argc, char **argv) {
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
    for (int option; (option = getopt_long(argc, argv, ":ho:", known, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (option != 'o')
            return lap_refuse_option(option, argv);
        folder = optarg;
    }
    if (argc - optind > 1)
        return lap_complain(LAP_EXIT_USAGE, "shaders takes one recording, and the folder after -o");
    if (!folder || !*folder || strcmp(folder, "-") == 0)
        return lap_complain(LAP_EXIT_USAGE,
                            "shaders needs a folder: " LAP_COMMAND " shaders -o edit/");
    lap_report_request request = {.path = optind < argc ? argv[optind] : "gpulap.json"};
    if (optind == argc && lap_facts_of_path(request.path).type == LAP_FILE_ABSENT)
        return lap_complain(EXIT_FAILURE,
                            "there is no %s here; name a recording, or make one with " LAP_COMMAND
                            " record",
                            request.path);
    return lap_report_on(&request, write_shaders, stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
