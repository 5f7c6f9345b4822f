/* gpulap record: runs a program with the capture library and the layer, and writes what they
 * send. */
#include "channel/edit_file.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/record/child.h"
#include "cli/record/curfew.h"
#include "cli/record/diagnosis.h"
#include "cli/record/drop_in.h"
#include "cli/record/edit_notes.h"
#include "cli/record/folder.h"
#include "cli/record/live.h"
#include "cli/record/options.h"
#include "console/complaints.h"
#include "recording/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    INTERVAL_NS = 10 * GPULAP_MILLISECOND,
    GRACE_NS = GPULAP_SECOND
};

static bool hand_over_edits(const char *folder, const lap_edit_set *set) {
    return !set || lap_write_edit_file(lap_path_in(folder, LAP_EDITS_FILE).text, set->edits) ||
           lap_complain(false, "cannot write the edited shaders to %s: %s", folder,
                        strerror(errno));
}

static void end_on_failed_edit(lap_child *child, const lap_edit_check *check) {
    if (!lap_edit_failed(check) || child->told_to_end_ns)
        return;
    kill(child->process, SIGTERM);
    child->told_to_end_ns = lap_now();
}

static void watch(lap_child *child, lap_channels *channels, const lap_record_options *options,
                  lap_edit_check *check) {
    long notes_heard = 0;
    lap_live live = {0};
    lap_curfew curfew = {0};
    lap_channels_start(channels);
    channels->collector.catalog.omits_source = options->omits_source;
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
        lap_hear_edit_notes(check, channels->folder, &notes_heard);
        end_on_failed_edit(child, check);
        if (options->for_bench)
            lap_keep_curfew(&curfew, channels, options->settings.window);
        if ((options->for_bench || lap_edit_failed(check)) && child->told_to_end_ns &&
            lap_now() - child->told_to_end_ns > GRACE_NS)
            kill(child->process, SIGKILL);
    }
    lap_clear_live(&live);
    if (lap_curfew_explains(&curfew, channels, child->status))
        child->status = 0;
    lap_hear_edit_notes(check, channels->folder, &notes_heard);
    /* In a bench, a program's own failure is the better reason for a shader that never came. */
    if (!options->for_bench || child->status == 0 || child->told_to_end_ns)
        lap_end_edit_check(check);
    channels->unwanted = lap_edit_failed(check);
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
        lap_complain(0, "the program was killed by a signal: %s",
                     strsignal(WTERMSIG(child->status)));
    if (options->edits && options->edits->edits.count > 0 && !options->for_bench)
        lap_complain(0, "the program ran with %s", lap_name_edits(options->edits->folder).text);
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

/* A bench tells of the failure itself, and then shows what this prints. */
static int tell_of_failed_edit(const lap_edit_check *check, const lap_record_options *options) {
    if (options->for_bench) {
        lap_print_edit_message(check, "");
        return EXIT_FAILURE;
    }
    lap_complain_of_edit(check);
    return lap_complain(EXIT_FAILURE, "%s was not written", options->output);
}

/* The file outlasts the folder. */
static bool offer_outputs_file(const char *folder, const lap_record_options *options) {
    return !options->settings.checks_outputs ||
           symlink(options->outputs_file, lap_path_in(folder, LAP_OUTPUTS_FILE).text) == 0 ||
           lap_complain(false, "cannot make a link in %s: %s", folder, strerror(errno));
}

int lap_record_program(const lap_record_options *options, lap_edit_check *check) {
    static char folder[PATH_MAX];
    static lap_channels channels;
    lap_destination_options wanted = {.kind = LAP_RECORDING_FILE,
                                      .inputs = options->command,
                                      .needs_file = true,
                                      .growing = true};
    lap_settings settings = options->settings;
    settings.omits_source = options->omits_source;
    settings.has_edits = options->edits && options->edits->edits.count > 0;
    settings.original_had_errors = options->edits && options->edits->folder->original_had_errors;
    lap_begin_edit_check(check, options->edits);
    if (lap_edit_failed(check))
        return tell_of_failed_edit(check, options);
    if (!lap_prepare_output(&channels.destination, options->output, wanted) ||
        !lap_make_folder(folder, &settings))
        return EXIT_FAILURE;
    lap_child child = {0};
    bool ready = !options->drop_in || lap_offer_drop_in(folder, options->drop_in);
    ready = ready && hand_over_edits(folder, options->edits);
    ready = ready && offer_outputs_file(folder, options);
    int status = ready ? lap_start_child(&child, options->command) : EXIT_FAILURE;
    if (status != 0) {
        lap_remove_folder(folder);
        return status;
    }
    channels.folder = folder;
    channels.keeps_live_figures = options->live;
    watch(&child, &channels, options, check);
    bool has_parts = channels.collector.part_count > 0;
    bool accounted_for =
        has_parts || channels.collector.failure || (channels.unwanted && !check->unmatched);
    bool made_device = lap_explain(folder, options->settings.api, accounted_for, child.status != 0);
    lap_remove_folder(folder);
    lap_stop_passing_signals(&child);
    if (channels.unwanted)
        return tell_of_failed_edit(check, options);
    bool lacks_device = channels.devices_missing && (has_parts || made_device);
    bool sound = tell_outcome(&channels, &child, options, lacks_device);
    status = lap_end_like_child(&child);
    return status == 0 && !sound ? EXIT_FAILURE : status;
}

int lap_record_command(int argc, char **argv) {
    lap_record_options options;
    int status = lap_parse_record_options(&options, argc, argv);
    if (!options.command)
        return status;
    if (options.shaders && !(options.edits = lap_load_edits(options.shaders)))
        return EXIT_FAILURE;
    static lap_edit_check check;
    return lap_record_program(&options, &check);
}
