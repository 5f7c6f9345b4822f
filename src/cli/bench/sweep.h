/* The commands to run: each that was given, at each point of the sweeps. With --shaders, the one
 * command runs as it is, and then with the edits at each point. */
#ifndef LAP_CLI_BENCH_SWEEP_H
#define LAP_CLI_BENCH_SWEEP_H

#include "cli/bench/options.h"
#include "cli/shaders/edit_set.h"

typedef struct lap_contender {
    char *command;  /* Each swept value is quoted for the shell. */
    char *unquoted; /* Each is as it was given, as a page's name needs it. */
    char *label;
    char *setting;       /* Its swept values, as "size=64 n=2"; or NULL. */
    lap_edit_set *edits; /* What its runs swap in, or NULL. */
    /* The first command at its point; or, if there is one command, the first point. An edit is
     * judged against its original. */
    size_t against;
} lap_contender;

typedef struct lap_contenders {
    lap_contender items[LAP_MAX_SIDES];
    size_t count;
    lap_shader_folder shaders; /* Zeroed without --shaders. */
} lap_contenders;

/* *list must be zeroed. Returns 0, or complains and returns the exit status. Free the list in
 * either case. */
int lap_list_contenders(lap_contenders *list, const lap_bench_options *options);
void lap_contenders_free(lap_contenders *list);

#endif
