/* gpulap record: runs a program with the capture library, and writes what that sends. */
#include "cli/commands.h"
#include "cli/record/child.h"
#include "cli/record/diagnosis.h"
#include "cli/record/folder.h"
#include "cli/record/live.h"
#include "cli/record/options.h"
#include "cli/text.h"
#include "recording/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    INTERVAL_NS = 10 * GPULAP_MILLISECOND
};

/* Before the program runs, and without touching an earlier recording. */
static bool can_write(const char *path) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return lap_complain(false, "cannot write %s: it is not a regular file", path);
    int file = open(path, O_WRONLY | O_CREAT, 0666);
    if (file < 0)
        return lap_complain(false, "cannot write %s: %s", path, strerror(errno));
    close(file);
    char made[PATH_MAX];
    if (!exists && realpath(path, made))
        unlink(made);
    return true;
}

static void watch(lap_child *child, lap_collector *collector) {
    lap_live live = {0};
    lap_collector_start(collector);
    while (!lap_child_ended(child, INTERVAL_NS)) {
        lap_collect_sent(collector);
        lap_refresh_live(&live, collector);
    }
    lap_clear_live(&live);
    lap_collector_finish(collector, child->status);
}

/* Returns whether the recording is all that it should be. */
static bool tell_outcome(const lap_collector *collector, const lap_child *child) {
    bool sound = !collector->failure;
    if (collector->parts) {
        fputc('\n', stderr);
        sound &= lap_report_on(collector->path, lap_print_table, stderr);
    }
    if (WIFSIGNALED(child->status))
        lap_complain(0, "the program ended on a signal: %s", strsignal(WTERMSIG(child->status)));
    if (collector->damaged)
        lap_complain(0, "the program wrote over gpulap's memory, so its later frames are missing");
    if (collector->too_many_parts)
        lap_complain(0, "only the first %d devices were recorded", LAP_MAX_PARTS);
    if (collector->failure)
        lap_complain(0, "cannot write %s: %s", collector->path, strerror(collector->failure));
    else if (collector->parts)
        lap_complain(0, "recorded in %s", collector->path);
    return sound;
}

int lap_record_command(int argc, char **argv) {
    lap_record_options options;
    int status = lap_parse_record_options(&options, argc, argv);
    if (!options.command)
        return status;
    static char folder[PATH_MAX];
    if (!can_write(options.output) || !lap_make_folder(folder, &options.settings))
        return EXIT_FAILURE;
    lap_child child;
    status = lap_start_child(&child, options.command);
    if (status != 0) {
        lap_remove_folder(folder);
        return status;
    }
    static lap_collector collector;
    collector.folder = folder;
    collector.path = options.output;
    collector.keeps_live_figures = options.live;
    watch(&child, &collector);
    lap_explain(folder, collector.parts || collector.failure);
    lap_remove_folder(folder);
    lap_stop_passing_signals(&child);
    bool sound = tell_outcome(&collector, &child);
    status = lap_end_like_child(&child);
    return status == 0 && !sound ? EXIT_FAILURE : status;
}
