#include "cli/bench/output_check.h"

#include "base/platform.h"
#include "base/units.h"
#include "cli/bench/trial.h"
#include "console/complaints.h"
#include "outputs/check.h"

#include <gpulap/job.h>
#include <string.h>

enum {
    /* Each run goes on for this many frames more than are compared, since a program reads a frame's
     * results while later frames are in flight. */
    SPARE_FRAMES = 4
};

typedef struct checker {
    lap_bench *bench;
    lap_trials *trials;
    lap_progress progress;
    size_t runs_begun, run_count;
    bool failed;
    /* The old side's first run, and how the runs that are compared with it end. */
    lap_output_run old;
    uint64_t frames;
    lap_window window;
} checker;

static bool must_stop(const checker *state) {
    return state->failed || lap_trials_interruption(state->trials);
}

/* Returns whether the run ended by itself. */
static bool await_trial(checker *state) {
    int64_t deadline_ns = lap_unfrozen_now() + lap_share_of_max_time(state->bench);
    lap_words doing =
        lap_say("checking outputs, run %zu of %zu", ++state->runs_begun, state->run_count);
    lap_show_progress(&state->progress, 0, doing.text);
    while (!lap_trial_ended(state->trials, LAP_TRIAL_TICK_NS)) {
        if (must_stop(state) || lap_unfrozen_now() >= deadline_ns) {
            lap_end_trial(state->trials);
            return false;
        }
    }
    return true;
}

/* Fills in *outputs, for close_run to free; or else says in *failure why there are none. */
static bool run(checker *state, size_t index, lap_output_run *outputs, lap_output_result *failure) {
    const lap_contender *contender = &state->bench->contenders.items[index];
    lap_words how = {"could not be started"};
    if (state->runs_begun > 0)
        gpulap_turn(GPULAP_NO_TIME, GPULAP_NO_TIME, (gpulap_drain){0});
    state->failed |= !lap_start_checking_trial(state->trials, contender, state->window);
    bool ended = !state->failed && await_trial(state);
    if (ended && !lap_trial_failed(state->trials, false, &how)) {
        lap_read_output_run(outputs, lap_open_trial_outputs(state->trials));
        return true;
    }
    if (!ended && !state->failed)
        how = lap_say("was stopped by gpulap after %s; " LAP_LONG_RUN_ADVICE,
                      lap_duration(lap_share_of_max_time(state->bench)).text);
    *failure = (lap_output_result){.verdict = LAP_OUTPUTS_UNCHECKED,
                                   .cause = LAP_CHECK_RUN_FAILED,
                                   .tolerance = state->bench->options->output_rules.tolerance};
    lap_words clause = lap_say("the checking run of '%s' %s", contender->label, how.text);
    size_t length = strlen(clause.text);
    /* The sentence that it goes into has its own full stop. */
    length -= clause.text[length - 1] == '.';
    lap_fit_name(failure->text, sizeof failure->text, clause.text, length);
    return false;
}

static void close_run(lap_output_run *outputs) {
    if (outputs->file)
        fclose(outputs->file);
    lap_output_run_free(outputs);
}

/* The frames that --skip leaves untimed have outputs too. A duration becomes a number of frames
 * once the first run has shown how many fit, so that each later run gets as far. */
static bool run_old_side(checker *state, size_t index, lap_output_result *failure) {
    lap_window wanted = state->bench->options->recording.settings.window;
    state->window = wanted;
    state->window.frames += wanted.frames ? SPARE_FRAMES : 0;
    state->frames = wanted.frames ? wanted.skip + wanted.frames : 0;
    if (!run(state, index, &state->old, failure))
        return false;
    if (wanted.duration_ns || !(wanted.frames || lap_trial_has_own_end(state->trials))) {
        uint64_t reached = LAP_MAX(lap_frames_with_outputs(&state->old), 1);
        state->frames = state->frames ? LAP_MIN(state->frames, reached) : reached;
        state->window = (lap_window){.frames = state->frames + SPARE_FRAMES};
    }
    return true;
}

