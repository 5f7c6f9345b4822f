#include "cli/bench/rounds.h"

#include "base/platform.h"
#include "cli/bench/progress.h"
#include "cli/bench/trial.h"
#include "cli/compare/load.h"
#include "console/complaints.h"
#include "console/terminal.h"
#include "wording/words.h"

#include <gpulap/job.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_LOG_BYTES = 2000,
    TICK_NS = 100 * GPULAP_MILLISECOND
};
/* Even a short --max-time leaves each command this long for its first run. */
static const int64_t first_run_ns = 10 * GPULAP_SECOND;

typedef struct contest {
    lap_bench *bench;
    lap_trials *trials;
    lap_progress progress;
    int64_t began_ns;
    uint64_t warm_up_left;
    unsigned short seed[3];
    lap_words standing; /* The frame's interval so far. */
    bool failed;
} contest;

static int64_t unfrozen_now(void) {
    return lap_now() - gpulap_frozen_ns();
}

static int64_t elapsed(const contest *state) {
    return unfrozen_now() - state->began_ns;
}

static lap_side *side_of(const lap_bench *bench, size_t contender) {
    return &bench->evidence->sides.items[bench->first_side + contender];
}

static void show_progress(contest *state, size_t place) {
    const lap_bench *bench = state->bench;
    const lap_bench_options *options = bench->options;
    double rounds = (double)bench->rounds + (double)place / (double)bench->contenders.count;
    double share = fmax((double)elapsed(state) / (double)options->max_time_ns,
                        options->rounds ? rounds / (double)options->rounds : 0);
    lap_words round =
        state->warm_up_left ? lap_say("warming up") : lap_say("round %zu", bench->rounds + 1);
    lap_show_progress(&state->progress, share,
                      lap_say("%.0f s, %s, run %zu of %zu%s",
                              (double)elapsed(state) / GPULAP_SECOND, round.text, place + 1,
                              bench->contenders.count, state->standing.text)
                          .text);
}

/* Prints the end of what the latest trial printed. */
static void show_log(lap_trials *trials) {
    FILE *file = lap_open_trial_log(trials);
    if (!file)
        return;
    char line[SHOWN_LOG_BYTES + 1];
    if (fseek(file, -SHOWN_LOG_BYTES, SEEK_END) == 0)
        fputs("  …\n", stderr);
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\r\n")] = '\0';
        fputs("  ", stderr);
        lap_print_text(stderr, line);
        fputc('\n', stderr);
    }
    fclose(file);
}

static bool fail(contest *state, const char *command, lap_words what) {
    lap_clear_progress(&state->progress);
    lap_complain(0, "'%s' %s", command, what.text);
    show_log(state->trials);
    state->failed = true;
    return false;
}

static bool take_recording(contest *state, size_t contender, bool cut) {
    const lap_bench *bench = state->bench;
    const char *command = bench->contenders.items[contender].command;
    lap_words how;
    if (lap_trial_failed(state->trials, cut, &how))
        return fail(state, command, how);
    FILE *file = lap_open_trial_recording(state->trials);
    if (!file)
        return fail(state, command,
                    lap_say("gave nothing to measure%s", cut ? " before --max-time was up" : ""));
    if (cut) {
        lap_clear_progress(&state->progress);
        lap_complain(0, "'%s' had to be stopped; --frames or --duration would end each run",
                     command);
    }
    gpulap_error error = {0};
    lap_side *side = side_of(bench, contender);
    bool taken = lap_load_run(bench->evidence, side, file, &error);
    fclose(file);
    if (!taken)
        return fail(state, command, lap_say("gave a run that cannot be used: %s", error.message));
    lap_note_trial_conditions(state->trials, side);
    return true;
}

/* Returns whether its side gained a run. */
static bool run_once(contest *state, size_t contender, size_t place) {
    lap_bench *bench = state->bench;
    int64_t limit_ns = bench->options->max_time_ns;
    bool first = bench->rounds == 0;
    if (first)
        limit_ns =
            elapsed(state) + LAP_MAX(limit_ns / (int64_t)bench->contenders.count, first_run_ns);
    state->failed = !lap_start_trial(state->trials, &bench->contenders.items[contender]);
    if (state->failed)
        return false;
    bool cut = false;
    for (show_progress(state, place); !lap_trial_ended(state->trials, TICK_NS);) {
        if ((cut = lap_trials_interruption(state->trials) || elapsed(state) >= limit_ns)) {
            lap_end_trial(state->trials);
            break;
        }
        show_progress(state, place);
    }
    bool interrupted = lap_trials_interruption(state->trials);
    if (cut || interrupted)
        bench->ending = interrupted ? LAP_ENDED_INTERRUPTED : LAP_ENDED_TIME;
    return !interrupted && (first || !cut) && take_recording(state, contender, cut);
}

