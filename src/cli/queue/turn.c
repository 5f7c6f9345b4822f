/* gpulap turn. A job must never fail for having offered the GPU, so nothing here is an error. */
#include "cli/commands.h"
#include "cli/queue/common.h"
#include "job/job.h"
#include "job/pgpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: gpulap turn [--work-ms MS] [--longest-ms MS]\n"
    "Call this inside a job of gpulap run. It offers the GPU, and waits if another job's turn is "
    "due.\n"
    "\n"
    "      --work-ms MS     GPU time used since the last turn\n"
    "      --longest-ms MS  the longest submit since the last turn\n" LAP_HELP_HELP "\nExample:\n"
    "  gpulap run -- sh -c 'for scene in *.obj; do ./render $scene; gpulap turn; done'\n";

static int64_t find_time(char **words, const char *flag) {
    int64_t found_ns = GPULAP_NO_TIME;
    for (size_t length = strlen(flag); *words; words++) {
        if (strncmp(*words, flag, length) != 0)
            continue;
        const char *rest = *words + length;
        int64_t ns = lap_parse_milliseconds(*rest == '=' ? rest + 1 : *rest ? NULL : words[1]);
        found_ns = ns >= 0 ? ns : found_ns;
    }
    return found_ns;
}

int lap_turn_command(int argc, char **argv) {
    /* Anyone else's job turns through the pgpu on its PATH, which may be this very program. */
    static const char passed_on[] = "GPULAP_TURN_PASSED_ON";
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        fputs(help, stdout);
    else if (lap_job_is_ours() || (!getenv(passed_on) && setenv(passed_on, "1", 1) == 0))
        gpulap_turn(find_time(argv, "--work-ms"), find_time(argv, "--longest-ms"),
                    (gpulap_drain){0});
    return EXIT_SUCCESS;
}
