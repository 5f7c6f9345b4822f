#include "wording/ranking.h"

#include "base/units.h"
#include "wording/output_words.h"

#include <math.h>
#include <string.h>

static const char *const standing_names[] = {"best",         "tied",       "slower",
                                             "disqualified", "unmeasured", "failed"};

static const char *name_of(const lap_placing *placing) {
    return placing->side->setting ? placing->side->setting : placing->side->label;
}

static const lap_terms *terms_of(const lap_verdict_report *result) {
    return &result->outcome->comparisons.items[0].terms;
}

static lap_words subject_of(const lap_verdict_report *result) {
    uint32_t scope = result->ranking->scope;
    return scope == LAP_FRAME_SCOPE || scope == LAP_NO_SCOPE
               ? lap_say("frame")
               : lap_scope_path(result->outcome->evidence, scope);
}

static size_t count_runs(const lap_ranking *ranking) {
    size_t runs = 0;
    for (size_t index = 0; index < ranking->count; index++)
        runs += ranking->items[index].side->runs.count;
    return runs;
}

/* Names those of one standing, as "a, b, c and 2 more". Returns how many there are. */
static size_t list_values(const lap_ranking *ranking, lap_standing standing, lap_words *list) {
    size_t count = 0, listed = 0;
    for (size_t index = 0; index < ranking->count; index++)
        count += ranking->items[index].standing == standing;
    size_t most = count == 4 ? 4 : 3;
    *list = (lap_words){""};
    for (size_t index = 0; index < ranking->count && listed < most; index++) {
        if (ranking->items[index].standing != standing)
            continue;
        listed++;
        *list = lap_say("%s%s%.60s", list->text,
                        listed == 1       ? ""
                        : listed == count ? " and "
                                          : ", ",
                        name_of(&ranking->items[index]));
    }
    if (count > most)
        *list = lap_say("%s and %zu more", list->text, count - most);
    return count;
}

/* What the best gains on the unedited program, where a sweep has that among its values. */
static lap_words gain_on_original(const lap_ranking *ranking) {
    for (const lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++)
        if (!each->side->setting && each->standing == LAP_BEHIND)
            return lap_say(" (%s against the original)",
                           lap_change_text(1 / each->judgement.ratio.value).text);
    return (lap_words){""};
}

lap_words lap_ranking_headline(const lap_verdict_report *result) {
    const lap_ranking *ranking = result->ranking;
    const lap_placing *best = ranking->items;
    if (ranking->veto)
        return lap_say(
            "No value can be called the fastest: %s.",
            lap_reason_text(terms_of(result), &(lap_judgement){.doubt = ranking->veto}).text);
    if (best->standing != LAP_BEST)
        return lap_say("No value can be called the fastest: none has a usable time.");
    lap_words tied, text = lap_say("%s%.100s", best->side->setting ? "" : "The ",
                                   best->side->setting ? name_of(best) : "original");
    size_t ties = list_values(ranking, LAP_TIED, &tied);
    text = lap_say("%s %s, at %s per %s%s%s%s", text.text,
                   ties ? "has the lowest time" : "is the fastest", lap_time_text(best->ns).text,
                   ranking->per_run ? "run" : "frame", ranking->scope ? " in " : "",
                   ranking->scope ? lap_say("%.200s", subject_of(result).text).text : "",
                   gain_on_original(ranking).text);
    text = ties ? lap_say("%s, but %s %s too close to call.", text.text, tied.text,
                          ties == 1 ? "is" : "are")
                : lap_say("%s.", text.text);
    const lap_output_result *outputs = &best->side->outputs;
    if (outputs->verdict == LAP_OUTPUTS_SAME && outputs->unread_shaders)
        text =
            lap_say("%s With %.100s, %s.", text.text, name_of(best), lap_outputs_clause(outputs));
    else if (outputs->verdict == LAP_OUTPUTS_SAME)
        text = lap_say("%s The output of %.100s is the same.", text.text, name_of(best));
    else if (outputs->verdict == LAP_OUTPUTS_UNCHECKED)
        text = lap_say("%s The output of %.100s is unchecked: %s.", text.text, name_of(best),
                       lap_unchecked_reason(outputs).text);
    lap_words others;
    if (list_values(ranking, LAP_DISQUALIFIED, &others))
        text = lap_say("%s The output or the work differs for %s.", text.text, others.text);
    if (list_values(ranking, LAP_DID_NOT_RUN, &others))
        text = lap_say("%s %s failed.", text.text, others.text);
    return text;
}

