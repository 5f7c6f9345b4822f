#include "outputs/check.h"

#include <stdlib.h>
#include <string.h>

static const gpulap_allocator heap;

typedef struct check {
    const lap_output_run *old, *new;
    uint64_t horizon; /* The first frame that is not compared. */
    lap_output_rules rules;
    lap_output_result result;
    lap_output_difference rounding; /* The first within the tolerance. */
    lap_index likenesses;           /* By the keys of a pair, since many frames repeat an output. */
    lap_edit_mask reached;          /* Edits that a compared output may depend on. */
    bool has_values;                /* Some compared output is not blank. */
} check;

/* The first cause stands. */
static void doubt(lap_output_result *result, lap_unchecked_cause cause, const char *text) {
    if (result->cause)
        return;
    result->cause = cause;
    snprintf(result->text, sizeof result->text, "%s", text);
}

static void list_difference(lap_output_result *result, const lap_output_difference *difference) {
    for (size_t index = 0; index < result->difference_count; index++)
        if (result->differences[index].presented == difference->presented &&
            strcmp(result->differences[index].name, difference->name) == 0)
            return;
    if (result->difference_count < LAP_LISTED_DIFFERENCES)
        result->differences[result->difference_count++] = *difference;
}

/* An output that cannot be judged leaves a doubt, and counts as identical. */
static lap_likeness compare_loaded(check *state, const lap_listed_output *listed,
                                   const lap_loaded_output *old, const lap_loaded_output *new) {
    lap_output_difference difference = {.presented = listed->presented,
                                        .frame = listed->frame,
                                        .number = listed->number,
                                        .old_size = old->record.size,
                                        .new_size = new->record.size};
    memcpy(difference.name, old->record.text, sizeof difference.name);
    bool resized = difference.old_size != difference.new_size;
    if (!resized && (!old->bytes || !new->bytes)) {
        doubt(&state->result, LAP_CHECK_NOT_KEPT, difference.name);
        return LAP_IDENTICAL;
    }
    lap_likeness likeness = resized
                                ? LAP_APART_IN_VALUES
                                : lap_compare_output(old, new->bytes, state->rules, &difference);
    if (likeness == LAP_APART_IN_VALUES)
        list_difference(&state->result, &difference);
    else if (likeness == LAP_CLOSE_IF_FLOATS)
        doubt(&state->result, LAP_CHECK_CONTESTED, difference.name);
    else if (state->result.rounded == 0)
        state->rounding = difference;
    return likeness;
}

static lap_likeness likeness_of(check *state, const lap_listed_output *old,
                                const lap_listed_output *new) {
    if (old->key == new->key)
        return LAP_IDENTICAL;
    uint64_t key =
        lap_hash_word(lap_hash_word(lap_hash_word(0, old->name_hash), old->key), new->key);
    uint32_t known = lap_index_find(&state->likenesses, key);
    if (known)
        return known - 1;
    lap_loaded_output before, after = {0};
    lap_likeness likeness = LAP_IDENTICAL;
    if (lap_load_output(state->old, old, &before) && lap_load_output(state->new, new, &after))
        likeness = compare_loaded(state, old, &before, &after);
    else
        doubt(&state->result, LAP_CHECK_DAMAGED, "");
    lap_loaded_output_free(&before);
    lap_loaded_output_free(&after);
    lap_index_add(&state->likenesses, key, likeness + 1, &heap);
    return likeness;
}

static void compare_pair(check *state, const lap_listed_output *old, const lap_listed_output *new) {
    lap_likeness likeness = likeness_of(state, old, new);
    state->result.compared++;
    state->result.differing += likeness == LAP_APART_IN_VALUES;
    state->result.rounded += likeness == LAP_CLOSE;
    state->reached |= new->filled_edits;
    state->has_values |= !old->blank;
}

