/* gpulap record: runs a program with the capture library and the layer, and writes what they
 * send. */
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/record/child.h"
#include "cli/record/curfew.h"
#include "cli/record/diagnosis.h"
#include "cli/record/drop_in.h"
#include "cli/record/folder.h"
#include "cli/record/live.h"
#include "cli/record/options.h"
#include "console/complaints.h"
#include "recording/format.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum {
    INTERVAL_NS = 10 * GPULAP_MILLISECOND,
    GRACE_NS = GPULAP_SECOND
};

/* A bench keeps only hashes. */
static bool omits_source(const lap_record_options *options) {
    return options->omits_source || options->for_bench;
}

static void watch(lap_child *child, lap_channels *channels, const lap_record_options *options) {
    lap_live live = {0};
    lap_curfew curfew = {0};
    lap_channels_start(channels);
    channels->collector.catalog.omits_source = omits_source(options);
    /* A bench applies them as it reads. */
    static lap_renames renames;
    renames = options->settings.renames;
    lap_apply_renames(&channels->collector.names, options->for_bench ? NULL : &renames);
    while (!lap_child_ended(child, INTERVAL_NS)) {
        if (child->suspending) {
            lap_clear_live(&live);
            lap_suspend(child);
        }
        lap_collect_sent(channels);
        lap_refresh_live(&live, channels);
        if (!options->for_bench)
            continue;
        lap_keep_curfew(&curfew, channels, options->settings.window);
        if (child->told_to_end_ns && lap_now() - child->told_to_end_ns > GRACE_NS)
            kill(child->process, SIGKILL);
    }
    lap_clear_live(&live);
    if (lap_curfew_explains(&curfew, channels, child->status))
        child->status = 0;
    lap_find_unwatched(channels->folder);
    lap_channels_finish(channels, child->status);
}

/* Returns whether the recording is all that it should be. */
static bool tell_outcome(const lap_channels *channels, const lap_child *child,
                         const lap_record_options *options, bool lacks_device) {
    const lap_destination *to = &channels->destination;
    const lap_collector *collector = &channels->collector;
    const char *path = options->output;
    bool sound = !collector->failure && !channels->damaged && !lacks_device;
    if (to->written && !options->for_bench) {
        fputc('\n', stderr);
        sound &= lap_report_on(&(lap_report_request){.path = to->written}, lap_print_table, stderr);
    }
    if (WIFSIGNALED(child->status))
        lap_complain(0, "the program ended on a signal: %s", strsignal(WTERMSIG(child->status)));
    if (channels->damaged)
        lap_complain(0, "the program wrote over gpulap's memory, so its later frames are missing");
    if (collector->too_many_parts)
        lap_complain(0, "only the first %d devices were recorded", LAP_MAX_PARTS);
    else if (lacks_device && collector->part_count)
        lap_complain(0, "the recording lacks a device%s",
                     channels->device_unheard ? ", which ended before its first frame came back"
                                              : "");
    if (collector->failure)
        lap_complain(0, "cannot write %s: %s", path, lap_destination_failure(collector->failure));
    if (to->displaced)
        lap_complain(0, "%s %s, so this recording is in %s", path,
                     collector->failure ? "stays as it was" : "was written during the run",
                     to->written);
    else if (to->written && !collector->failure && !options->for_bench)
        lap_complain(0, "recorded in %s", path);
    if (to->written && collector->catalog.source_count > 0)
        lap_complain(0, "the recording holds shader source; --no-source leaves it out");
    return sound;
}

int lap_record_program(const lap_record_options *options) {
    static char folder[PATH_MAX];
    static lap_channels channels;
    lap_destination_options wanted = {.kind = LAP_RECORDING_FILE,
                                      .inputs = options->command,
                                      .needs_file = true,
                                      .growing = true};
    lap_settings settings = options->settings;
    settings.omits_source = omits_source(options);
    if (!lap_prepare_output(&channels.destination, options->output, wanted) ||
        !lap_make_folder(folder, &settings))
        return EXIT_FAILURE;
    lap_child child = {0};
    bool ready = !options->drop_in || lap_offer_drop_in(folder, options->drop_in);
    int status = ready ? lap_start_child(&child, options->command) : EXIT_FAILURE;
    if (status != 0) {
        lap_remove_folder(folder);
        return status;
    }
    channels.folder = folder;
    channels.keeps_live_figures = options->live;
    watch(&child, &channels, options);
    bool has_parts = channels.collector.part_count > 0;
    bool made_device = lap_explain(folder, options->settings.api,
                                   has_parts || channels.collector.failure, child.status != 0);
    lap_remove_folder(folder);
    lap_stop_passing_signals(&child);
    bool lacks_device = channels.devices_missing && (has_parts || made_device);
    bool sound = tell_outcome(&channels, &child, options, lacks_device);
    status = lap_end_like_child(&child);
    return status == 0 && !sound ? EXIT_FAILURE : status;
}

int lap_record_command(int argc, char **argv) {
    lap_record_options options;
    int status = lap_parse_record_options(&options, argc, argv);
    return options.command ? lap_record_program(&options) : status;
}
