#include "cli/record/curfew.h"

#include "cli/record/folder.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

static const int64_t grace_ns = GPULAP_SECOND;
/* A command that starts nothing else for this long, such as one that waits for a server, is done.
 */
static const int64_t patience_ns = 5 * GPULAP_SECOND;

static off_t notes_bytes(const lap_channels *channels) {
    struct stat notes;
    return stat(lap_path_in(channels->folder, LAP_NOTES_FILE).text, &notes) == 0 ? notes.st_size
                                                                                 : 0;
}

static void end_all(lap_channels *channels) {
    if (!channels->has_enough)
        kill(0, SIGTERM);
    channels->has_enough = true;
}

static void tell(lap_curfew *curfew, pid_t process) {
    /* Capture turns a queued SIGTERM into exit status 0, unless the program has a handler. */
    sigqueue(process, SIGTERM, (union sigval){0});
    size_t place = 0;
    while (place + 1 < LAP_COUNT(curfew->told) && curfew->told[place].process)
        place++;
    curfew->told[place].process = process;
    curfew->told[place].since_ns = lap_now();
}

void lap_keep_curfew(lap_curfew *curfew, lap_channels *channels, lap_window window) {
    for (pid_t process; lap_take_finished_program(channels, window, &process);) {
        curfew->notes_bytes = notes_bytes(channels);
        curfew->latest_ns = lap_now();
        if (process)
            tell(curfew, process);
        else
            end_all(channels);
    }
    for (size_t place = 0; place < LAP_COUNT(curfew->told); place++) {
        pid_t *process = &curfew->told[place].process;
        bool late = lap_now() - curfew->told[place].since_ns > grace_ns;
        if (*process && (kill(*process, late ? SIGKILL : 0) != 0 || late))
            *process = 0;
    }
    if (curfew->latest_ns && channels->open.count > 0)
        curfew->latest_ns = lap_now();
    if (curfew->latest_ns && lap_now() - curfew->latest_ns > patience_ns &&
        notes_bytes(channels) == curfew->notes_bytes)
        end_all(channels);
}

bool lap_curfew_explains(const lap_curfew *curfew, const lap_channels *channels, int status) {
    const int by_shell = 128;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - by_shell;
    return curfew->latest_ns && (channels->has_enough || number == SIGTERM || number == SIGKILL ||
                                 notes_bytes(channels) == curfew->notes_bytes);
}
