#include "queue/witness.h"

#include "queue/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* A service manager signals each process in turn, and may come to the witness last. */
    STRAGGLING_NS = 20 * GPULAP_MILLISECOND,
    PATIENCE_SECONDS = 5
};

typedef struct question {
    int number;
    pid_t sender;
} question;

static bool take_signal(int number, long timeout_ns, siginfo_t *taken) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    return sigtimedwait(&only, taken, &(struct timespec){.tv_nsec = timeout_ns}) == number;
}

/* Whoever signals the command by its name, as pkill and pidof find it, must not find this too. */
static void change_name(void) {
    static const char name[] = "signal-witness";
    char block[4096];
    size_t length = 0;
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    for (ssize_t more; file >= 0 && (more = read(file, block, sizeof block)) > 0;)
        length += (size_t)more;
    if (file >= 0)
        close(file);
    if (length)
        strncpy(program_invocation_name, name, length - 1);
    prctl(PR_SET_NAME, name);
    prctl(PR_SET_DUMPABLE, 0);
}

/* Another's pipe must not stay open, nor its lock held, on this process's account. */
static void close_all_but(int kept, const lap_will *will) {
    DIR *files = opendir("/proc/self/fd");
    for (int file; (file = lap_next_number(files)) >= 0;)
        if (file != kept && file != will->files[0] && file != will->files[1] &&
            file != dirfd(files))
            close(file);
    if (files)
        closedir(files);
}

static void testify(int socket, const lap_will *will) {
    close_all_but(socket, will);
    change_name();
    for (question asked; recv(socket, &asked, sizeof asked, MSG_WAITALL) == sizeof asked;) {
        siginfo_t taken;
        bool got = false;
        while (!got && take_signal(asked.number, STRAGGLING_NS, &taken))
            got = taken.si_pid == asked.sender;
        send(socket, &got, sizeof got, MSG_NOSIGNAL);
    }
    if (will->carry_out)
        will->carry_out(will->user);
}

void lap_call_witness(lap_witness *witness) {
    lap_call_witness_with_will(witness, (lap_will){.files = {-1, -1}});
}

void lap_call_witness_with_will(lap_witness *witness, lap_will will) {
    int ends[2];
    *witness = (lap_witness){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t caller = getpid(), process = fork();
    if (process == 0) {
        close(ends[0]);
        /* One that is stopped must not stay so, with locks in its hands. */
        prctl(PR_SET_PDEATHSIG, will.carry_out ? SIGCONT : SIGKILL);
        if (will.carry_out || getppid() == caller)
            testify(ends[1], &will);
        _exit(EXIT_SUCCESS);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return;
    }
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE_SECONDS},
               sizeof(struct timeval));
    *witness = (lap_witness){process, ends[0]};
}

void lap_dismiss_witness(lap_witness *witness) {
    if (!witness->process)
        return;
    /* It may have been reaped among others, and its number given away. */
    if (waitpid(witness->process, NULL, WNOHANG) == 0) {
        kill(witness->process, SIGKILL);
        waitpid(witness->process, NULL, 0);
    }
    close(witness->socket);
    witness->process = 0;
}

static bool ask(lap_witness *witness, const siginfo_t *signal) {
    question asked = {signal->si_signo, signal->si_pid};
    bool got = false;
    ssize_t answered = -1;
    if (witness->process && send(witness->socket, &asked, sizeof asked, MSG_NOSIGNAL) > 0)
        while ((answered = recv(witness->socket, &got, sizeof got, 0)) < 0 && errno == EINTR) {
        }
    if (answered > 0)
        return got;
    lap_dismiss_witness(witness);
    /* A hang-up goes to a session's leader alone. */
    return signal->si_code == SI_KERNEL && !(signal->si_signo == SIGHUP && getsid(0) == getpid());
}

bool lap_group_got_signal(lap_witness *witness, const siginfo_t *signal) {
    if (!ask(witness, signal))
        return false;
    /* timeout signals its child and then the group. The witness may have seen those as one, as a
     * program would. */
    for (siginfo_t again; signal->si_signo < SIGRTMIN && take_signal(signal->si_signo, 0, &again);)
        ask(witness, &again);
    return true;
}
