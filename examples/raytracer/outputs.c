#include "outputs.h"

#include "message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Opens the file as its writer will, but keeps what it holds. */
static bool try_writing(const char *path, bool *created) {
    if (!path)
        return true;
    bool existed = access(path, F_OK) == 0;
    int file = open(path, O_WRONLY | O_CREAT | O_NONBLOCK, 0666);
    if (file < 0)
        return FAIL("cannot write %s: %s", path, strerror(errno));
    close(file);
    *created = !existed;
    return true;
}

/* If the path is a link, the new file is its target. */
static void remove_created(const char *path) {
    char *target = realpath(path, NULL);
    if (target)
        unlink(target);
    free(target);
}

/* By identity, since links and dots give one file many names. */
static bool check_apart(const char *option, const char *path, const char *other_option,
                        const char *other_path) {
    struct stat file, other;
    bool same = path && other_path && stat(path, &file) == 0 && stat(other_path, &other) == 0 &&
                file.st_dev == other.st_dev && file.st_ino == other.st_ino;
    return !same || FAIL("%s and %s are the same file, %s", option, other_option, path);
}

static bool check_regular(const char *recording) {
    struct stat file;
    return !recording || stat(recording, &file) != 0 || S_ISREG(file.st_mode) ||
           FAIL("cannot record to %s: the table needs a regular file to read back", recording);
}

bool outputs_check(const options *chosen) {
    bool made_recording = false, made_png = false, made_html = false;
    bool usable = check_apart("--output", chosen->recording, "--mesh", chosen->mesh) &&
                  check_apart("--png", chosen->png, "--mesh", chosen->mesh) &&
                  check_regular(chosen->recording) &&
                  try_writing(chosen->recording, &made_recording) &&
                  try_writing(chosen->png, &made_png) && try_writing(chosen->html, &made_html) &&
                  check_apart("--output", chosen->recording, "--png", chosen->png) &&
                  check_apart("--html", chosen->html, "--mesh", chosen->mesh) &&
                  check_apart("--html", chosen->html, "--png", chosen->png) &&
                  check_apart("--html", chosen->html, "--output", chosen->recording);
    if (made_html)
        remove_created(chosen->html);
    if (made_recording)
        remove_created(chosen->recording);
    if (made_png)
        remove_created(chosen->png);
    return usable;
}

bool outputs_make_temporary(char path[PATH_MAX]) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    snprintf(path, PATH_MAX, "%s/gpulap-demo-XXXXXX", folder);
    int file = mkstemp(path);
    if (file < 0)
        return FAIL("cannot make a temporary recording in %s: %s", folder, strerror(errno));
    close(file);
    return true;
}