lap_words lap_ranking_method_text(const lap_verdict_report *result) {
    size_t runs = count_runs(result->ranking);
    return lap_say("%s; %zu interleaved run%s",
                   lap_device_text(&terms_of(result)->after->method).text, runs, lap_plural(runs));
}

static lap_words remark_on(const lap_verdict_report *result, const lap_placing *placing) {
    const lap_comparison *comparison = placing->comparison;
    lap_words remark = {""};
    if (placing->standing == LAP_DID_NOT_RUN)
        return lap_say("%s", placing->side->failure);
    if (placing->scope == LAP_NO_SCOPE)
        return lap_say("it has no such pass");
    if (placing->standing == LAP_TIED || placing->standing == LAP_UNTIMED)
        remark = lap_reason_text(terms_of(result), &placing->judgement);
    else if (comparison && comparison->terms.broken)
        remark = lap_fault_text(result->outcome, comparison);
    else if (placing->standing == LAP_DISQUALIFIED && lap_has_errors(placing->side))
        remark = lap_say("it had WebGPU errors");
    if (comparison && comparison->other_work)
        remark = lap_say("%s%s%s", lap_other_work_text(comparison->other_work, "it").text,
                         *remark.text ? "; " : "", remark.text);
    const lap_output_result *outputs = &placing->side->outputs;
    if (outputs->verdict > LAP_OUTPUTS_SAME)
        remark =
            lap_say("%s%s%s", lap_outputs_clause(outputs), *remark.text ? "; " : "", remark.text);
    return remark;
}

void lap_each_ranked_row(const lap_verdict_report *result,
                         void (*take)(void *user, const lap_verdict_row *row), void *user) {
    const lap_ranking *ranking = result->ranking;
    take(user, &(lap_verdict_row){
                   .name = lap_say("GPU time per %s (mean)", ranking->per_run ? "run" : "frame"),
                   .cells = {{"runs"}, {"time"}, {"over the best"}, {"99% interval"}, {"standing"}},
                   .tone = "neutral",
                   .heading = true});
    for (const lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++) {
        lap_range ratio = each->judgement.ratio;
        bool compared = !isnan(ratio.value);
        take(user, &(lap_verdict_row){
                       .name = lap_say("%s", name_of(each)),
                       .cells = {lap_say("%zu", each->side->runs.count), lap_time_text(each->ns),
                                 compared ? lap_change_text(ratio.value) : (lap_words){""},
                                 compared ? lap_interval_text(ratio) : (lap_words){""},
                                 lap_say("%s", standing_names[each->standing])},
                       .remark = remark_on(result, each),
                       .tone = each->standing == LAP_BEST ? "faster" : "neutral"});
    }
}

typedef struct note_filter {
    void (*take)(void *user, const char *id, const char *message);
    void *user;
    const char *seen[64];
    size_t seen_count;
} note_filter;

static void pass_on_if_new(void *user, const char *id, const char *message) {
    note_filter *filter = user;
    /* A ranking has its own rule for runs of different lengths, and no old and new columns. */
    bool seen = strcmp(id, "frames-differ") == 0 || strcmp(id, "paired") == 0;
    for (size_t index = 0; index < filter->seen_count; index++)
        seen |= strcmp(filter->seen[index], id) == 0;
    if (seen)
        return;
    if (filter->seen_count < LAP_COUNT(filter->seen))
        filter->seen[filter->seen_count++] = id;
    filter->take(filter->user, id, message);
}

