#include "cli/record/child.h"

#include "base/memory.h"
#include "base/platform.h"
#include "cli/helpers.h"
#include "cli/stopping.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
    SIGNALLED = 128
};

/* All but the command's own faults, and those by which a terminal stops and starts a whole job. */
static void choose_signals(sigset_t *watched) {
    static const int unwatched[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGTRAP,
                                    SIGSYS,  SIGTTIN, SIGTTOU, SIGCONT};
    sigfillset(watched);
    for (size_t index = 0; index < LAP_COUNT(unwatched); index++)
        sigdelset(watched, unwatched[index]);
}

int lap_start_child(lap_child *child, char **command) {
    sigset_t before;
    choose_signals(&child->watched);
    sigprocmask(SIG_BLOCK, &child->watched, &before);
    /* Were it ignored, the exit status would be lost. */
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);

    int ends[2], failure = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (child->process = fork()) < 0)
        return lap_complain(CANNOT_RUN, "cannot start a process: %s", strerror(errno));
    if (child->process == 0) {
        /* The witness is there before the program can be signalled as one that is ready. */
        close(ends[0]);
        if (read(ends[1], &(char){0}, 1) != 1)
            _exit(CANNOT_RUN);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        execvp(command[0], command);
        _exit(write(ends[1], &errno, sizeof errno) > 0 ? NOT_FOUND : CANNOT_RUN);
    }
    /* Failing to write is no reason to leave the program without a parent. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    close(ends[1]);
    lap_call_witness(&child->witness);
    bool failed = write(ends[0], "", 1) == 1 && read(ends[0], &failure, sizeof failure) > 0;
    close(ends[0]);
    if (!failed)
        return 0;
    lap_dismiss_witness(&child->witness);
    waitpid(child->process, NULL, 0);
    return lap_cannot_run(failure == ENOENT ? NOT_FOUND : CANNOT_RUN, command[0], failure);
}

/* Returns whether it did. */
static bool pass_on(lap_child *child, const siginfo_t *received) {
    int number = received->si_signo;
    bool own_failure = (number == SIGPIPE || number == SIGXFSZ) && received->si_pid == getpid();
    if (number == SIGCHLD || own_failure)
        return false;
    bool has_it =
        lap_group_got_signal(&child->witness, received) && getpgid(child->process) == getpgrp();
    if (has_it || received->si_pid == child->process)
        return false;
    if (received->si_code == SI_QUEUE)
        return sigqueue(child->process, number, received->si_value) == 0;
    return kill(child->process, number) == 0;
}

bool lap_child_ended(lap_child *child, int64_t timeout_ns) {
    siginfo_t received;
    int number =
        sigtimedwait(&child->watched, &received, &(struct timespec){.tv_nsec = timeout_ns});
    bool passed_on = number > 0 && pass_on(child, &received);
    if (number == SIGTERM && !child->told_to_end_ns)
        child->told_to_end_ns = lap_now();
    child->suspending = number == SIGTSTP;
    child->passed_stop_on = child->suspending && passed_on;
    return waitpid(child->process, &child->status, WNOHANG) != 0;
}

void lap_suspend(const lap_child *child) {
    lap_stop_self();
    /* Whoever stopped the command alone will continue it alone. */
    if (child->passed_stop_on)
        kill(child->process, SIGCONT);
}

void lap_stop_passing_signals(lap_child *child) {
    lap_dismiss_witness(&child->witness);
    while (sigtimedwait(&child->watched, NULL, &(struct timespec){0}) > 0) {
    }
    sigprocmask(SIG_UNBLOCK, &child->watched, NULL);
}

int lap_end_like_child(const lap_child *child) {
    if (!WIFSIGNALED(child->status))
        return WEXITSTATUS(child->status);
    int number = WTERMSIG(child->status);
    /* A core of this process would only replace the program's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(number, SIG_DFL);
    raise(number);
    return SIGNALLED + number;
}
