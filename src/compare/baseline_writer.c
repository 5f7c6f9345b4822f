#include "compare/baseline.h"
#include "compare/comparison.h"

#include <math.h>

/* To three decimals, which keeps the file short and is finer than any clock. */
static double rounded(double value) {
    return round(value * 1000) / 1000;
}

static void put_times(lap_json *json, const char *key, const double *times, size_t count) {
    lap_json_open_list(json, key);
    for (size_t index = 0; index < count; index++)
        lap_json_real(json, NULL, round(times[index] * 10) / 10);
    lap_json_close_list(json);
}

/* A scope or a sample takes one line, since baselines are kept under version control. */
static void open_line(lap_json *json, const char *key) {
    lap_json_open_object(json, key);
    json->indented = false;
}

static void close_line(lap_json *json) {
    lap_json_close_object(json);
    json->indented = true;
}

static void put_total(lap_json *json, const lap_total *total) {
    double last[LAP_LAST_FRAMES];
    for (size_t index = 0; index < total->last_count; index++)
        last[index] = roundf(total->last[index]);
    lap_json_open_object(json, "total");
    lap_json_whole(json, "frames", (int64_t)total->frames);
    lap_json_real(json, "ns", total->ns);
    lap_json_real(json, "start_ns", rounded(total->start_ns));
    lap_json_real(json, "slowest_ns", rounded(total->slowest_ns));
    if (total->ceases)
        lap_json_flag(json, "ceases", true);
    if (!isnan(total->stamps_ns))
        lap_json_real(json, "stamps_ns", rounded(total->stamps_ns));
    if (total->pair_ns > 0)
        lap_json_real(json, "pair_ns", rounded(total->pair_ns));
    if (total->unseen_ns > 0)
        lap_json_real(json, "unseen_ns", rounded(total->unseen_ns));
    put_times(json, "stretches", total->stretches, LAP_STRETCHES);
    if (total->progress[LAP_MILESTONES - 1] > 0) {
        lap_json_open_list(json, "progress");
        for (size_t index = 0; index < LAP_MILESTONES; index++)
            lap_json_real(json, NULL, round(total->progress[index] * 1e5) / 1e5);
        lap_json_close_list(json);
    }
    put_times(json, "last", last, total->last_count);
    lap_json_close_object(json);
}

static void put_sample(lap_json *json, uint32_t scope, const lap_sample *sample) {
    open_line(json, NULL);
    lap_json_whole(json, "scope", scope);
    if (sample->program && *sample->program)
        lap_json_text(json, "program", sample->program);
    if (sample->place != scope)
        lap_json_whole(json, "place", sample->place);
    if (sample->joins_sizes)
        lap_json_flag(json, "joins_sizes", true);
    for (lap_trait trait = 0; trait < LAP_TRAIT_COUNT; trait++)
        if (sample->traits[trait])
            lap_json_text(json, lap_trait_names[trait], sample->traits[trait]);
    if (sample->shader_name)
        lap_json_text(json, "shader_name", sample->shader_name);
    if (sample->reason == GPULAP_MEASURED) {
        put_total(json, &sample->total);
        lap_json_real(json, "ns", rounded(sample->level.ns));
        lap_json_real(json, "blur_ns", rounded(sample->blur_ns));
        lap_json_real(json, "calls", rounded(sample->calls));
        if (sample->absent > 0)
            lap_json_real(json, "absent", sample->absent);
        if (sample->untimed > 0)
            lap_json_real(json, "untimed", sample->untimed);
        lap_json_whole(json, "frames", (int64_t)sample->level.count);
        lap_json_whole(json, "warm_up", (int64_t)sample->level.warm_up);
        put_times(json, "stretches", sample->level.stretches, LAP_STRETCHES);
        put_times(json, "quantiles", sample->level.quantiles, LAP_QUANTILES);
    } else {
        lap_json_text(json, "reason", gpulap_reason_name(sample->reason));
    }
    close_line(json);
}