/* The nth output of a series on one side is compared with the nth on the other. */
static uint64_t series_of(const lap_listed_output *output, bool by_name) {
    uint64_t series = lap_hash_word(0, 2 * (uint64_t)output->stream + output->presented);
    return by_name ? lap_hash_word(series, output->name_hash) : series;
}

/* The outputs of a run, chained by series. Outputs are numbered from 1, and 0 ends a chain. */
typedef struct chains {
    lap_index slots; /* By series, the slot in `heads`. */
    uint32_t *heads, *next;
} chains;

static bool chain_outputs(chains *all, const lap_output_run *run, bool by_name) {
    all->heads = calloc(run->outputs.count + 1, sizeof *all->heads);
    all->next = calloc(run->outputs.count + 1, sizeof *all->next);
    if (!all->heads || !all->next)
        return false;
    for (uint32_t number = (uint32_t)run->outputs.count; number > 0; number--) {
        uint64_t series = series_of(&run->outputs.items[number - 1], by_name);
        uint32_t slot = lap_index_find(&all->slots, series);
        if (!slot && !lap_index_add(&all->slots, series, slot = number, &heap))
            return false;
        all->next[number] = all->heads[slot];
        all->heads[slot] = number;
    }
    return true;
}

/* Returns whether each series of the new run is also one of the old run's. */
static bool compare_series(check *state, chains *unpaired, bool by_name) {
    const lap_output_run *old = state->old, *new = state->new;
    lap_index met = {0};
    for (size_t index = 0; index < old->outputs.count; index++) {
        const lap_listed_output *output = &old->outputs.items[index];
        uint64_t series = series_of(output, by_name);
        uint32_t slot = lap_index_find(&unpaired->slots, series), other = unpaired->heads[slot];
        if (slot && !lap_index_find(&met, series))
            lap_index_add(&met, series, 1, &heap);
        unpaired->heads[slot] = unpaired->next[other];
        if (output->frame >= state->horizon)
            continue;
        state->result.old_count++;
        if (other)
            compare_pair(state, output, &new->outputs.items[other - 1]);
    }
    bool all_met = true;
    for (size_t index = 0; index < new->outputs.count; index++) {
        const lap_listed_output *output = &new->outputs.items[index];
        bool counts = output->frame < state->horizon;
        state->result.new_count += counts;
        all_met &= !counts || lap_index_find(&met, series_of(output, by_name));
    }
    lap_free(&heap, met.slots);
    return all_met;
}

static void doubt_run(check *state, const lap_output_run *run) {
    /* A program that gpulap ends may have been writing. */
    if (run->damaged || (run->cut_short && !state->result.frames))
        doubt(&state->result, LAP_CHECK_DAMAGED, "");
    else if (run->gap_frame < state->horizon)
        doubt(&state->result, LAP_CHECK_GAP, run->gap);
}

/* Equal outputs say nothing of a shader that only the new side ran, unless one depends on it. */
static void doubt_shader(check *state, const lap_run_shader *shader) {
    if (shader->first_frame >= state->horizon || shader->reached_frame < state->horizon)
        return;
    if (lap_index_find(&state->old->shader_numbers, shader->id)) {
        state->result.unread_shaders++;
        memcpy(state->result.unread_name, shader->name, sizeof shader->name);
        return;
    }
    const char *file =
        shader->edits ? state->new->edit_names[__builtin_ctzll(shader->edits)] : NULL;
    char text[sizeof state->result.text];
    snprintf(text, sizeof text, "the changed shader '%s'%s%s", shader->name, file ? " in " : "",
             file ? file : "");
    doubt(&state->result, LAP_CHECK_UNREACHED, text);
}

