/* gpulap demo: hands over to a helper, so that this program needs no WebGPU. */
#include "cli/commands.h"
#include "cli/text.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int lap_demo_command(int argc, char **argv) {
    (void)argc;
    char command[PATH_MAX], helper[PATH_MAX + 64];
    if (!realpath("/proc/self/exe", command) || setenv("GPULAP_COMMAND", command, 1) != 0)
        return lap_complain(EXIT_FAILURE, "cannot find my own program: %s", strerror(errno));
    snprintf(helper, sizeof helper, "%s/libexec/gpulap/gpulap-demo", dirname(dirname(command)));
    argv[0] = helper;
    execv(helper, argv);
    return lap_complain(EXIT_FAILURE, "cannot start the demo, %s: %s", helper, strerror(errno));
}
