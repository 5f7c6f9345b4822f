#include "inspector/remarks.h"

#include <inttypes.h>

void lap_add_remark(lap_remarks *remarks, gpulap_activity activity, const char *text,
                    uint64_t frame) {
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
    static const lap_diagnosis alias = {"alias-rejected", "An alias was rejected.",
                                        "Separate the bindings, or the stages."},
                               stale = {"stale-result", "A node read a stale result.",
                                        "Condition the reader, or initialise the output."};
    for (const lap_remark *remark = remarks->items; remark < remarks->items + remarks->count;
         remark++) {
        bool rejection = remark->activity == GPULAP_ACTIVITY_REJECTION;
        if (rejection || remark->latest_frame >= first_frame)
            lap_add_finding(findings, rejection ? alias : stale, "In %" PRIu64 " call%s, %s.",
                            remark->count, lap_plural(remark->count), remark->text);
    }
}
