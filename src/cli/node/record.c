/* The npm package's gpulap record: has Node.js run a page or a script, and writes what it sends. */
#include "cli/commands.h"
#include "cli/html.h"
#include "cli/node/host.h"
#include "cli/node/record_options.h"
#include "cli/outputs.h"
#include "cli/summary.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    INTERVAL_MS = 100
};

typedef struct recording {
    lap_destination to;
    /* A device or a pipe cannot be read back for the table, so it gets a temporary copy. */
    char *copy_path;
    FILE *copy;
    int failure; /* An errno. */
    lap_edit_check edits;
} recording;

static int append(recording *out, const char *text) {
    int failure = lap_begin_destination(&out->to);
    if (failure)
        return failure;
    if (!out->to.drafting && !out->copy) {
        out->copy_path = lap_host_make_temporary(".json");
        out->copy = out->copy_path ? lap_open_file(out->copy_path, LAP_OPEN_TO_WRITE) : NULL;
        if (!out->copy)
            return errno;
    }
    bool written = fputs(text, out->to.file) >= 0 &&
                   (!out->copy || (fputs(text, out->copy) >= 0 && fflush(out->copy) == 0));
    return written ? 0 : errno;
}

static void watch(recording *out) {
    for (bool ended = false; !ended;) {
        ended = lap_host_run_ended(INTERVAL_MS);
        char *text = lap_host_take_recording();
        if (text && !out->failure)
            out->failure = append(out, text);
        free(text);
        lap_follow_edits(&out->edits, ended);
        if (!ended)
            lap_tell_notices();
    }
    if (lap_edit_failed(&out->edits))
        lap_abandon_destination(&out->to);
    else if (out->to.file)
        out->failure = lap_finish_destination(&out->to, out->failure);
}

static void tell_of_failed_edit(const recording *out, const lap_page_recording *wanted) {
    lap_tell_notices();
    char *failure = lap_is_edit_to_blame(&out->edits) ? NULL : lap_host_run_failure();
    if (failure)
        lap_complain(0, "'%s' %s", wanted->target.name, failure);
    else
        lap_complain_of_edit(&out->edits);
    free(failure);
    lap_complain(0, "%s was not written", wanted->recording.output);
}

/* Returns whether both files are all that they should be. */
static bool tell_outcome(const recording *out, const lap_page_recording *wanted) {
    const char *path = wanted->recording.output;
    const char *readable = !out->to.written ? NULL : out->copy ? out->copy_path : out->to.written;
    lap_report_request request = {.path = readable, .is_new = true};
    bool sound = readable && lap_report_on(&request, lap_print_table, stderr) &&
                 lap_write_page(request, wanted->page, false) && !out->failure;
    lap_tell_notices();
    const lap_edit_set *edits = wanted->target.edits;
    if (edits && edits->edits.count > 0)
        lap_complain(0, "'%s' ran with %s", wanted->target.name,
                     lap_name_edits(edits->folder).text);
    char *failure = lap_host_run_failure();
    if (failure)
        lap_complain(0, "%s'%s' %s",
                     readable || out->failure ? "" : "nothing was recorded: ", wanted->target.name,
                     failure);
    free(failure);
    if (out->failure)
        lap_complain(0, "cannot write %s: %s", path, lap_destination_failure(out->failure));
    if (out->to.displaced)
        lap_complain(0, "%s %s, so this recording is in %s", path,
                     out->failure ? "stays as it was" : "was written during the run",
                     out->to.written);
    else if (sound)
        lap_complain(0, "wrote %s and %s", path, wanted->page);
    return sound;
}

static int record(const lap_page_recording *wanted) {
    static recording out;
    lap_destination_options kind = {
        .kind = LAP_RECORDING_FILE, .inputs = wanted->recording.command, .growing = true};
    if (!lap_prepare_output(&out.to, wanted->recording.output, kind) ||
        !lap_check_output(wanted->page, LAP_PAGE_FILE) ||
        !lap_open_runs(&wanted->recording, true, wanted->page))
        return EXIT_FAILURE;
    lap_begin_edit_check(&out.edits, wanted->target.edits);
    bool started = lap_start_run(wanted->target);
    if (started)
        watch(&out);
    lap_host_close_runs();
    if (!started)
        return EXIT_FAILURE;
    bool edit_failed = lap_edit_failed(&out.edits);
    if (edit_failed)
        tell_of_failed_edit(&out, wanted);
    bool sound = !edit_failed && tell_outcome(&out, wanted);
    if (out.copy)
        fclose(out.copy);
    if (out.copy_path)
        lap_remove_file(out.copy_path);
    free(out.copy_path);
    int status = edit_failed ? EXIT_FAILURE : lap_host_run_status();
    return status == 0 && !sound ? EXIT_FAILURE : status;
}

int lap_record_command(int argc, char **argv) {
    static lap_page_recording wanted;
    int status = lap_parse_page_recording(&wanted, argc, argv);
    if (!wanted.recording.command)
        return status;
    const char *shaders = wanted.recording.shaders;
    if (shaders && !(wanted.target.edits = lap_load_edits(shaders)))
        return EXIT_FAILURE;
    return record(&wanted);
}
