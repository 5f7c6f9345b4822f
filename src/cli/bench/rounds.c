#include "cli/bench/rounds.h"

#include "base/platform.h"
#include "base/units.h"
#include "cli/bench/log.h"
#include "cli/bench/progress.h"
#include "cli/bench/trial.h"
#include "cli/compare/load.h"
#include "cli/shaders/check.h"
#include "console/complaints.h"
#include "wording/words.h"

#include <gpulap/job.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct contest {
    lap_bench *bench;
    lap_trials *trials;
    lap_progress progress;
    int64_t began_ns;
    uint64_t warm_up_left;
    unsigned short seed[3];
    lap_words standing;          /* The frame's interval so far, or how many values are left. */
    bool dropped[LAP_MAX_SIDES]; /* By contender: it failed, or is clearly not the best. */
    size_t round_size;           /* The contenders that are left. */
    bool failed;
} contest;

int64_t lap_unfrozen_now(void) {
    return lap_now() - gpulap_frozen_ns();
}

int64_t lap_share_of_max_time(const lap_bench *bench) {
    int64_t share_ns = bench->options->max_time_ns / (int64_t)LAP_MAX(bench->contenders.count, 1);
    return LAP_MAX(share_ns, 10 * GPULAP_SECOND);
}

static int64_t elapsed(const contest *state) {
    return lap_unfrozen_now() - state->began_ns;
}

static lap_side *side_of(const lap_bench *bench, size_t contender) {
    return &bench->evidence->sides.items[bench->first_side + contender];
}

static void show_progress(contest *state, size_t place) {
    const lap_bench *bench = state->bench;
    const lap_bench_options *options = bench->options;
    double rounds = (double)bench->rounds + (double)place / (double)state->round_size;
    double share = fmax((double)elapsed(state) / (double)options->max_time_ns,
                        options->rounds ? rounds / (double)options->rounds : 0);
    lap_words round =
        state->warm_up_left ? lap_say("warming up") : lap_say("round %zu", bench->rounds + 1);
    lap_show_progress(&state->progress, share,
                      lap_say("%.0f s, %s, run %zu of %zu%s",
                              (double)elapsed(state) / GPULAP_SECOND, round.text, place + 1,
                              state->round_size, state->standing.text)
                          .text);
}

/* A gate or a baseline needs every value, so with either a failure ends the bench. */
static bool may_go_on_without(const lap_bench *bench, size_t contender) {
    const lap_bench_options *options = bench->options;
    size_t working = 0;
    for (size_t index = 0; index < bench->contenders.count; index++)
        working += !side_of(bench, index)->failure;
    return working > 1 && bench->contenders.items[contender].setting && !options->baseline &&
           !lap_has_gate(&options->judging.criteria);
}

/* Returns whether the round can go on. */
static bool fail(contest *state, size_t contender, lap_words what) {
    lap_bench *bench = state->bench;
    const lap_contender *failed = &bench->contenders.items[contender];
    lap_clear_progress(&state->progress);
    if (failed->edits && failed->setting)
        lap_complain(0, "with %s, '%s' %s", failed->setting, failed->command, what.text);
    else
        lap_complain(0, "'%s' %s", failed->command, what.text);
    lap_show_trial_log(state->trials);
    if (!may_go_on_without(bench, contender))
        return !(state->failed = true);
    lap_words printed = lap_is_edit_trial_failure(failed->edits, what.text)
                            ? (lap_words){""}
                            : lap_error_in_trial_log(state->trials);
    lap_words failure = lap_say("it %s%s%s", what.text, *printed.text ? ": " : "", printed.text);
    gpulap_error error;
    if (!lap_fail_side(side_of(bench, contender), failure.text, &error))
        return !(state->failed = lap_complain(true, "%s", error.message));
    state->dropped[contender] = true;
    bench->pairs = lap_pair_within(bench->evidence, bench->first_side);
    return true;
}

/* The signal that ended it was gpulap's own, so it is no failure of the program. */
static void mark_stopped(lap_run *run, int64_t after_ns) {
    if (!run->conditions[LAP_CUT_SHORT] && !run->conditions[LAP_FAILED_EXIT])
        return;
    run->conditions[LAP_CUT_SHORT] = true;
    run->conditions[LAP_FAILED_EXIT] = false;
    run->stopped_ns = (double)after_ns;
}

/* `stopped_ns` is how long it had run when gpulap stopped it, or 0. */
static bool take_recording(contest *state, size_t contender, int64_t stopped_ns) {
    bool cut = stopped_ns > 0;
    const lap_bench *bench = state->bench;
    const char *command = bench->contenders.items[contender].command;
    lap_words how;
    if (lap_trial_failed(state->trials, cut, &how))
        return fail(state, contender, how);
    FILE *file = lap_open_trial_recording(state->trials);
    if (!file)
        return fail(
            state, contender,
            lap_say("gave nothing to measure%s", cut ? " before --max-time was reached" : ""));
    if (cut) {
        lap_clear_progress(&state->progress);
        lap_complain(0, "stopped '%s' after %s; " LAP_LONG_RUN_ADVICE, command,
                     lap_duration(stopped_ns).text);
    }
    gpulap_error error = {0};
    lap_side *side = side_of(bench, contender);
    bool taken = lap_load_run(bench->evidence, side, file, &error);
    fclose(file);
    if (!taken)
        return fail(state, contender, lap_say("gave a run that cannot be used: %s", error.message));
    if (cut)
        mark_stopped(&side->runs.items[side->runs.count - 1], stopped_ns);
    lap_note_trial_conditions(state->trials, side);
    return true;
}

