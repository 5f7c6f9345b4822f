#include "cli/destination.h"

#include "cli/system.h"
#include "cli/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool touch(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT, 0666);
    return file >= 0 && close(file) == 0;
}

bool lap_may_replace(const char *path) {
    struct stat status;
    char start[4] = "";
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return true;
    bool program =
        fread(start, 1, sizeof start, file) == sizeof start &&
        (!memcmp(start, "\177ELF", 4) || !memcmp(start, "#!", 2) || !memcmp(start, "MZ", 2));
    fclose(file);
    return !program ||
           lap_complain(false,
                        "will not write over the program %s; is an option's file name missing?",
                        path);
}

bool lap_choose_destination(lap_destination *destination, const char *path) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return lap_complain(false, "cannot write %s: it is not a regular file", path);
    if (!lap_may_replace(path))
        return false;
    if (!touch(path) || !lap_full_path(path, destination->final))
        return lap_complain(false, "cannot write %s: %s", path, strerror(errno));
    if (!exists)
        unlink(destination->final);
    snprintf(destination->partial, sizeof destination->partial, "%s.partial-%ld",
             destination->final, (long)getpid());
    if (!touch(destination->partial))
        return lap_complain(false, "cannot write %s: %s", destination->partial, strerror(errno));
    unlink(destination->partial);
    return true;
}
