/* A check of outputs for scripts. docs/reference/output-checks.md lists the members. */
#include "wording/output_words.h"

#include <math.h>

static void put_difference(lap_json *json, const lap_output_result *result, size_t index) {
    const lap_output_difference *difference = &result->differences[index];
    bool resized = difference->old_size != difference->new_size, picture = difference->width > 0;
    lap_json_open_object(json, NULL);
    lap_json_text(json, "name", *difference->name ? difference->name : NULL);
    lap_json_text(json, "kind", picture || difference->presented ? "picture" : "buffer");
    lap_json_flag(json, "presented", difference->presented);
    lap_json_whole(json, "frame", (int64_t)difference->frame);
    lap_json_whole(json, "old_bytes", (int64_t)difference->old_size);
    lap_json_whole(json, "new_bytes", (int64_t)difference->new_size);
    lap_json_text(json, "type", *difference->type ? difference->type : NULL);
    lap_json_whole(json, "values", resized ? -1 : (int64_t)difference->values);
    lap_json_whole(json, "differing", resized ? -1 : (int64_t)difference->differing);
    lap_json_real(json, "largest", resized ? NAN : difference->largest);
    lap_json_real(json, "old", resized ? NAN : difference->old_value);
    lap_json_real(json, "new", resized ? NAN : difference->new_value);
    lap_json_whole(json, "offset", resized ? -1 : (int64_t)difference->offset);
    lap_json_whole(json, "index", resized ? -1 : difference->index);
    lap_json_whole(json, "x", picture ? (int64_t)difference->x : -1);
    lap_json_whole(json, "y", picture ? (int64_t)difference->y : -1);
    lap_json_text(json, "text", lap_difference_text(result, index).text);
    lap_json_close_object(json);
}

void lap_json_outputs(lap_json *json, const lap_output_result *result) {
    static const char *const causes[] = {
        [LAP_CHECK_RUN_FAILED] = "run-failed", [LAP_CHECK_GAP] = "not-all-seen",
        [LAP_CHECK_DAMAGED] = "unreadable",    [LAP_CHECK_NOTHING] = "no-outputs",
        [LAP_CHECK_BLANK] = "all-zero",        [LAP_CHECK_UNREACHED] = "edit-not-read",
        [LAP_CHECK_UNREPEATED] = "varies",     [LAP_CHECK_FEWER] = "ended-early",
        [LAP_CHECK_NOT_KEPT] = "too-large",    [LAP_CHECK_CONTESTED] = "mixed-types"};
    lap_json_text(json, "outputs", lap_output_verdict_name(result->verdict));
    if (result->verdict == LAP_OUTPUTS_NOT_ASKED || result->from_baseline) {
        lap_json_text(json, "output_check", NULL);
        return;
    }
    lap_json_open_object(json, "output_check");
    lap_json_text(json, "summary", lap_outputs_summary(result).text);
    lap_json_text(json, "cause", causes[result->cause]);
    lap_json_text(json, "reason", result->cause ? lap_unchecked_reason(result).text : NULL);
    lap_json_real(json, "tolerance", result->tolerance);
    lap_json_whole(json, "frames", result->frames ? (int64_t)result->frames : -1);
    lap_json_whole(json, "compared", (int64_t)result->compared);
    lap_json_whole(json, "differing", (int64_t)result->differing);
    lap_json_whole(json, "within_tolerance", (int64_t)result->rounded);
    lap_json_open_list(json, "differences");
    for (size_t index = 0; index < result->difference_count; index++)
        put_difference(json, result, index);
    lap_json_close_list(json);
    lap_json_close_object(json);
}
