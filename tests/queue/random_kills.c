/* Usage: random_kills GPULAP LANES JOBS SEED UID UID
 * Runs two users' jobs through the queues of two GPUs, and kills their wrappers, keepers and
 * processes at random. While it "uses the GPU", each process of job N locks byte N of a witness
 * file. The kernel drops that lock only when the process is gone, so the locks show who really
 * holds a lane. Each user has the folder userUID, and is whoever owns that. */
#include "base/platform.h"
#include "queue/files.h"
#include "queue/processes.h"

#include <fcntl.h>
#include <gpulap/job.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_JOBS = 1000,
    AT_ONCE = 10,
    USERS = 2,
    GPUS = 2,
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

typedef enum nesting {
    ALONE,
    ON_SAME_GPU, /* Without the job's variables. */
    ON_BOTH_GPUS,
    NESTINGS
} nesting;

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
    _Atomic int started[NESTINGS], crowded, gave_way;
    struct {
        habit habit;
        nesting nesting;
        int user, gpu;
        bool lost_keeper, lost_group;
        int64_t ns;
        _Atomic pid_t wrapper, keeper, pid;
    } jobs[MOST_JOBS];
} * shared;

static int witness;

static void open_witness(void) {
    witness = open("witness", O_RDWR | O_CREAT | O_CLOEXEC, 0666);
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

static bool uses(int job, int gpu) {
    return shared->jobs[job].gpu == gpu || shared->jobs[job].nesting == ON_BOTH_GPUS;
}

/* One may leave and another come during a look, so those seen are counted at a second look. */
static bool is_crowded(int own, int gpu) {
    int seen[MOST_JOBS], count = 0, lanes = 0;
    for (int job = 0; job < MOST_JOBS; job++)
        if (job != own && shared->jobs[job].pid && uses(job, gpu) && is_on_gpu(job))
            seen[count++] = job;
    while (count--)
        if (is_on_gpu(seen[count]))
            lanes += shared->jobs[seen[count]].user == shared->jobs[own].user ? 1 : shared->lanes;
    return lanes >= shared->lanes;
}

static void take_gpu(int job) {
    set_lock(job, F_RDLCK);
    /* Counted again, in case some took turns in between. */
    for (int gpu = 0; gpu < GPUS; gpu++)
        if (uses(job, gpu) && is_crowded(job, gpu))
            shared->crowded += is_crowded(job, gpu);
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
    shared->started[shared->jobs[job].nesting]++;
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

static void become(const char *user) {
    char here[PATH_MAX], folder[PATH_MAX];
    struct stat about;
    if (!getcwd(here, sizeof here) || !lap_path(folder, "%s/user%s", here, user) ||
        setenv("XDG_RUNTIME_DIR", folder, 1) != 0 || setenv("XDG_STATE_HOME", folder, 1) != 0 ||
        stat(folder, &about) != 0 || setuid(about.st_uid) != 0)
        _exit(EXIT_FAILURE);
}

/* The last few are plain, and there is one in each queue. */
static void submit(int job, bool is_last, char **argv) {
    static char *classes[] = {"interactive", "clip", "search"}, *gpus[] = {"--gpu=0", "--gpu=1"};
    char number[16], *kind = classes[pick(3)], session[] = {(char)('a' + pick(4)), '\0'};
    snprintf(number, sizeof number, "%d", job);
    int user = is_last ? job % USERS : pick(USERS), gpu = is_last ? job / USERS % GPUS : !pick(3);
    nesting depth = is_last || pick(3) ? ALONE : pick(2) ? ON_SAME_GPU : ON_BOTH_GPUS;
    shared->jobs[job].habit = (habit)pick(HABITS);
    shared->jobs[job].nesting = depth;
    shared->jobs[job].user = user;
    shared->jobs[job].gpu = gpu;
    shared->jobs[job].ns = pick(8000) * INT64_C(1000);
    /* One whose keeper has just been killed must not stray into the machine's own queue. */
    char *keep_folders = "exec env -i XDG_RUNTIME_DIR=\"$XDG_RUNTIME_DIR\" "
                         "XDG_CONFIG_HOME=\"$XDG_CONFIG_HOME\" \"$0\" run -- \"$@\"";
    char *inner[NESTINGS][9] = {
        [ALONE] = {argv[0], "job", number},
        [ON_SAME_GPU] = {"sh", "-c", keep_folders, argv[1], argv[0], "job", number},
        [ON_BOTH_GPUS] = {argv[1], "run", gpus[!gpu], "--", argv[0], "job", number}};
    char *words[8 + 9] = {argv[1], "run", gpus[gpu], "--class", kind, "--as", session, "--"};
    memcpy(words + 8, inner[depth], sizeof *inner);
    pid_t wrapper = fork();
    if (wrapper == 0) {
        setpgid(0, 0);
        become(argv[5 + user]);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execv(argv[1], words);
        _exit(EXIT_FAILURE);
    }
    shared->jobs[job].wrapper = wrapper;
}

static bool kill_own(pid_t pid) {
    return lap_descends_from(pid, getpid()) && kill(pid, SIGKILL) == 0;
}

/* Once wrapper, keeper and witness are all dead, a process without descriptors holds no lock, and
 * the other user cannot know of it. The end of an outer job is that of the inner one's group. */
static bool would_hide_child(int job, victim whom) {
    bool is_nested = shared->jobs[job].nesting == ON_BOTH_GPUS;
    bool keeper = shared->jobs[job].lost_keeper || whom == KEEPER || whom == WRAPPER_AND_KEEPER;
    bool group = shared->jobs[job].lost_group || whom == GROUP ||
                 (is_nested && (whom == WRAPPER || whom == WRAPPER_AND_KEEPER));
    if (keeper && group && shared->jobs[job].habit == LEAVES_CHILD_WITHOUT_DESCRIPTORS)
        return true;
    shared->jobs[job].lost_keeper = keeper;
    shared->jobs[job].lost_group = group;
    return false;
}

static bool strike(int job, victim whom) {
    pid_t wrapper = shared->jobs[job].wrapper;
    if (would_hide_child(job, whom))
        return false;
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

/* The last jobs are spared, and so show that no lane is stuck and sweep up after the rest. */
static int run_jobs(int jobs, char **argv) {
    int active[AT_ONCE], count = 0, submitted = 0, kills[VICTIMS] = {0}, cycles = 0;
    for (int64_t progress_ns = lap_now(); submitted < jobs + USERS * GPUS || count > 0;) {
        if (submitted == jobs ? count == 0 : submitted < jobs + USERS * GPUS && count < AT_ONCE) {
            submit(submitted, submitted >= jobs, argv);
            active[count++] = submitted++;
        }
        lap_sleep(pick(3000) * INT64_C(1000));
        int job = active[pick(count)];
        victim whom = (victim)pick(VICTIMS);
        /* Holders are few, so they are struck more often than waiters. */
        if (job < jobs && pick(shared->jobs[job].pid ? 2 : 40) == 0)
            kills[whom] += strike(job, whom);
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            for (int place = 0; place < count; place++) {
                job = active[place];
                if (shared->jobs[job].wrapper != ended)
                    continue;
                int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
                bool in_cycle = code == 1 && shared->jobs[job].nesting == ON_BOTH_GPUS;
                if (code != 0 && !in_cycle && (code != 128 + SIGKILL || job >= jobs))
                    return fail("a wrapper failed of its own accord");
                cycles += in_cycle;
                active[place] = active[--count];
                progress_ns = lap_now();
            }
        }
        if (lap_now() - progress_ns > PATIENCE_SECONDS * GPULAP_SECOND)
            return fail("a lane is stuck");
    }
    printf(
        "%d jobs. Started: %d alone, %d nested on one GPU, %d on both. %d turns gave way, and %d "
        "cycles were broken. Killed: %d wrappers, %d keepers, %d jobs, %d wrappers with keepers, "
        "%d groups\n",
        jobs, shared->started[ALONE] - USERS * GPUS, shared->started[ON_SAME_GPU],
        shared->started[ON_BOTH_GPUS], shared->gave_way, cycles, kills[WRAPPER], kills[KEEPER],
        kills[JOB], kills[WRAPPER_AND_KEEPER], kills[GROUP]);
    return EXIT_SUCCESS;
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
    int jobs = argc == 7 ? (int)strtol(argv[3], NULL, 10) : 0;
    if (jobs < 1 || jobs + USERS * GPUS > MOST_JOBS)
        return fail("bad arguments");
    memset(shared, 0, sizeof *shared);
    shared->lanes = number;
    srand48(strtol(argv[4], NULL, 10));
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (run_jobs(jobs, argv) != EXIT_SUCCESS)
        return EXIT_FAILURE;
    if (shared->crowded)
        return fail("there were more holders than lanes, or two users at once");
    return await_no_descendants() ? EXIT_SUCCESS : fail("an orphan is left");
}