void lap_each_ranking_note(const lap_verdict_report *result,
                           void (*take)(void *user, const char *id, const char *message),
                           void *user) {
    const lap_outcome *outcome = result->outcome;
    note_filter filter = {.take = take, .user = user};
    if (result->ranking->per_run)
        take(user, "frames-differ",
             "The values' runs differ in length, so the times are for a whole run. To compare the "
             "same number of frames, use --frames.");
    for (size_t index = 0; index < result->ranking->count; index++) {
        const lap_placing *each = &result->ranking->items[index];
        const lap_output_result *outputs = &each->side->outputs;
        if (outputs->verdict == LAP_OUTPUTS_DIFFERENT)
            take(user, "outputs-differ",
                 lap_say("%.100s: %s %s", name_of(each), lap_outputs_summary(outputs).text,
                         outputs->difference_count ? lap_difference_text(outputs, 0).text : "")
                     .text);
        else if (outputs->verdict == LAP_OUTPUTS_UNCHECKED && !each->side->failure)
            pass_on_if_new(
                &filter, "outputs-unchecked",
                lap_say("%.100s: %s", name_of(each), lap_outputs_summary(outputs).text).text);
    }
    for (size_t index = 0; index < outcome->comparisons.count; index++)
        lap_each_note(outcome, &outcome->comparisons.items[index], pass_on_if_new, &filter);
}

void lap_each_failure(const lap_verdict_report *result,
                      void (*take)(void *user, const char *id, const char *message), void *user) {
    const lap_evidence *evidence = result->outcome->evidence;
    for (size_t index = 0; !result->ranking && index < evidence->sides.count; index++) {
        const lap_side *side = &evidence->sides.items[index];
        if (side->failure)
            take(user, "failed",
                 lap_say("%.300s is left out: %s", side->label, side->failure).text);
    }
}

static void put_value(lap_json *json, const lap_verdict_report *result, const lap_placing *value) {
    lap_words remark = remark_on(result, value);
    lap_json_open_object(json, NULL);
    lap_json_text(json, "label", name_of(value));
    lap_json_text(json, "command", value->side->label);
    lap_json_text(json, "standing", standing_names[value->standing]);
    lap_json_real(json, "ns", value->ns);
    lap_json_real(json, "ratio", value->judgement.ratio.value);
    lap_json_real(json, "low", value->judgement.ratio.low);
    lap_json_real(json, "high", value->judgement.ratio.high);
    lap_json_whole(json, "runs", (int64_t)value->side->runs.count);
    lap_json_outputs(json, &value->side->outputs);
    lap_json_text(json, "remark", *remark.text ? remark.text : NULL);
    lap_json_close_object(json);
}

static void put_ranking(lap_json *json, const lap_verdict_report *result) {
    const lap_ranking *ranking = result->ranking;
    lap_json_open_object(json, "ranking");
    lap_json_text(json, "summary", lap_ranking_headline(result).text);
    lap_json_text(json, "name", subject_of(result).text);
    lap_json_text(json, "basis", ranking->per_run ? "run" : "frame");
    lap_json_text(json, "best",
                  ranking->items->standing == LAP_BEST ? name_of(ranking->items) : NULL);
    lap_json_whole(json, "runs", (int64_t)count_runs(ranking));
    lap_json_open_list(json, "values");
    for (size_t index = 0; index < ranking->count; index++)
        put_value(json, result, &ranking->items[index]);
    lap_json_close_list(json);
    lap_json_open_list(json, "notes");
    lap_each_ranking_note(result, lap_json_note, json);
    lap_json_close_list(json);
    lap_json_close_object(json);
}

void lap_json_ranking(lap_json *json, const lap_verdict_report *result) {
    const lap_evidence *evidence = result->outcome->evidence;
    if (result->ranking)
        put_ranking(json, result);
    else
        lap_json_text(json, "ranking", NULL);
    lap_json_open_list(json, "failed");
    for (size_t index = 0; index < evidence->sides.count; index++) {
        const lap_side *side = &evidence->sides.items[index];
        if (!side->failure)
            continue;
        lap_json_open_object(json, NULL);
        lap_json_text(json, "label", side->label);
        lap_json_text(json, "error", side->failure);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}
