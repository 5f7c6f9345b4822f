#ifndef LAP_CLI_BENCH_OPTIONS_H
#define LAP_CLI_BENCH_OPTIONS_H

#include "cli/compare/options.h"
#include "cli/record/options.h"

enum {
    LAP_MAX_SWEEPS = 8
};

#define LAP_QUOTING_ADVICE "each command is one quoted line of shell, such as './app --size 3'"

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
    unsigned gpu;
    bool gpu_named, unqueued, shows_output;
} lap_bench_options;

/* Without commands, it has printed help or a complaint, and returns the exit status. */
int lap_parse_bench_options(lap_bench_options *options, int argc, char **argv);

#endif