static void drop_extra_runs(const lap_bench *bench) {
    for (size_t contender = 0; contender < bench->contenders.count; contender++)
        for (lap_side *side = side_of(bench, contender); side->runs.count > bench->rounds;)
            lap_run_free(&side->runs.items[--side->runs.count]);
}

static bool run_round(contest *state) {
    lap_bench *bench = state->bench;
    size_t count = bench->contenders.count, order[LAP_MAX_SIDES] = {0};
    for (size_t index = 0; index < count; index++) {
        size_t other = (size_t)(erand48(state->seed) * (double)(index + 1));
        order[index] = order[other];
        order[other] = index;
    }
    bool whole = true;
    for (size_t place = 0; whole && place < count; place++)
        whole = run_once(state, order[place], place);
    if (whole && state->warm_up_left && !bench->ending)
        state->warm_up_left--;
    else
        bench->rounds += whole;
    drop_extra_runs(bench);
    return whole;
}

static void review(contest *state, int64_t round_ns) {
    lap_bench *bench = state->bench;
    const lap_bench_options *options = bench->options;
    lap_outcome outcome = {0};
    gpulap_error error;
    if (!lap_choose_scope_names(bench->evidence, &error) ||
        !lap_compare(&outcome, bench->evidence, &bench->pairs, &options->judging.criteria,
                     &error)) {
        lap_clear_progress(&state->progress);
        state->failed = lap_complain(true, "%s", error.message);
    } else if (bench->rounds == (options->rounds ? options->rounds : LAP_MAX_RUNS)) {
        bench->ending = LAP_ENDED_ROUNDS;
    } else if (!options->rounds && lap_is_settled(&outcome, bench->rounds)) {
        bench->ending = outcome.gate       ? LAP_ENDED_DECIDED
                        : outcome.resolved ? LAP_ENDED_TIGHT
                                           : LAP_ENDED_UNRESOLVED;
    } else if (!options->rounds && lap_is_hopeless(&outcome, bench->rounds)) {
        bench->ending = LAP_ENDED_DISTURBED;
    } else if (elapsed(state) + round_ns > options->max_time_ns) {
        bench->ending = LAP_ENDED_TIME;
    } else {
        lap_range ratio = outcome.comparisons.items[0].frame.judgement.ratio;
        if (bench->rounds > 2 && !isnan(ratio.low))
            state->standing = lap_say("; frame %s to %s", lap_change_text(ratio.low).text,
                                      lap_change_text(ratio.high).text);
    }
    lap_outcome_free(&outcome);
}

bool lap_run_rounds(lap_bench *bench) {
    const lap_bench_options *options = bench->options;
    static contest state;
    state = (contest){.bench = bench,
                      .progress.wanted = !options->shows_output,
                      .began_ns = unfrozen_now(),
                      .warm_up_left = options->warm_up_rounds};
    memcpy(state.seed, &state.began_ns, sizeof state.seed);
    state.trials = lap_open_trials(options, &state.progress);
    if (!state.trials)
        return false;
    while (!state.failed && !bench->ending) {
        int64_t began_ns = elapsed(&state);
        if (!run_round(&state))
            break;
        if (elapsed(&state) >= options->max_time_ns)
            state.warm_up_left = 0;
        if (bench->rounds && !bench->ending)
            review(&state, elapsed(&state) - began_ns);
        /* Only between rounds, so that no other job comes between the runs that are compared. */
        if (!state.failed && !bench->ending)
            gpulap_turn(GPULAP_NO_TIME, GPULAP_NO_TIME, (gpulap_drain){0});
    }
    lap_clear_progress(&state.progress);
    bench->elapsed_ns = elapsed(&state);
    bench->interruption = lap_trials_interruption(state.trials);
    lap_close_trials(state.trials);
    return !state.failed;
}
