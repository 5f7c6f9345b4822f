#include "cli/bench/trial.h"

#include "console/complaints.h"
#include "console/terminal.h"
#include "queue/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SHOWN_LOG_BYTES = 2000
};

bool lap_open_trials(lap_trials *trials, const lap_bench_options *options) {
    static const int watched[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    *trials = (lap_trials){.options = options};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    if (!lap_path(trials->folder, "%s/gpulap-bench-XXXXXX", parent) || !mkdtemp(trials->folder))
        return lap_complain(false, "cannot make a temporary folder in %s: %s", parent,
                            strerror(errno));
    lap_path(trials->recording, "%s/recording.json", trials->folder);
    lap_path(trials->log, "%s/log", trials->folder);
    sigemptyset(&trials->watched);
    for (size_t index = 0; index < LAP_COUNT(watched); index++) {
        struct sigaction action;
        sigaction(watched[index], NULL, &action);
        if (action.sa_handler != SIG_IGN || watched[index] == SIGCHLD)
            sigaddset(&trials->watched, watched[index]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &trials->watched, &trials->before);
    return true;
}

void lap_close_trials(lap_trials *trials) {
    unlink(trials->recording);
    unlink(trials->log);
    rmdir(trials->folder);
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
    options.command = (char *[]){"/bin/sh", "-c", command, NULL};
    return lap_record_program(&options);
}

bool lap_start_trial(lap_trials *trials, char *command) {
    unlink(trials->recording);
    fflush(NULL);
    trials->recorder = fork();
    if (trials->recorder == 0)
        _exit(record_in_child(trials, command));
    if (trials->recorder < 0)
        return lap_complain(false, "cannot start a process: %s", strerror(errno));
    setpgid(trials->recorder, trials->recorder);
    return true;
}

bool lap_trial_ended(lap_trials *trials, int64_t timeout_ns) {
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

void lap_end_trial(lap_trials *trials) {
    kill(-trials->recorder, SIGTERM);
    kill(-trials->recorder, SIGCONT);
    while (!lap_trial_ended(trials, 100 * GPULAP_MILLISECOND)) {
    }
}

void lap_show_trial_log(const lap_trials *trials) {
    FILE *file = fopen(trials->log, "rb");
    if (!file)
        return;
    char line[SHOWN_LOG_BYTES + 1];
    if (fseek(file, -SHOWN_LOG_BYTES, SEEK_END) == 0)
        fputs("  …\n", stderr);
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\r\n")] = '\0';
        fputs("  ", stderr);
        lap_print_text(stderr, line);
        fputc('\n', stderr);
    }
    fclose(file);
}
