/* The npm package's gpulap bench. */
#include "cli/bench/bench.h"

#include "cli/commands.h"
#include "cli/node/host.h"
#include "cli/node/targets.h"

static const lap_bench_dialect dialect = {
    .usage = "Usage: gpulap bench [OPTION]... OLD [NEW]...\n"
             "Record pages or scripts in interleaved, shuffled rounds, and judge each against the "
             "first.\n"
             "Each is a URL, a folder, an HTML file, or a quoted command such as 'node app.mjs'.\n"
             "Unless an option says when, a page's run ends after 60 frames, or 2 s of work.\n",
    .help = LAP_PAGE_HELP,
    .examples = "  npx gpulap bench old/dist new/dist\n"
                "  npx gpulap bench --sweep n=64,256 'index.html?size={n}'\n"
                "  npx gpulap bench 'node old.mjs' 'node new.mjs'\n",
    .lack = "bench needs a page or a script: npx gpulap bench old.html new.html",
    .quoting = "a script's command is one quoted line, such as 'node app.mjs --size 3'",
    .options = {LAP_PAGE_OPTIONS},
    .take = lap_take_page_option};

int lap_bench_command(int argc, char **argv) {
    static lap_bench_options options;
    int status = lap_parse_bench_options(&options, &dialect, argc, argv);
    if (!options.commands)
        return status;
    static lap_bench bench = {.options = &options};
    status = lap_plan_bench(&bench);
    for (size_t index = 0; status == 0 && index < bench.contenders.count; index++) {
        const lap_contender *contender = &bench.contenders.items[index];
        status =
            lap_check_target((lap_run_target){contender->unquoted, .line = contender->command});
    }
    if (status == 0)
        status = lap_check_page_options();
    if (status == 0)
        status = lap_run_bench(&bench);
    lap_bench_free(&bench);
    if (bench.interruption)
        lap_host_end_by_signal(bench.interruption);
    return status;
}