/* Returns whether the round can go on. */
static bool run_once(contest *state, size_t contender, size_t place) {
    lap_bench *bench = state->bench;
    int64_t limit_ns = bench->options->max_time_ns;
    bool first = bench->rounds == 0;
    if (first)
        limit_ns = elapsed(state) + lap_share_of_max_time(bench);
    state->failed = !lap_start_trial(state->trials, &bench->contenders.items[contender]);
    if (state->failed)
        return false;
    int64_t began_ns = elapsed(state), stopped_ns = 0;
    bool cut = false;
    for (show_progress(state, place); !lap_trial_ended(state->trials, LAP_TRIAL_TICK_NS);) {
        if ((cut = lap_trials_interruption(state->trials) || elapsed(state) >= limit_ns)) {
            stopped_ns = LAP_MAX(elapsed(state) - began_ns, 1);
            lap_end_trial(state->trials);
            break;
        }
        show_progress(state, place);
    }
    bool interrupted = lap_trials_interruption(state->trials);
    bool goes_on = !interrupted && (first || !cut) && take_recording(state, contender, stopped_ns);
    if (interrupted)
        bench->ending = LAP_ENDED_INTERRUPTED;
    else if (cut && !state->dropped[contender])
        bench->ending = LAP_ENDED_TIME;
    return goes_on;
}

static void drop_extra_runs(const lap_bench *bench) {
    for (size_t contender = 0; contender < bench->contenders.count; contender++)
        for (lap_side *side = side_of(bench, contender); side->runs.count > bench->rounds;)
            lap_run_free(&side->runs.items[--side->runs.count]);
}

static bool run_round(contest *state) {
    lap_bench *bench = state->bench;
    size_t count = 0, order[LAP_MAX_SIDES] = {0};
    for (size_t contender = 0; contender < bench->contenders.count; contender++) {
        if (state->dropped[contender])
            continue;
        size_t other = (size_t)(erand48(state->seed) * (double)(count + 1));
        order[count++] = order[other];
        order[other] = contender;
    }
    state->round_size = count;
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

/* A gate and a saved baseline need every value's runs, and --rounds asks for them. */
static bool drops_losers(const lap_bench_options *options) {
    return !options->rounds && !options->save && !lap_has_gate(&options->judging.criteria);
}

/* Returns how many are left. One run of a value never rules it out. */
static size_t drop_losers(contest *state, const lap_ranking *ranking) {
    const lap_bench *bench = state->bench;
    size_t left = 0;
    for (const lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++) {
        bool *dropped = &state->dropped[each->side - side_of(bench, 0)];
        *dropped |= bench->rounds > 1 && !lap_is_contending(each);
        left += !*dropped;
    }
    state->standing = lap_say("; %zu of %zu values left", left, ranking->count);
    return left;
}

/* Why more rounds would be of no use; or LAP_NO_BENCH. The ranking may be NULL. */
static lap_bench_ending early_ending(const lap_bench *bench, const lap_outcome *outcome,
                                     const lap_ranking *ranking) {
    bool ranked = !ranking || outcome->gate || (ranking->settled && bench->rounds > 1);
    if (ranked && ranking && drops_losers(bench->options))
        return LAP_ENDED_RANKED;
    if (ranked && lap_is_settled(outcome, bench->rounds))
        return outcome->gate       ? LAP_ENDED_DECIDED
               : outcome->resolved ? LAP_ENDED_TIGHT
                                   : LAP_ENDED_UNRESOLVED;
    return lap_is_hopeless(outcome, bench->rounds) ? LAP_ENDED_DISTURBED : LAP_NO_BENCH;
}

static void steer(contest *state, const lap_outcome *outcome, const lap_ranking *ranking,
                  int64_t round_ns) {
    lap_bench *bench = state->bench;
    const lap_bench_options *options = bench->options;
    lap_range ratio = outcome->comparisons.items[0].frame.judgement.ratio;
    if (ranking && drops_losers(options))
        round_ns = llround((double)round_ns * (double)drop_losers(state, ranking) /
                           (double)state->round_size);
    else if (!ranking && bench->rounds > 2 && !isnan(ratio.low))
        state->standing = lap_say("; frame %s to %s", lap_change_text(ratio.low).text,
                                  lap_change_text(ratio.high).text);
    if (bench->rounds == (options->rounds ? options->rounds : LAP_MAX_RUNS))
        bench->ending = LAP_ENDED_ROUNDS;
    else if (!options->rounds)
        bench->ending = early_ending(bench, outcome, ranking);
    if (!bench->ending && elapsed(state) + round_ns > options->max_time_ns)
        bench->ending = LAP_ENDED_TIME;
}

static void review(contest *state, int64_t round_ns) {
    const lap_bench *bench = state->bench;
    lap_outcome outcome = {0};
    lap_ranking *ranking = NULL;
    gpulap_error error;
    if (lap_choose_scope_names(bench->evidence, &error) &&
        lap_compare(&outcome, bench->evidence, &bench->pairs, &bench->options->judging.criteria,
                    &error) &&
        lap_rank_sweep(&ranking, &outcome, &error)) {
        steer(state, &outcome, ranking, round_ns);
    } else {
        lap_clear_progress(&state->progress);
        state->failed = lap_complain(true, "%s", error.message);
    }
    free(ranking);
    lap_outcome_free(&outcome);
}

bool lap_run_rounds(lap_bench *bench) {
    const lap_bench_options *options = bench->options;
    static contest state;
    state = (contest){.bench = bench,
                      .progress.wanted = !options->shows_output,
                      .began_ns = lap_unfrozen_now(),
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
