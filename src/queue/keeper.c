#include "queue/keeper.h"

#include "base/platform.h"
#include "queue/cgroup.h"
#include "queue/nesting.h"
#include "queue/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void lap_restore_signals(const lap_launch *launch) {
    if (launch->ignores_children)
        signal(SIGCHLD, SIG_IGN);
    sigprocmask(SIG_SETMASK, &launch->blocked, NULL);
}

static void become_job(lap_queue *queue, const lap_launch *launch, pid_t keeper) {
    lap_record *record = queue->record;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != keeper)
        return;
    if (*record->description.cgroup && !lap_enter_cgroup(record->description.cgroup))
        record->cgroup_errno = errno;
    fcntl(queue->lifeline, F_SETFD, 0);
    /* Other users then wait for the job even if all its watchers are killed. */
    if (queue->card.is_node)
        fcntl(queue->card.file, F_SETFD, 0);
    lap_restore_signals(launch);
    execvp(launch->command[0], launch->command);
    record->start_errno = errno;
}

/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork): it spares a
 * copy of the process, and the keeper has one thread and no signal handler. */
static pid_t start_job(lap_queue *queue, const lap_launch *launch) {
    pid_t keeper = getpid();
    pid_t job = vfork();
    if (job == 0) {
        become_job(queue, launch, keeper);
        _exit(EXIT_FAILURE);
    }
    if (job < 0)
        queue->record->start_errno = errno;
    return job;
}
/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork) */

/* Returns when whatever is left of the job is to be killed. */
static void watch(lap_record *record, pid_t job, pid_t wrapper) {
    sigset_t news;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    int64_t leftovers_until_ns = LAP_NEVER;
    while (getppid() == wrapper) {
        int status;
        pid_t reaped = waitpid(-1, &status, WNOHANG);
        if (reaped > 0 && reaped == job) {
            record->wait_status = status;
            /* Ctrl-C can end a script before the wrapper hears of it, while the program that the
             * script started is still tidying up. */
            bool interrupted = WIFSIGNALED(status) && WTERMSIG(status) == SIGINT;
            leftovers_until_ns = interrupted ? lap_now() + LAP_GRACE_NS : 0;
        }
        if (reaped > 0)
            continue;
        /* A wrapper that is ending the job keeps the time itself. */
        if (reaped < 0 || (lap_now() >= leftovers_until_ns && !record->page.ending))
            return;
        struct timespec soon = {.tv_nsec = 100 * GPULAP_MILLISECOND};
        sigtimedwait(&news, NULL, leftovers_until_ns == LAP_NEVER ? NULL : &soon);
    }
}

static void keep(lap_queue *queue, const lap_launch *launch, pid_t wrapper) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    if (getppid() == wrapper) {
        prctl(PR_SET_NAME, LAP_KEEPER_NAME);
        lap_announce_job(queue);
        pid_t job = start_job(queue, launch);
        /* The job stays in the wrapper's group, and so keeps the terminal. The keeper leaves, to
         * outlive a kill of that whole group. */
        setsid();
        watch(queue->record, job, wrapper);
    }
    lap_end_own_descendants();
    queue->record->emptied = true;

    lap_queue_moment view = lap_lock_queue(queue);
    lap_step_aside(queue, &view, LAP_ENDED);
    if (getppid() != wrapper) {
        if (*queue->record->description.cgroup)
            lap_remove_cgroup(queue->record->description.cgroup);
        lap_leave_queue(queue);
    }
    lap_unlock_queue(queue);
    lap_ring(wrapper);
}

pid_t lap_start_keeper(lap_queue *queue, const lap_launch *launch) {
    pid_t wrapper = getpid(), keeper = fork();
    if (keeper == 0) {
        keep(queue, launch, wrapper);
        _exit(EXIT_SUCCESS);
    }
    return keeper;
}
