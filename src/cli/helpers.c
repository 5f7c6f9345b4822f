#include "cli/helpers.h"

#include "cli/pages.h"
#include "console/complaints.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool lap_find_helper(const char *relative, char path[PATH_MAX]) {
    char command[PATH_MAX], expected[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        return lap_complain(false, "cannot find gpulap's own executable: %s", strerror(errno));
    snprintf(expected, sizeof expected, "%s/%s", dirname(dirname(command)), relative);
    return realpath(expected, path) ||
           lap_complain(false, "cannot find %s: %s", expected, strerror(errno));
}

static const char *advice_for_missing(const char *program) {
    if (program[strcspn(program, "=/ ")] == '=')
        return "; set variables before gpulap, or through env";
    if (access(program, F_OK) == 0)
        return strchr(program, '/') ? "; it is there, but its interpreter is not"
                                    : "; for the one in this folder, put ./ before it";
    return strchr(program, ' ') ? "; give the program and its arguments as separate words" : "";
}

int lap_cannot_run(int status, const char *program, int cause) {
    bool is_page = strstr(program, "://") || lap_read_page_name(program).kind;
    return lap_complain(status, "cannot run %s: %s%s", program, strerror(cause),
                        is_page ? "; a web page is recorded with npx gpulap record URL, which also "
                                  "takes a folder or an HTML file"
                        : cause == ENOENT ? advice_for_missing(program)
                                          : "");
}