/* The outputs that were compared may be alike, and yet show nothing. */
static void doubt_evidence(check *state) {
    lap_output_result *result = &state->result;
    if (result->compared == 0)
        doubt(result, LAP_CHECK_NOTHING, "");
    if (!state->has_values)
        doubt(result, LAP_CHECK_BLANK, "");
    for (size_t index = 0; index < LAP_COUNT(state->new->edit_names); index++)
        if (state->new->edits & ~state->reached & lap_edit_bit(index))
            doubt(result, LAP_CHECK_UNREACHED, state->new->edit_names[index]);
    for (size_t index = 0; index < state->new->shaders.count; index++)
        doubt_shader(state, &state->new->shaders.items[index]);
}

static lap_output_result check_once(check state, bool by_name) {
    lap_output_result *result = &state.result;
    doubt_run(&state, state.old);
    doubt_run(&state, state.new);
    chains unpaired = {0};
    bool listed = chain_outputs(&unpaired, state.new, by_name);
    if (!listed)
        doubt(result, LAP_CHECK_DAMAGED, "");
    bool whole = !result->cause;
    bool has_extra = listed && !compare_series(&state, &unpaired, by_name);
    bool has_fewer = result->compared < result->old_count;
    if (result->frames && has_fewer)
        doubt(result, LAP_CHECK_FEWER, "");
    else
        has_extra |= has_fewer || (!result->frames && result->compared < result->new_count);
    /* A side with no outputs at all may be one whose calls cannot be seen. */
    bool unequal = has_extra && whole && result->old_count > 0 && result->new_count > 0;
    doubt_evidence(&state);
    if (result->differing > 0 || unequal) {
        result->verdict = LAP_OUTPUTS_DIFFERENT;
        result->cause = LAP_CHECKED;
    } else {
        result->verdict = result->cause ? LAP_OUTPUTS_UNCHECKED : LAP_OUTPUTS_SAME;
    }
    if (result->verdict == LAP_OUTPUTS_SAME && result->rounded > 0)
        list_difference(result, &state.rounding);
    lap_free(&heap, unpaired.slots.slots);
    lap_free(&heap, state.likenesses.slots);
    free(unpaired.heads);
    free(unpaired.next);
    return *result;
}

static bool have_names_in_same_order(const lap_output_run *old, const lap_output_run *new) {
    for (size_t index = 0; index < LAP_MIN(old->outputs.count, new->outputs.count); index++)
        if (old->outputs.items[index].name_hash != new->outputs.items[index].name_hash)
            return false;
    return true;
}

/* Neither way of pairing suits every program. Two buffers may be read in either order, and one
 * result may go through whichever staging buffer is free. */
lap_output_result lap_check_output_runs(const lap_output_run *old, const lap_output_run *new,
                                        uint64_t frames, lap_output_rules rules) {
    check start = {.old = old,
                   .new = new,
                   .horizon = frames ? frames : UINT64_MAX,
                   .rules = rules,
                   .result = {.tolerance = rules.tolerance, .frames = frames}};
    lap_output_result in_order = check_once(start, false);
    if (in_order.verdict == LAP_OUTPUTS_SAME || have_names_in_same_order(old, new))
        return in_order;
    lap_output_result by_name = check_once(start, true);
    return by_name.compared == by_name.old_count ? by_name : in_order;
}

void lap_heed_repeat(lap_output_result *result, const lap_output_result *repeat) {
    /* These leave no doubt that the outputs which were compared can be repeated. */
    bool repeats = repeat->verdict == LAP_OUTPUTS_SAME || repeat->cause == LAP_CHECK_NOTHING ||
                   repeat->cause == LAP_CHECK_BLANK || repeat->cause == LAP_CHECK_UNREACHED ||
                   (repeat->cause == LAP_CHECK_GAP && result->verdict == LAP_OUTPUTS_DIFFERENT);
    if (repeats || result->cause == LAP_CHECK_RUN_FAILED)
        return;
    *result = *repeat;
    result->verdict = LAP_OUTPUTS_UNCHECKED;
    if (repeat->verdict == LAP_OUTPUTS_DIFFERENT || repeat->cause == LAP_CHECK_FEWER)
        result->cause = LAP_CHECK_UNREPEATED;
}
