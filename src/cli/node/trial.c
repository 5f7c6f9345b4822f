/* Each trial is a run that Node.js makes. Its recording waits in a temporary file. */
#include "cli/bench/trial.h"

#include "cli/node/host.h"
#include "cli/node/readbacks.h"
#include "cli/node/targets.h"
#include "cli/pages.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct lap_trials {
    lap_progress *progress;
    FILE *recording, *outputs;
    lap_edit_check edits;
    bool is_of_page;
    int write_failure; /* An errno. */
};

static void drop_files(lap_trials *trials) {
    if (trials->recording)
        fclose(trials->recording);
    if (trials->outputs)
        fclose(trials->outputs);
    trials->recording = trials->outputs = NULL;
}

lap_trials *lap_open_trials(const lap_bench_options *options, lap_progress *progress) {
    static lap_trials only;
    only = (lap_trials){.progress = progress};
    return lap_open_runs(&options->recording, options->shows_output, NULL) ? &only : NULL;
}

void lap_close_trials(lap_trials *trials) {
    drop_files(trials);
    lap_host_close_runs();
}

static bool start(lap_trials *trials, const lap_contender *contender, const lap_window *check) {
    drop_files(trials);
    trials->write_failure = 0;
    trials->is_of_page = lap_read_page_name(contender->unquoted).kind != LAP_NO_PAGE;
    trials->recording = lap_open_temporary_file();
    trials->outputs = check && trials->recording ? lap_open_temporary_file() : NULL;
    if (!trials->recording || (check && !trials->outputs))
        return lap_complain(false, "cannot make a temporary file: %s", strerror(errno));
    lap_begin_edit_check(&trials->edits, contender->edits);
    lap_begin_readbacks(trials->outputs, contender->edits);
    return lap_start_run((lap_run_target){contender->unquoted, .line = contender->command,
                                          .edits = contender->edits, .check = check});
}

bool lap_start_trial(lap_trials *trials, const lap_contender *contender) {
    return start(trials, contender, NULL);
}

bool lap_start_checking_trial(lap_trials *trials, const lap_contender *contender,
                              lap_window window) {
    return start(trials, contender, &window);
}

bool lap_trial_ended(lap_trials *trials, int64_t timeout_ns) {
    bool ended = lap_host_run_ended((double)timeout_ns / GPULAP_MILLISECOND);
    char *text = lap_host_take_recording();
    if (text && (fputs(text, trials->recording) < 0 || fflush(trials->recording) != 0))
        trials->write_failure = errno;
    free(text);
    lap_follow_edits(&trials->edits, ended);
    lap_host_take_outputs();
    int failure = ended ? lap_end_readbacks() : 0;
    if (failure)
        trials->write_failure = failure;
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
    bool failed = failure || trials->write_failure || lap_edit_failed(&trials->edits);
    if (lap_is_edit_to_blame(&trials->edits))
        *how = lap_edit_trial_failure(&trials->edits);
    else if (failure)
        *how = lap_say("%s%s", failure, cut ? ", and --max-time was reached" : "");
    else if (failed)
        *how = lap_say("could not be recorded: %s", strerror(trials->write_failure));
    free(failure);
    return failed;
}

bool lap_trial_has_own_end(const lap_trials *trials) {
    return !trials->is_of_page;
}

FILE *lap_open_trial_recording(lap_trials *trials) {
    FILE *file = trials->recording;
    trials->recording = NULL;
    rewind(file);
    return file;
}

FILE *lap_open_trial_outputs(lap_trials *trials) {
    FILE *file = trials->outputs;
    trials->outputs = NULL;
    if (file)
        rewind(file);
    return file;
}

/* Node.js has no sensors, so the verdict says that sharing is not known. */
void lap_note_trial_conditions(lap_trials *trials, lap_side *side) {
    (void)trials, (void)side;
}

FILE *lap_open_trial_log(lap_trials *trials) {
    char *text = lap_host_run_log();
    FILE *file = lap_open_temporary_file();
    if (file) {
        const char *message = trials->edits.message.text;
        /* What the page printed after an edit failed is only the sequel. */
        fputs(*message ? message : text, file);
        rewind(file);
    }
    free(text);
    return file;
}
