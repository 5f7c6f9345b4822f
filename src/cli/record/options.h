#ifndef LAP_RECORD_OPTIONS_H
#define LAP_RECORD_OPTIONS_H

#include "channel/settings.h"

#include <getopt.h>

typedef struct lap_record_options {
    lap_settings settings;
    const char *output;
    const char *outputs_file; /* Where the program appends its outputs, in a checking run. */
    const char *drop_in;      /* The real library, or NULL. */
    const char *shaders;      /* The folder that --shaders names, or NULL. */
    const struct lap_edit_set *edits; /* What this run swaps in, or NULL. */
    bool live, omits_source;
    /* For gpulap bench, in a process group of its own. There is no table, and each program is
     * ended once its window is recorded. */
    bool for_bench;
    char **command; /* Ends in NULL. NULL itself if there is nothing to run. */
} lap_record_options;

/* Those that gpulap bench takes too. */
enum {
    LAP_OPTION_API = 256,
    LAP_OPTION_DETAIL,
    LAP_OPTION_FRAME_ON,
    LAP_OPTION_DROP_IN,
    LAP_OPTION_SHADERS,
    LAP_OPTION_SKIP,
    LAP_OPTION_FRAMES,
    LAP_OPTION_DURATION
};

/* Those that the npm package's record takes too. */
enum {
    LAP_OPTION_EVERY = 384,
    LAP_OPTION_RENAME,
    LAP_OPTION_OVERHEAD,
    LAP_OPTION_OMIT_SOURCE,
    LAP_OPTION_RECORD_HELP
};

/* clang-format off */
#define LAP_CAPTURE_OPTIONS \
    {"api", required_argument, NULL, LAP_OPTION_API}, \
    {"detail", required_argument, NULL, LAP_OPTION_DETAIL}, \
    {"frame-on", required_argument, NULL, LAP_OPTION_FRAME_ON}, \
    {"drop-in", required_argument, NULL, LAP_OPTION_DROP_IN}, \
    {"shaders", required_argument, NULL, LAP_OPTION_SHADERS}, \
    {"skip", required_argument, NULL, LAP_OPTION_SKIP}, \
    {"frames", required_argument, NULL, LAP_OPTION_FRAMES}, \
    {"duration", required_argument, NULL, LAP_OPTION_DURATION}
#define LAP_RECORD_OPTIONS \
    LAP_CAPTURE_OPTIONS, \
    {"output", required_argument, NULL, 'o'}, \
    {"rename", required_argument, NULL, LAP_OPTION_RENAME}, \
    {"every", required_argument, NULL, LAP_OPTION_EVERY}, \
    {"overhead", required_argument, NULL, LAP_OPTION_OVERHEAD}, \
    {"no-source", no_argument, NULL, LAP_OPTION_OMIT_SOURCE}, \
    {"help", no_argument, NULL, LAP_OPTION_RECORD_HELP}
/* clang-format on */

/* Returns what the option needs, if its value is not that; else NULL. */
const char *lap_take_record_option(lap_record_options *options, int option, const char *value);

/* Takes what getopt_long has just returned for LAP_RECORD_OPTIONS, but for help. Returns 0, or
 * complains and returns the exit status. */
int lap_parse_record_option(lap_record_options *options, int option, char **argv);

/* Returns 0, or complains of options that cannot go together and returns the exit status. */
int lap_check_record_options(const lap_record_options *options);

struct lap_edit_check;

/* Records the command, once in the life of a process, and returns the exit status. It leaves in
 * *check what became of the edits. */
int lap_record_program(const lap_record_options *options, struct lap_edit_check *check);

/* Without a command, it has printed help or a complaint, and returns the exit status. */
int lap_parse_record_options(lap_record_options *options, int argc, char **argv);

#endif
