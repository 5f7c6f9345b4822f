#include "job/pgpu.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

int64_t lap_read_frozen_file(const char *path) {
    char text[128];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[LAP_MAX(length, 0)] = '\0';
    int64_t ns = lap_parse_milliseconds(text);
    return LAP_MAX(ns, 0);
}

void lap_pgpu_turn(int64_t work_ns, int64_t longest_ns) {
    char *flags[] = {"--work-ms", "--longest-ms"}, *words[7] = {"pgpu", "turn"}, values[2][32];
    const int64_t times[] = {work_ns, longest_ns};
    for (size_t index = 0, count = 2; index < LAP_COUNT(times); index++) {
        if (times[index] < 0)
            continue;
        int64_t microseconds = times[index] / 1000 + (times[index] % 1000 >= 500);
        snprintf(values[index], sizeof values[index], "%" PRId64 ".%03d", microseconds / 1000,
                 (int)(microseconds % 1000));
        words[count++] = flags[index];
        words[count++] = values[index];
    }
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return;
    pid_t child;
    if (posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0) {
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    posix_spawn_file_actions_destroy(&actions);
}
