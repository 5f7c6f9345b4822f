/* Usage: random_kills GPULAP LANES JOBS SEED
 * Runs jobs through the queue and kills their wrappers, keepers and processes at random. While it
 * "uses the GPU", each process of job N locks byte N of a witness file. The kernel drops that lock
 * only when the process is gone, so the locks show who really holds a lane. */
#include "base/platform.h"
#include "queue/processes.h"

#include <fcntl.h>
#include <gpulap/job.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_JOBS = 1000,
    AT_ONCE = 8,
    PATIENCE_SECONDS = 60
};

typedef enum habit {
    PLAIN,
    TURNS,
    LEAVES_CHILD,
    LEAVES_CHILD_WITHOUT_DESCRIPTORS,
    LEAVES_CHILD_WITHOUT_ENVIRONMENT,
    HABITS
} habit;

typedef enum victim {
    WRAPPER,
    KEEPER,
    JOB,
    WRAPPER_AND_KEEPER,
    GROUP,
    VICTIMS
} victim;

static struct shared {
    int lanes;
    _Atomic int started, crowded, gave_way;
    struct {
        habit habit;
        int64_t ns;
        _Atomic pid_t wrapper, keeper, pid;
    } jobs[MOST_JOBS];
} * shared;

static int witness;

static void open_witness(void) {
    witness = open("witness", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (ftruncate(witness, sizeof *shared) != 0)
        exit(EXIT_FAILURE);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, witness, 0);
}

static void set_lock(int job, short type) {
    fcntl(witness, F_SETLK, &(struct flock){.l_type = type, .l_start = job, .l_len = 1});
}

