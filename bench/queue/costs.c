/* Usage: bench-queue GPULAP LOCK_FILE ROUNDS
 * What the queue costs, beside flock and true in the same rounds. Run it on an empty queue of one
 * lane. It also plays the jobs, when given a role in place of those arguments. */
#include "figures.h"

#include <errno.h>
#include <fcntl.h>
#include <gpulap/job.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_ROUNDS = 1000,
    WAITERS = 5,
    TURNS = 200000
};

typedef enum way {
    FLOCK,
    QUEUE,
    OTHER_QUEUE, /* As another user's is: it meets the first only at the GPU's node. */
    BARE,
    WAYS
} way;

static char *self, *gpulap, *lock_file, *other_runtime;

static _Noreturn void give_up(const char *what) {
    fprintf(stderr, "bench-queue: %s failed\n", what);
    exit(EXIT_FAILURE);
}

static void sleep_ms(long ms) {
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

static int play(const char *role) {
    double figure = seconds_now();
    if (strcmp(role, "hold") == 0) {
        char byte;
        if (write(STDOUT_FILENO, &figure, sizeof figure) < 0 || read(STDIN_FILENO, &byte, 1) < 0)
            return EXIT_FAILURE;
        figure = seconds_now();
    } else if (strcmp(role, "turn") == 0) {
        for (int turn = 0; turn < TURNS; turn++)
            gpulap_turn(50 * GPULAP_MILLISECOND, 5 * GPULAP_MILLISECOND, (gpulap_drain){0});
        figure = gpulap_in_job() ? (seconds_now() - figure) / TURNS : -1;
    }
    return write(STDOUT_FILENO, &figure, sizeof figure) > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

typedef struct job {
    pid_t pid;
    int input, output;
} job;

static job start(way how, char *program, char *role) {
    char *commands[WAYS][8] = {
        [FLOCK] = {"flock", lock_file, program, role},
        [QUEUE] = {gpulap, "run", "--", program, role},
        [OTHER_QUEUE] = {"env", other_runtime, gpulap, "run", "--", program, role},
        [BARE] = {program, role}};
    int input[2], output[2];
    posix_spawn_file_actions_t actions;
    pid_t pid;
    if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC) ||
        posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO) ||
        posix_spawnp(&pid, commands[how][0], &actions, NULL, commands[how], environ))
        give_up(commands[how][0]);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    return (job){pid, input[1], output[0]};
}

static double hear(job from) {
    double figure;
    if (read(from.output, &figure, sizeof figure) != sizeof figure || figure < 0)
        give_up("a job's report");
    return figure;
}

static void release(job held) {
    if (write(held.input, "", 1) != 1)
        give_up("ending a holder");
}

static void finish(job started) {
    int status;
    if (waitpid(started.pid, &status, 0) < 0 || status != 0)
        give_up("a job");
    close(started.input);
    close(started.output);
}

static double time_start(way how) {
    double began = seconds_now();
    finish(start(how, "true", NULL));
    return seconds_now() - began;
}

/* From the holder's last line to the waiter's first. */
static double time_hand_on(way how) {
    job holder = start(how == OTHER_QUEUE ? QUEUE : how, self, "hold");
    hear(holder);
    job waiter = start(how, self, "stamp");
    sleep_ms(20);
    release(holder);
    double started = hear(waiter), ended = hear(holder);
    finish(holder);
    finish(waiter);
    return started - ended;
}

/* Leaves the median of each way. */
static void compare(double (*measure)(way), way ways, size_t rounds, double medians[WAYS]) {
    static double times[WAYS][MOST_ROUNDS];
    for (size_t round = 0; round < rounds; round++)
        for (way step = 0; step < ways; step++)
            times[(round + step) % ways][round] = measure((way)((round + step) % ways));
    for (way how = 0; how < ways; how++)
        medians[how] = median(times[how], rounds);
}

static double read_figure(pid_t pid, const char *file, const char *key) {
    char path[64], text[4096] = "";
    snprintf(path, sizeof path, "/proc/%d/%s", pid, file);
    int opened = open(path, O_RDONLY);
    if (opened < 0 || read(opened, text, sizeof text - 1) <= 0 || !strstr(text, key))
        give_up(path);
    close(opened);
    return strtod(strstr(text, key) + strlen(key), NULL);
}

static double cpu_seconds(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
        give_up("reading a waiter's CPU time");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void weigh_waiters(way how, const char *name, long watched_ms) {
    job holder = start(how, self, "hold"), waiters[WAITERS];
    hear(holder);
    for (int index = 0; index < WAITERS; index++)
        waiters[index] = start(how, "true", NULL);
    sleep_ms(watched_ms / 4);
    double cpu = 0, resident = 0, own = 0, began = seconds_now();
    for (int index = 0; index < WAITERS; index++)
        cpu -= cpu_seconds(waiters[index].pid);
    sleep_ms(watched_ms);
    for (int index = 0; index < WAITERS; index++) {
        cpu += cpu_seconds(waiters[index].pid);
        resident += read_figure(waiters[index].pid, "status", "VmRSS:") * 1024;
        own += read_figure(waiters[index].pid, "status", "RssAnon:") * 1024;
    }
    printf("  %.2f MB resident (%.2f its own) and %.3f%% of a core: a waiter of %s\n",
           resident / WAITERS / 1e6, own / WAITERS / 1e6,
           100 * fabs(cpu) / WAITERS / (seconds_now() - began), name);
    release(holder);
    finish(holder);
    for (int index = 0; index < WAITERS; index++)
        finish(waiters[index]);
}

int main(int argc, char **argv) {
    if (argc == 2)
        return play(argv[1]);
    size_t rounds = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (rounds < 1 || rounds > MOST_ROUNDS)
        give_up("reading the arguments");
    self = argv[0];
    gpulap = argv[1];
    lock_file = argv[2];
    if (asprintf(&other_runtime, "XDG_RUNTIME_DIR=%s.other", lock_file) < 0 ||
        (mkdir(strchr(other_runtime, '=') + 1, 0700) != 0 && errno != EEXIST))
        give_up("making a second runtime folder");
    double starts[WAYS], hand_ons[WAYS];
    compare(time_start, WAYS, rounds, starts);
    printf("  %.2f times flock to start a job: %.3f ms against %.3f ms (target: at most 2)\n",
           starts[QUEUE] / starts[FLOCK], 1e3 * starts[QUEUE], 1e3 * starts[FLOCK]);
    compare(time_hand_on, BARE, (rounds + 4) / 5, hand_ons);
    printf("  %.2f times flock to hand on: %.3f ms against %.3f ms (target: at most 2)\n",
           hand_ons[QUEUE] / hand_ons[FLOCK], 1e3 * hand_ons[QUEUE], 1e3 * hand_ons[FLOCK]);
    printf("  %.2f times flock to hand on to another user's queue: %.3f ms (target: at most 2)\n",
           hand_ons[OTHER_QUEUE] / hand_ons[FLOCK], 1e3 * hand_ons[OTHER_QUEUE]);
    job turner = start(QUEUE, self, "turn");
    double turn = hear(turner);
    finish(turner);
    printf("  %.4f of spawning true to turn: %.3f µs against %.0f µs (target: under 0.05)\n",
           turn / starts[BARE], 1e6 * turn, 1e6 * starts[BARE]);
    weigh_waiters(QUEUE, "gpulap run (target: under 2 MB, and idle)", 4 * (long)rounds);
    weigh_waiters(FLOCK, "flock", 4 * (long)rounds);
    return EXIT_SUCCESS;
}
