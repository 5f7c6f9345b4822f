#include "cli/helpers.h"

#include "cli/text.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

bool lap_find_helper(const char *relative, char path[PATH_MAX]) {
    char command[PATH_MAX], expected[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        return lap_complain(false, "cannot find its own program: %s", strerror(errno));
    snprintf(expected, sizeof expected, "%s/%s", dirname(dirname(command)), relative);
    return realpath(expected, path) ||
           lap_complain(false, "cannot find %s: %s", expected, strerror(errno));
}
