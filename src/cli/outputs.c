#include "cli/outputs.h"

#include "cli/system.h"
#include "console/complaints.h"

#include <errno.h>
#include <string.h>

bool lap_prepare_output(lap_destination *to, const char *path, lap_destination_options options) {
    gpulap_error error;
    return lap_prepare_destination(to, path, options, &error) ||
           lap_complain(false, "%s", error.message);
}

/* A command has one output of each kind at a time. */
static struct {
    const char *checked_path;
    lap_destination destination;
} outputs[LAP_FILE_KINDS];

bool lap_check_output(const char *path, lap_file_kind kind) {
    bool usable = lap_prepare_output(&outputs[kind].destination, path,
                                     (lap_destination_options){.kind = kind});
    outputs[kind].checked_path = usable ? path : NULL;
    return usable;
}

const char *lap_write_output(const char *path, lap_file_kind kind, lap_output_printer print,
                             const void *what) {
    const char *checked = outputs[kind].checked_path;
    if ((!checked || strcmp(checked, path) != 0) && !lap_check_output(path, kind))
        return NULL;
    outputs[kind].checked_path = NULL;
    lap_destination *to = &outputs[kind].destination;
    lap_guard_draft(to->draft);
    int failure = lap_begin_destination(to);
    bool given_up = !failure && !print(to->file, what);
    /* Before signals are held, since a pipe may keep the command waiting. */
    if (to->file && fflush(to->file) != 0)
        failure = errno;
    lap_hold_signals();
    failure = lap_finish_destination(to, given_up ? ECANCELED : failure);
    lap_stop_guarding_draft();
    if (failure && !given_up)
        lap_complain(false, "cannot write %s: %s", path, lap_destination_failure(failure));
    else if (to->displaced)
        lap_complain(false, "another program wrote %s meanwhile, so this is in %s", path,
                     to->written);
    return failure || to->displaced ? NULL : to->written;
}
