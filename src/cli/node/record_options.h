/* The command line of the npm package's gpulap record. */
#ifndef LAP_CLI_NODE_RECORD_OPTIONS_H
#define LAP_CLI_NODE_RECORD_OPTIONS_H

#include "base/files.h"
#include "cli/node/targets.h"

typedef struct lap_page_recording {
    lap_record_options recording;
    lap_run_target target;
    char *lone[2];    /* A target that had options after it, and NULL. */
    const char *page; /* Where the report goes. */
    char usual_page[LAP_PATH_BYTES + 8];
} lap_page_recording;

/* Without a command, it has printed help or a complaint, and returns the exit status. */
int lap_parse_page_recording(lap_page_recording *wanted, int argc, char **argv);

#endif