static lap_output_result check_against_old_side(checker *state, size_t index) {
    lap_output_result result;
    lap_output_run new;
    if (!run(state, index, &new, &result))
        return result;
    result = lap_check_output_runs(&state->old, &new, state->frames,
                                   state->bench->options->output_rules);
    close_run(&new);
    return result;
}

/* A group is a contender and the later ones that are judged against it. NULL unless the contender
 * at the index is one of those. */
static lap_output_result *result_of(const lap_bench *bench, size_t index, size_t group) {
    return index != group && bench->contenders.items[index].against == group
               ? &bench->evidence->sides.items[bench->first_side + index].outputs
               : NULL;
}

static size_t count_new_sides(const lap_bench *bench, size_t group) {
    size_t count = 0;
    for (size_t index = 0; index < bench->contenders.count; index++)
        count += result_of(bench, index, group) != NULL;
    return count;
}

/* Runs the contender that the others of the group are checked against, and returns its index. As in
 * the timed rounds, the next value of a sweep takes the place of one that fails. If none has run,
 * they are all unchecked, and the index is past the last. */
static size_t start_group(checker *state, size_t group) {
    const lap_bench *bench = state->bench;
    lap_output_result failure = {0};
    bool may_try = true;
    for (size_t index = group; index < bench->contenders.count && !must_stop(state); index++) {
        if (index != group && !result_of(bench, index, group))
            continue;
        if (may_try && run_old_side(state, index, &failure))
            return index;
        may_try = may_try && bench->contenders.items[index].setting;
        if (index != group || may_try)
            bench->evidence->sides.items[bench->first_side + index].outputs = failure;
    }
    return bench->contenders.count;
}

/* The old side's second run comes last, so that it also shows an output that depends on the time.
 */
static void check_group(checker *state, size_t group) {
    const lap_bench *bench = state->bench;
    size_t old = start_group(state, group);
    bool has_verdict = false;
    for (size_t index = old + 1; index < bench->contenders.count && !must_stop(state); index++) {
        lap_output_result *result = result_of(bench, index, group);
        if (result)
            *result = check_against_old_side(state, index);
        has_verdict |= result && result->verdict != LAP_OUTPUTS_UNCHECKED;
    }
    if (has_verdict && !must_stop(state)) {
        lap_output_result repeat = check_against_old_side(state, old);
        for (size_t index = old + 1; index < bench->contenders.count; index++)
            if (result_of(bench, index, group))
                lap_heed_repeat(result_of(bench, index, group), &repeat);
    }
    close_run(&state->old);
}

bool lap_check_outputs(lap_bench *bench) {
    static checker state;
    static lap_bench_options options;
    state = (checker){.bench = bench, .progress.wanted = !bench->options->shows_output};
    for (size_t group = 0; group < bench->contenders.count; group++)
        state.run_count += count_new_sides(bench, group) ? count_new_sides(bench, group) + 2 : 0;
    if (!lap_wants_output_check(bench->options) || state.run_count == 0)
        return true;
    int64_t began_ns = lap_unfrozen_now();
    options = *bench->options;
    options.recording.settings.checks_outputs = true;
    state.trials = lap_open_trials(&options, &state.progress);
    if (!state.trials)
        return false;
    for (size_t group = 0; group < bench->contenders.count && !must_stop(&state); group++)
        if (count_new_sides(bench, group) > 0)
            check_group(&state, group);
    lap_clear_progress(&state.progress);
    bench->checking_ns = lap_unfrozen_now() - began_ns;
    bench->interruption = lap_trials_interruption(state.trials);
    lap_close_trials(state.trials);
    if (bench->interruption)
        return lap_complain(false, "interrupted before the first round was over");
    return !state.failed;
}

void lap_review_output_checks(lap_bench *bench) {
    lap_side *sides = bench->evidence->sides.items;
    for (size_t index = bench->first_side; index < bench->evidence->sides.count; index++) {
        const lap_side *old = &sides[lap_side_judged_against(bench->evidence, index)];
        if (old->outputs.cause == LAP_CHECK_RUN_FAILED)
            sides[index].outputs = old->outputs;
    }
}
