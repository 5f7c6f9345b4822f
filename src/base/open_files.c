/* Paths that stand for a descriptor, on every system that has them. */
#include "base/files.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool lap_names_open_file(const char *path) {
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           (starts_with(path, "/proc/") && strstr(path, "/fd/"));
}
