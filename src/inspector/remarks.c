#include "inspector/remarks.h"

#include <inttypes.h>
#include <stdio.h>

bool lap_is_new_refusal(const lap_remarks *remarks, const char *refusal) {
    for (size_t index = 0; index < remarks->refusal_count; index++)
        if (strcmp(remarks->refusals[index], refusal) == 0)
            return false;
    return remarks->refusal_count < LAP_COUNT(remarks->refusals);
}

void lap_add_remark(lap_remarks *remarks, gpulap_activity activity, const char *text,
                    uint64_t frame) {
    if (lap_is_refusal(activity, text)) {
        if (lap_is_new_refusal(remarks, text))
            remarks->refusals[remarks->refusal_count++] = text;
        return;
    }
    size_t place = 0, stalest = 0;
    for (; place < remarks->count && remarks->items[place].text != text; place++)
        if (remarks->items[place].latest_frame < remarks->items[stalest].latest_frame)
            stalest = place;
    if (place == remarks->count) {
        place = place < LAP_KEPT_REMARKS ? remarks->count++ : stalest;
        remarks->items[place] = (lap_remark){.activity = activity, .text = text};
    }
    remarks->items[place].count++;
    remarks->items[place].latest_frame = frame;
}

void lap_find_remarks(const lap_remarks *remarks, lap_findings *findings, uint64_t first_frame) {
    static const lap_diagnosis
        alias = {"alias-rejected",
                 "A node or an encoding was rejected because its bindings overlap.",
                 "Bind ranges that do not overlap, or split the work into separate nodes."},
        stale = {"stale-result", "A node read a stale result.",
                 "Skip the reading node whenever the writing node is skipped, or initialise the "
                 "resource."},
        refused = {
            "call-refused",
            "A graph call failed, and the program passed no gpulap_error to receive the cause.",
            "Correct the call. It did nothing, so work may be missing."};
    for (size_t index = 0; index < remarks->refusal_count; index++)
        lap_add_finding(findings, refused, "%s.", remarks->refusals[index]);
    for (const lap_remark *remark = remarks->items; remark < remarks->items + remarks->count;
         remark++) {
        bool rejection = remark->activity == GPULAP_ACTIVITY_REJECTION;
        if (rejection || remark->latest_frame >= first_frame)
            lap_add_finding(findings, rejection ? alias : stale, "In %" PRIu64 " call%s, %s.",
                            remark->count, lap_plural(remark->count), remark->text);
    }
}

lap_refusal lap_describe_refusal(const char *call, const char *graph, const gpulap_error *error) {
    char whole[sizeof error->message + 2 * (size_t)LAP_MAX_NAME_BYTES];
    if (graph)
        snprintf(whole, sizeof whole, "%s, in '%s': %s", call, graph, error->message);
    else
        snprintf(whole, sizeof whole, "%s: %s", call, error->message);
    lap_refusal refusal;
    lap_fit_name(refusal.text, sizeof refusal.text, whole, strlen(whole));
    return refusal;
}
