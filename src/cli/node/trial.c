/* Each trial is a run that Node.js makes. Its recording waits in a temporary file. */
#include "cli/bench/trial.h"

#include "cli/node/host.h"
#include "cli/node/targets.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct lap_trials {
    lap_progress *progress;
    FILE *recording;
    int write_failure; /* An errno. */
};

static void drop_recording(lap_trials *trials) {
    if (trials->recording)
        fclose(trials->recording);
    trials->recording = NULL;
}

lap_trials *lap_open_trials(const lap_bench_options *options, lap_progress *progress) {
    static lap_trials only;
    only = (lap_trials){.progress = progress};
    return lap_open_runs(&options->recording, options->shows_output) ? &only : NULL;
}

void lap_close_trials(lap_trials *trials) {
    drop_recording(trials);
    lap_host_close_runs();
}

bool lap_start_trial(lap_trials *trials, const lap_contender *contender) {
    drop_recording(trials);
    trials->recording = lap_open_temporary_file();
    if (!trials->recording)
        return lap_complain(false, "cannot make a temporary file: %s", strerror(errno));
    return lap_start_run((lap_run_target){contender->unquoted, .line = contender->command});
}

bool lap_trial_ended(lap_trials *trials, int64_t timeout_ns) {
    bool ended = lap_host_run_ended((double)timeout_ns / GPULAP_MILLISECOND);
    char *text = lap_host_take_recording();
    if (text && (fputs(text, trials->recording) < 0 || fflush(trials->recording) != 0))
        trials->write_failure = errno;
    free(text);
    for (char *notice; (notice = lap_host_take_notice()); free(notice)) {
        lap_clear_progress(trials->progress);
        lap_complain(0, "%s", notice);
    }
    return ended;
}

void lap_end_trial(lap_trials *trials) {
    lap_host_stop_run();
    while (!lap_trial_ended(trials, 100 * GPULAP_MILLISECOND)) {
    }
}

int lap_trials_interruption(const lap_trials *trials) {
    (void)trials;
    return lap_host_interruption();
}

/* What a page threw before it was cut still counts. */
bool lap_trial_failed(lap_trials *trials, bool cut, lap_words *how) {
    char *failure = lap_host_run_failure();
    bool failed = failure || trials->write_failure;
    if (failure)
        *how = lap_say("%s%s", failure, cut ? ", and --max-time was up" : "");
    else if (failed)
        *how = lap_say("could not be recorded: %s", strerror(trials->write_failure));
    free(failure);
    return failed;
}

FILE *lap_open_trial_recording(lap_trials *trials) {
    FILE *file = trials->recording;
    trials->recording = NULL;
    rewind(file);
    return file;
}

/* Node.js has no sensors, so the verdict says that sharing is not known. */
void lap_note_trial_conditions(lap_trials *trials, lap_side *side) {
    (void)trials, (void)side;
}

FILE *lap_open_trial_log(lap_trials *trials) {
    (void)trials;
    char *text = lap_host_run_log();
    FILE *file = lap_open_temporary_file();
    if (file) {
        fputs(text, file);
        rewind(file);
    }
    free(text);
    return file;
}

bool lap_start_checking_trial(lap_trials *trials, const lap_contender *contender,
                              lap_window window) {
    (void)trials, (void)contender, (void)window;
    return lap_complain(false, "the npm package cannot check outputs; give --no-check-outputs");
}

FILE *lap_open_trial_outputs(lap_trials *trials) {
    (void)trials;
    return NULL;
}