static void put_run(lap_json *json, const lap_run *run) {
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "frames", (int64_t)run->frames);
    if (run->cut)
        lap_json_flag(json, "cut", true);
    if (run->stopped_ns > 0)
        lap_json_real(json, "stopped_ns", run->stopped_ns);
    if (run->errors)
        lap_json_whole(json, "errors", (int64_t)run->errors);
    if (run->first_error)
        lap_json_text(json, "first_error", run->first_error);
    for (lap_condition condition = 0; condition < LAP_CONDITION_COUNT; condition++)
        if (run->conditions[condition])
            lap_json_flag(json, lap_condition_names[condition], true);
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        if (run->tallies[kind].unseen)
            continue;
        open_line(json, lap_count_names[kind]);
        lap_json_real(json, "total", run->tallies[kind].total);
        lap_json_real(json, "steady", run->tallies[kind].steady);
        if (run->tallies[kind].partial)
            lap_json_flag(json, "partial", true);
        close_line(json);
    }
    lap_json_open_list(json, "samples");
    for (uint32_t scope = 0; scope < run->samples.count; scope++)
        if (lap_sample_in(run, scope))
            put_sample(json, scope, lap_sample_in(run, scope));
    lap_json_close_list(json);
    lap_json_close_object(json);
}

void lap_json_method(lap_json *json, const lap_timing_method *method) {
    lap_json_text(json, "device", method->device);
    lap_json_text(json, "driver", method->driver);
    lap_json_text(json, "backend", method->backend);
    lap_json_flag(json, "software", method->software);
    lap_json_text(json, "detail", method->detail);
    lap_json_text(json, "frame_rule", method->frame_rule);
}

static void put_side(lap_json *json, const lap_side *side, size_t against) {
    lap_json_open_object(json, NULL);
    lap_json_text(json, "label", side->label);
    if (side->setting)
        lap_json_text(json, "setting", side->setting);
    lap_json_method(json, &side->method);
    lap_json_whole(json, "against", (int64_t)against);
    if (side->outputs.verdict)
        lap_json_text(json, "outputs", lap_output_verdict_name(side->outputs.verdict));
    lap_json_flag(json, "stopped_early", side->stopped_early);
    lap_json_flag(json, "watched", side->watched);
    lap_json_open_list(json, "runs");
    for (size_t run = 0; run < side->runs.count; run++)
        put_run(json, &side->runs.items[run]);
    lap_json_close_list(json);
    lap_json_close_object(json);
}

void lap_json_baseline(lap_json *json, const lap_evidence *evidence, size_t first) {
    lap_json_text(json, "format", LAP_BASELINE_MARK);
    lap_json_text(json, "written_by", GPULAP_VERSION);
    if (evidence->renames && evidence->renames->used) {
        lap_json_open_list(json, "renames");
        for (lap_rename rule = {0}; lap_next_rename(evidence->renames, &rule);)
            lap_json_string(json, lap_spell_rename(rule).text);
        lap_json_close_list(json);
    }
    lap_json_open_list(json, "scopes");
    for (size_t index = 1; index < evidence->scopes.count; index++) {
        const lap_scope *scope = &evidence->scopes.items[index];
        open_line(json, NULL);
        lap_json_text(json, "name", scope->name);
        lap_json_text(json, "kind", gpulap_kind_name(scope->kind));
        lap_json_whole(json, "parent", scope->parent);
        close_line(json);
    }
    lap_json_close_list(json);
    lap_json_open_list(json, "commands");
    size_t places[LAP_MAX_SIDES] = {0}, saved = 0;
    for (size_t side = first; side < evidence->sides.count; side++) {
        if (evidence->sides.items[side].failure)
            continue;
        places[side - first] = saved++;
        put_side(json, &evidence->sides.items[side],
                 places[lap_side_judged_against(evidence, side) - first]);
    }
    lap_json_close_list(json);
}
