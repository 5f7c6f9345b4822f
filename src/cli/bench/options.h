#ifndef LAP_CLI_BENCH_OPTIONS_H
#define LAP_CLI_BENCH_OPTIONS_H

#include "cli/compare/options.h"
#include "cli/record/options.h"
#include "outputs/difference.h"

enum {
    LAP_MAX_SWEEPS = 8,
    LAP_FIRST_DIALECT_OPTION = 2048
};

#define LAP_QUOTING_ADVICE "each command is one quoted line of shell, such as './app --size 3'"
#define LAP_PAGE_ADVICE                                                                            \
    "is a page, not a program; the npm package times those: npx gpulap bench OLD NEW"

typedef enum lap_output_choice {
    LAP_CHECK_EDITS, /* The outputs are checked only with --shaders. */
    LAP_CHECK_ALWAYS,
    LAP_CHECK_NEVER
} lap_output_choice;

typedef struct lap_bench_options {
    lap_judging judging;
    lap_record_options recording;
    char **commands; /* NULL if there is nothing to run. */
    size_t command_count;
    const char *names[LAP_MAX_SIDES];
    size_t name_count;
    const char *sweeps[LAP_MAX_SWEEPS]; /* Each as NAME=VALUE,VALUE. */
    size_t sweep_count;
    const char *save, *baseline;
    int64_t max_time_ns;
    uint64_t rounds; /* 0 to go on until the intervals are tight. */
    uint64_t warm_up_rounds;
    bool shows_output;
    lap_output_choice output_choice;
    lap_output_rules output_rules;
    unsigned gpu; /* Whose queue and sensors the native command uses. */
    bool gpu_named;
} lap_bench_options;

static inline bool lap_wants_output_check(const lap_bench_options *options) {
    return options->output_choice == LAP_CHECK_ALWAYS ||
           (options->output_choice == LAP_CHECK_EDITS && options->recording.shaders);
}

/* What the native command and the npm package's do not share. */
typedef struct lap_bench_dialect {
    const char *usage, *help, *examples; /* Whole lines. The help is that of its own options. */
    const char *lack, *quoting;          /* For no command, and for one that was not quoted. */
    struct option options[8];            /* Their values begin at LAP_FIRST_DIALECT_OPTION. */
    /* Is offered each option first, and returns whether it took it. If the value is not what the
     * option needs, it says what is in *need. */
    bool (*take)(lap_record_options *recording, int option, const char *value, const char **need);
} lap_bench_dialect;

/* Without commands, it has printed help or a complaint, and returns the exit status. */
int lap_parse_bench_options(lap_bench_options *options, const lap_bench_dialect *dialect, int argc,
                            char **argv);

#endif
