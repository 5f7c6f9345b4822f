/* gpulap doctor: hands over to a helper, so that this program needs no WebGPU. */
#include "cli/commands.h"
#include "cli/helpers.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int lap_doctor_command(int argc, char **argv) {
    (void)argc;
    char helper[PATH_MAX];
    if (!lap_find_helper(LAP_DOCTOR_HELPER, helper))
        return EXIT_FAILURE;
    execv(helper, argv);
    return lap_complain(EXIT_FAILURE, "cannot start %s: %s", helper, strerror(errno));
}
