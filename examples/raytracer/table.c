#include "table.h"

#include "message.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

int table_print(const char *recording) {
    char *command = getenv("GPULAP_COMMAND");
    if (!command || !*command)
        command = "gpulap";
    char *arguments[] = {command, "report", "--", (char *)recording, NULL};
    pid_t child;
    int status = 0;
    int error = posix_spawnp(&child, command, NULL, NULL, arguments, environ);
    if (!error && waitpid(child, &status, 0) < 0)
        error = errno;
    if (error)
        complain("cannot run %s to print the table: %s", command, strerror(error));
    else if (WIFSIGNALED(status))
        complain("%s report ended early: %s", command, strsignal(WTERMSIG(status)));
    else
        return WEXITSTATUS(status);
    return EXIT_FAILURE;
}
