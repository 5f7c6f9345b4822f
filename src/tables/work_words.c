#include "tables/work_words.h"

#include <inttypes.h>

lap_amount lap_describe_count(int64_t count) {
    lap_amount words = {"unknown"};
    if (count < 0)
        return words;
    char digits[24], *end = words.text;
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int at = 0; at < length; at++) {
        if (at > 0 && (length - at) % 3 == 0)
            *end++ = ',';
        *end++ = digits[at];
    }
    *end = '\0';
    return words;
}

lap_work_words lap_describe_counted(int64_t count, const char *things) {
    lap_work_words words;
    int length = (int)strlen(things);
    if (count == 1 && strcmp(things, "vertices") == 0)
        return (lap_work_words){"1 vertex"};
    if (count == 1)
        length -= strcmp(things, "dispatches") == 0 ? 2 : 1;
    snprintf(words.text, sizeof words.text, "%s %.*s", lap_describe_count(count).text, length,
             things);
    return words;
}

lap_amount lap_describe_share(double share, bool estimate) {
    lap_amount words = {"—"};
    if (share < 0.0005)
        snprintf(words.text, sizeof words.text, "<0.1%%");
    else if (!isnan(share))
        snprintf(words.text, sizeof words.text, "%s%.1f%%", estimate ? "~" : "", 100 * share);
    return words;
}

lap_work_words lap_describe_time_for_each(const lap_rates *rates) {
    lap_work_words words = {""};
    bool pixels = isnan(rates->ns_per_invocation);
    double ns = pixels ? rates->ns_per_pixel : rates->ns_per_invocation;
    if (isnan(ns))
        return words;
    lap_amount time = lap_duration(llround(fmin(ns, 0x1p62))), error = {""};
    if (ns < 99.95)
        snprintf(time.text, sizeof time.text, "%.3g %s", ns < 0.9995 ? 1000 * ns : ns,
                 ns < 0.9995 ? "ps" : "ns");
    if (rates->uncertainty > 0)
        snprintf(error.text, sizeof error.text, " ±%.0f%%", ceil(100 * rates->uncertainty));
    snprintf(words.text, sizeof words.text, "%s%s %s", time.text, error.text,
             pixels ? "per pixel" : "per invocation");
    return words;
}

lap_work_words lap_describe_traffic(const lap_rates *rates) {
    lap_work_words words = {""};
    if (!isnan(rates->bytes_per_second))
        snprintf(words.text, sizeof words.text, "%s/s, %s of copy bandwidth",
                 lap_bytes(rates->bytes_per_second).text,
                 lap_describe_share(rates->bandwidth_share, false).text);
    return words;
}

const char *lap_bandwidth_advice(const gpulap_info *info) {
    static const char doctor[] =
        "To compare each kernel with this device's bandwidth, run gpulap doctor once.";
    return lap_advise(info, (lap_advice){.anyone = "", .library = doctor, .unmodified = doctor});
}

lap_row_title lap_title_of(const gpulap_scope_summary *scope) {
    lap_row_title title;
    const char *shader = lap_shader_name_of(scope);
    snprintf(title.text, sizeof title.text, shader ? "%s [%s]" : "%s",
             *scope->name ? scope->name : "(no label)", shader);
    return title;
}
