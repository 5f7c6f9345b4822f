#include "table.h"

#include "message.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

/* Fills in the first argument. */
static int run_command(char **arguments) {
    char *command = getenv("GPULAP_COMMAND");
    if (!command || !*command)
        command = "gpulap";
    arguments[0] = command;
    pid_t child;
    int status = 0;
    int error = posix_spawnp(&child, command, NULL, NULL, arguments, environ);
    if (!error && waitpid(child, &status, 0) < 0)
        error = errno;
    if (error)
        complain("cannot run %s for the report: %s", command, strerror(error));
    else if (WIFSIGNALED(status))
        complain("%s report ended early: %s", command, strsignal(WTERMSIG(status)));
    else
        return WEXITSTATUS(status);
    return EXIT_FAILURE;
}

int table_print(const char *recording) {
    return run_command((char *[]){NULL, "report", "--", (char *)recording, NULL});
}

int table_save_page(const char *recording, const char *page) {
    int status = run_command(
        (char *[]){NULL, "report", "--html", (char *)page, "--", (char *)recording, NULL});
    if (status == EXIT_SUCCESS)
        complain("the panels are in %s", page);
    return status;
}