static bool is_on_gpu(int job) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = job, .l_len = 1};
    return fcntl(witness, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

/* One may leave and another come during a look, so those seen are counted at a second look. */
static int count_others_on_gpu(int own) {
    int seen[MOST_JOBS], count = 0, still = 0;
    for (int job = 0; job < MOST_JOBS; job++)
        if (job != own && shared->jobs[job].pid && is_on_gpu(job))
            seen[count++] = job;
    while (count)
        still += is_on_gpu(seen[--count]);
    return still;
}

static void take_gpu(int job) {
    set_lock(job, F_RDLCK);
    /* Counted again, in case some took turns in between. */
    if (count_others_on_gpu(job) >= shared->lanes)
        shared->crowded += count_others_on_gpu(job) >= shared->lanes;
}

static void leave_gpu(void *job) {
    set_lock(*(int *)job, F_UNLCK);
    shared->gave_way++;
}

static _Noreturn void linger(int job) {
    set_lock(job, F_RDLCK);
    sleep(5 * PATIENCE_SECONDS);
    _exit(EXIT_FAILURE);
}

static _Noreturn void play_job(int job, char **argv) {
    habit kind = shared->jobs[job].habit;
    shared->jobs[job].keeper = getppid();
    shared->jobs[job].pid = getpid();
    shared->started++;
    take_gpu(job);
    if (kind >= LEAVES_CHILD && fork() == 0) {
        setsid();
        for (int file = STDERR_FILENO + 1; kind == LEAVES_CHILD_WITHOUT_DESCRIPTORS && file < 200;
             file++)
            if (file != witness)
                close(file);
        if (kind == LEAVES_CHILD_WITHOUT_ENVIRONMENT)
            execve(argv[0], (char *[]){argv[0], "linger", argv[2], NULL}, (char *[]){NULL});
        linger(job);
    }
    for (int step = 0; step < 4; step++) {
        lap_sleep(shared->jobs[job].ns / 4);
        if (kind == TURNS) {
            gpulap_turn(GPULAP_NO_TIME, GPULAP_NO_TIME, (gpulap_drain){leave_gpu, &job});
            take_gpu(job);
        }
    }
    _exit(EXIT_SUCCESS);
}

static int pick(int count) {
    return (int)(lrand48() % count);
}

static void submit(int job, char **argv) {
    static char *classes[] = {"interactive", "clip", "search"};
    char number[16], *kind = classes[pick(3)], session[] = {(char)('a' + pick(4)), '\0'};
    snprintf(number, sizeof number, "%d", job);
    shared->jobs[job].habit = (habit)pick(HABITS);
    shared->jobs[job].ns = pick(8000) * INT64_C(1000);
    pid_t wrapper = fork();
    if (wrapper == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl(argv[1], argv[1], "run", "--class", kind, "--as", session, "--", argv[0], "job",
              number, NULL);
        _exit(EXIT_FAILURE);
    }
    shared->jobs[job].wrapper = wrapper;
}

static bool kill_own(pid_t pid) {
    return lap_descends_from(pid, getpid()) && kill(pid, SIGKILL) == 0;
}

static bool strike(int job, victim whom) {
    pid_t wrapper = shared->jobs[job].wrapper;
    if (whom == GROUP)
        return kill(-wrapper, SIGKILL) == 0;
    if (whom == WRAPPER || whom == JOB)
        return kill_own(whom == JOB ? shared->jobs[job].pid : wrapper);
    return kill_own(shared->jobs[job].keeper) && (whom == KEEPER || kill_own(wrapper));
}

static int fail(const char *what) {
    fprintf(stderr, "random_kills: %s\n", what);
    lap_end_own_descendants();
    return EXIT_FAILURE;
}

/* The last job is spared, and so shows that no lane is stuck and sweeps up after the rest. */
static int run_jobs(int jobs, char **argv) {
    int active[AT_ONCE], count = 0, submitted = 0, kills[VICTIMS] = {0}, last_status = -1;
    for (int64_t progress_ns = lap_now(); submitted <= jobs || count > 0;) {
        if (submitted < jobs ? count < AT_ONCE : submitted == jobs && count == 0)
            submit(active[count++] = submitted++, argv);
        lap_sleep(pick(3000) * INT64_C(1000));
        int job = active[pick(count)];
        victim whom = (victim)pick(VICTIMS);
        /* Holders are few, so they are struck more often than waiters. */
        if (job < jobs && pick(shared->jobs[job].pid ? 2 : 12) == 0)
            kills[whom] += strike(job, whom);
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            for (int place = 0; place < count; place++) {
                if (shared->jobs[active[place]].wrapper != ended)
                    continue;
                if (WIFEXITED(status) ? WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != 137
                                      : WTERMSIG(status) != SIGKILL)
                    return fail("a wrapper failed of its own accord");
                active[place] = active[--count];
                last_status = status;
                progress_ns = lap_now();
            }
        }
        if (lap_now() - progress_ns > PATIENCE_SECONDS * GPULAP_SECOND)
            return fail("a lane is stuck");
    }
    printf("%d jobs, of which %d started; %d turns gave way. Killed: %d wrappers, %d keepers, "
           "%d jobs, %d wrappers with keepers, %d groups\n",
           jobs, shared->started - 1, shared->gave_way, kills[WRAPPER], kills[KEEPER], kills[JOB],
           kills[WRAPPER_AND_KEEPER], kills[GROUP]);
    return last_status == 0 ? EXIT_SUCCESS : fail("the last job failed");
}

static bool await_no_descendants(void) {
    int64_t until_ns = lap_now() + PATIENCE_SECONDS * GPULAP_SECOND;
    while (waitpid(-1, NULL, WNOHANG) >= 0 && lap_now() < until_ns)
        lap_sleep(GPULAP_MILLISECOND);
    return lap_now() < until_ns;
}

int main(int argc, char **argv) {
    open_witness();
    int number = argc >= 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (argc == 3 && strcmp(argv[1], "linger") == 0)
        linger(number);
    if (argc == 3)
        play_job(number, argv);
    int jobs = argc == 5 ? (int)strtol(argv[3], NULL, 10) : 0;
    if (jobs < 1 || jobs >= MOST_JOBS)
        return fail("bad arguments");
    memset(shared, 0, sizeof *shared);
    shared->lanes = number;
    srand48(strtol(argv[4], NULL, 10));
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (run_jobs(jobs, argv) != EXIT_SUCCESS)
        return EXIT_FAILURE;
    if (shared->crowded)
        return fail("there were more holders than lanes");
    return await_no_descendants() ? EXIT_SUCCESS : fail("an orphan is left");
}
