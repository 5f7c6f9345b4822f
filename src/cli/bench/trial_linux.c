/* Each trial is a shell command, in a process group of its own. */
#include "cli/bench/trial.h"

#include "cli/bench/lookout.h"
#include "cli/pages.h"
#include "cli/shaders/check.h"
#include "console/complaints.h"
#include "queue/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SHELL_FOUND_NOTHING = 127
};

struct lap_trials {
    const lap_bench_options *options;
    lap_lookout lookout;
    char folder[PATH_MAX], recording[PATH_MAX], log[PATH_MAX], outputs[PATH_MAX];
    sigset_t watched, before;
    int interruption;
    /* These are of the latest trial. */
    const lap_contender *contender;
    lap_window window;
    pid_t recorder;
    lap_edit_check *edit_check; /* Shared with the recorder. */
    int status;                 /* As waitpid gives it. */
};

lap_trials *lap_open_trials(const lap_bench_options *options, lap_progress *progress) {
    static const int watched[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    static lap_trials only;
    lap_trials *trials = &only;
    *trials = (lap_trials){.options = options};
    trials->edit_check = mmap(NULL, sizeof *trials->edit_check, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (trials->edit_check == MAP_FAILED) {
        lap_complain(0, "out of memory");
        return NULL;
    }
    /* Nothing that disturbs a time changes an output. */
    if (!options->recording.settings.checks_outputs) {
        lap_show_progress(progress, 0, "checking the GPU");
        lap_open_lookout(&trials->lookout, options->gpu, options->gpu_named);
        lap_clear_progress(progress);
    }
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    if (!lap_path(trials->folder, "%s/gpulap-bench-XXXXXX", parent) || !mkdtemp(trials->folder)) {
        lap_complain(0, "cannot make a temporary folder in %s: %s", parent, strerror(errno));
        lap_close_lookout(&trials->lookout);
        return NULL;
    }
    lap_path(trials->recording, "%s/recording.json", trials->folder);
    lap_path(trials->log, "%s/log", trials->folder);
    lap_path(trials->outputs, "%s/outputs", trials->folder);
    sigemptyset(&trials->watched);
    for (size_t index = 0; index < LAP_COUNT(watched); index++) {
        struct sigaction action;
        sigaction(watched[index], NULL, &action);
        if (action.sa_handler != SIG_IGN || watched[index] == SIGCHLD)
            sigaddset(&trials->watched, watched[index]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &trials->watched, &trials->before);
    return trials;
}

void lap_close_trials(lap_trials *trials) {
    lap_close_lookout(&trials->lookout);
    unlink(trials->recording);
    unlink(trials->log);
    unlink(trials->outputs);
    rmdir(trials->folder);
    munmap(trials->edit_check, sizeof *trials->edit_check);
    /* A signal that came twice, or late, must not lose the results. */
    while (sigtimedwait(&trials->watched, NULL, &(struct timespec){0}) > 0) {
    }
    sigprocmask(SIG_SETMASK, &trials->before, NULL);
}

static int record_in_child(const lap_trials *trials, char *command) {
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int output = trials->options->shows_output
                     ? STDERR_FILENO
                     : open(trials->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (setpgid(0, 0) != 0 || dup2(input, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
        dup2(output, STDERR_FILENO) < 0)
        return lap_complain(EXIT_FAILURE, "cannot set up a run: %s", strerror(errno));
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, &trials->before, NULL);
    lap_record_options options = trials->options->recording;
    options.output = trials->recording;
    options.settings.window = trials->window;
    options.outputs_file = trials->outputs;
    options.command = (char *[]){"/bin/sh", "-c", command, NULL};
    options.edits = trials->contender->edits;
    return lap_record_program(&options, trials->edit_check);
}

static bool start(lap_trials *trials, const lap_contender *contender, lap_window window) {
    trials->window = window;
    trials->contender = contender;
    unlink(trials->recording);
    fflush(NULL);
    trials->recorder = fork();
    if (trials->recorder == 0)
        _exit(record_in_child(trials, contender->command));
    if (trials->recorder < 0)
        return lap_complain(false, "cannot start a process: %s", strerror(errno));
    setpgid(trials->recorder, trials->recorder);
    return true;
}

bool lap_start_trial(lap_trials *trials, const lap_contender *contender) {
    return start(trials, contender, trials->options->recording.settings.window);
}

bool lap_start_checking_trial(lap_trials *trials, const lap_contender *contender,
                              lap_window window) {
    unlink(trials->outputs);
    int file = open(trials->outputs, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return lap_complain(false, "cannot make a temporary file: %s", strerror(errno));
    close(file);
    return start(trials, contender, window);
}

static bool has_ended(lap_trials *trials, int64_t timeout_ns) {
    int number = sigtimedwait(&trials->watched, NULL, &(struct timespec){.tv_nsec = timeout_ns});
    if (number > 0 && number != SIGCHLD && !trials->interruption)
        trials->interruption = number;
    /* Until the recorder is reaped, the group's number cannot be another's. */
    siginfo_t ended = {0};
    if (waitid(P_PID, (id_t)trials->recorder, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        ended.si_pid == 0)
        return false;
    kill(-trials->recorder, SIGKILL);
    waitpid(trials->recorder, &trials->status, 0);
    return true;
}

bool lap_trial_ended(lap_trials *trials, int64_t timeout_ns) {
    if (has_ended(trials, timeout_ns))
        return true;
    lap_look_during_run(&trials->lookout);
    return false;
}

void lap_end_trial(lap_trials *trials) {
    kill(-trials->recorder, SIGTERM);
    kill(-trials->recorder, SIGCONT);
    while (!has_ended(trials, 100 * GPULAP_MILLISECOND)) {
    }
}

int lap_trials_interruption(const lap_trials *trials) {
    return trials->interruption;
}

bool lap_trial_failed(lap_trials *trials, bool cut, lap_words *how) {
    int status = trials->status;
    const lap_edit_set *edits = trials->contender->edits;
    if (edits && lap_edit_failed(trials->edit_check)) {
        *how = lap_edit_trial_failure(trials->edit_check);
        return true;
    }
    if (cut || status == 0)
        return false;
    if (WIFSIGNALED(status))
        *how = lap_say("was killed by a signal: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != SHELL_FOUND_NOTHING)
        *how = lap_say("failed with exit status %d", WEXITSTATUS(status));
    else if (lap_read_page_name(trials->contender->unquoted).kind)
        *how = lap_say(LAP_PAGE_ADVICE);
    else
        *how = lap_say("failed with exit status %d; " LAP_QUOTING_ADVICE, SHELL_FOUND_NOTHING);
    if (edits && trials->edit_check->swapped[0])
        *how =
            lap_say("%s, after %s was swapped in", how->text, lap_name_edits(edits->folder).text);
    return true;
}

bool lap_trial_has_own_end(const lap_trials *trials) {
    (void)trials;
    return true;
}

FILE *lap_open_trial_recording(lap_trials *trials) {
    return fopen(trials->recording, "rb");
}

FILE *lap_open_trial_outputs(lap_trials *trials) {
    FILE *file = fopen(trials->outputs, "rbe");
    unlink(trials->outputs);
    return file;
}

void lap_note_trial_conditions(lap_trials *trials, lap_side *side) {
    lap_look_after_run(&trials->lookout, side);
}

FILE *lap_open_trial_log(lap_trials *trials) {
    return fopen(trials->log, "rb");
}
