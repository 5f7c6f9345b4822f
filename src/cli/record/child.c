#include "cli/record/child.h"

#include "base/memory.h"
#include "base/platform.h"
#include "cli/helpers.h"
#include "cli/stopping.h"
#include "cli/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
    SIGNALLED = 128
};

int lap_start_child(lap_child *child, char **command) {
    static const int watched[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM,
                                  SIGHUP,  SIGUSR1, SIGUSR2, SIGTSTP};
    sigset_t before;
    sigemptyset(&child->watched);
    for (size_t index = 0; index < LAP_COUNT(watched); index++)
        sigaddset(&child->watched, watched[index]);
    sigprocmask(SIG_BLOCK, &child->watched, &before);
    /* Were it ignored, the exit status would be lost. */
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);

    int failures[2], failure = 0;
    if (pipe2(failures, O_CLOEXEC) != 0 || (child->process = fork()) < 0)
        return lap_complain(CANNOT_RUN, "cannot start a process: %s", strerror(errno));
    if (child->process == 0) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        execvp(command[0], command);
        _exit(write(failures[1], &errno, sizeof errno) > 0 ? NOT_FOUND : CANNOT_RUN);
    }
    /* Failing to write is no reason to leave the program without a parent. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    close(failures[1]);
    bool failed = read(failures[0], &failure, sizeof failure) > 0;
    close(failures[0]);
    if (!failed)
        return 0;
    waitpid(child->process, NULL, 0);
    return lap_cannot_run(failure == ENOENT ? NOT_FOUND : CANNOT_RUN, command[0], failure);
}

bool lap_child_ended(lap_child *child, int64_t timeout_ns) {
    siginfo_t received;
    int number =
        sigtimedwait(&child->watched, &received, &(struct timespec){.tv_nsec = timeout_ns});
    /* What the terminal sends has reached the program too, unless it is a hang-up. */
    bool shared = number > 0 && received.si_code == SI_KERNEL &&
                  getpgid(child->process) == getpgrp() &&
                  !(number == SIGHUP && getsid(0) == getpid());
    if (number > 0 && number != SIGCHLD && !shared && received.si_pid != child->process)
        kill(child->process, number);
    if (number == SIGTERM && !child->told_to_end_ns)
        child->told_to_end_ns = lap_now();
    child->suspending = number == SIGTSTP;
    child->passed_stop_on = child->suspending && !shared;
    return waitpid(child->process, &child->status, WNOHANG) != 0;
}

void lap_suspend(const lap_child *child) {
    lap_stop_self();
    /* Whoever stopped the command alone will continue it alone. */
    if (child->passed_stop_on)
        kill(child->process, SIGCONT);
}

void lap_stop_passing_signals(const lap_child *child) {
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
