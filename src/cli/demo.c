/* gpulap demo: hands over to a helper, so that this program needs no WebGPU. */
#include "cli/commands.h"
#include "cli/helpers.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int lap_demo_command(int argc, char **argv) {
    (void)argc;
    char command[PATH_MAX], helper[PATH_MAX];
    if (!lap_find_helper("libexec/gpulap/gpulap-demo", helper))
        return EXIT_FAILURE;
    argv[0] = helper;
    if (realpath("/proc/self/exe", command) && setenv("GPULAP_COMMAND", command, 1) == 0)
        execv(helper, argv);
    return lap_complain(EXIT_FAILURE, "cannot start %s: %s", helper, strerror(errno));
}
