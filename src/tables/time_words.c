#include "tables/time_words.h"

#include "base/units.h"
#include "timeline/frame.h"

#include <stdio.h>
#include <string.h>

lap_time_words lap_describe_time(gpulap_time time) {
    lap_time_words words;
    lap_amount low = lap_duration(time.low_ns), high = lap_duration(time.high_ns);
    if (time.ns == GPULAP_NO_TIME) {
        snprintf(words.text, sizeof words.text, "—");
    } else if (time.low_ns == time.high_ns) {
        snprintf(words.text, sizeof words.text, "%s", high.text);
    } else if (strcmp(low.text, high.text) == 0) {
        snprintf(words.text, sizeof words.text, "~%s", high.text);
    } else if (time.low_ns == 0) {
        snprintf(words.text, sizeof words.text, "≤ %s", high.text);
    } else {
        char *unit = strchr(low.text, ' ');
        if (strcmp(unit, strchr(high.text, ' ')) == 0)
            *unit = '\0';
        snprintf(words.text, sizeof words.text, "%s–%s", low.text, high.text);
    }
    return words;
}

lap_time_words lap_describe_bounds(gpulap_time time) {
    return lap_describe_time(lap_between(time.low_ns, time.high_ns));
}

lap_time_words lap_describe_mean(gpulap_time mean) {
    lap_time_words words, bounds = lap_describe_bounds(mean);
    if (mean.ns == GPULAP_NO_TIME)
        snprintf(words.text, sizeof words.text, "mean %.72s (95%%)", bounds.text);
    else
        snprintf(words.text, sizeof words.text, "mean %s (95%%: %.72s)", lap_duration(mean.ns).text,
                 bounds.text);
    return words;
}
