#include "cli/system.h"

#include "base/memory.h"
#include "console/complaints.h"

#include <errno.h>
#include <fcntl.h>
#include <resolv.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* They are so already. */
void lap_set_up_streams(void) {}

static const int guarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
static struct sigaction actions_before[LAP_COUNT(guarded)];
static sigset_t mask_before;
static const char *guarded_draft;

static void remove_draft_and_end(int number) {
    unlink(guarded_draft);
    signal(number, SIG_DFL);
    raise(number);
}

void lap_guard_draft(const char *draft) {
    guarded_draft = draft;
    for (size_t index = 0; index < LAP_COUNT(guarded); index++) {
        sigaction(guarded[index], NULL, &actions_before[index]);
        if (actions_before[index].sa_handler == SIG_DFL)
            signal(guarded[index], guarded[index] == SIGXFSZ ? SIG_IGN : remove_draft_and_end);
    }
}

void lap_hold_signals(void) {
    sigset_t held;
    sigemptyset(&held);
    for (size_t index = 0; index < LAP_COUNT(guarded); index++) {
        if (guarded[index] != SIGXFSZ)
            sigaddset(&held, guarded[index]);
    }
    sigprocmask(SIG_BLOCK, &held, &mask_before);
}

void lap_stop_guarding_draft(void) {
    for (size_t index = 0; index < LAP_COUNT(guarded); index++)
        sigaction(guarded[index], &actions_before[index], NULL);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
}

/* Some openers last as long as the browser does, so only one that fails soon is waited for. */
bool lap_show_page(const char *path) {
    char *browser = getenv("BROWSER");
    char *arguments[] = {browser && *browser ? browser : "xdg-open", (char *)path, NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
    pid_t child;
    int error = posix_spawnp(&child, *arguments, &quiet, NULL, arguments, environ), status = 0;
    posix_spawn_file_actions_destroy(&quiet);
    for (int tries = 0; !error && tries < 200 && waitpid(child, &status, WNOHANG) == 0; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 10 * GPULAP_MILLISECOND}, NULL);
    if (error || status)
        return lap_complain(false, "%s could not open the page (%s). It is at %s", *arguments,
                            error ? strerror(error) : "it failed", path);
    return lap_complain(true, "opened %s", path);
}

bool lap_make_temporary_page(char path[PATH_MAX]) {
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    snprintf(path, PATH_MAX, "%s/gpulap-XXXXXX.html", folder);
    int file = mkstemps(path, (int)strlen(".html"));
    if (file < 0)
        return lap_complain(false, "cannot make a page in %s: %s", folder, strerror(errno));
    close(file);
    return true;
}

void lap_base64(const unsigned char *bytes, size_t length, char *text, size_t room) {
    b64_ntop(bytes, length, text, room);
}
