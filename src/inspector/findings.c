#include "inspector/findings.h"

#include <stdio.h>

static lap_amount in_units(double value, const char *const *units, size_t count) {
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < count; unit++)
        value /= 1000;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    lap_amount result;
    snprintf(result.text, sizeof result.text, value < 1e15 ? "%.*f %s" : "%.*e %s", decimals, value,
             units[unit]);
    return result;
}

lap_amount lap_duration(int64_t ns) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    return in_units((double)ns, units, LAP_COUNT(units));
}

lap_amount lap_bytes(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB"};
    return in_units(bytes, units, LAP_COUNT(units));
}

void lap_format_cut(char *text, size_t size, const char *format, va_list arguments) {
    if (vsnprintf(text, size, format, arguments) < (int)size)
        return;
    size_t end = size - sizeof "…";
    while ((text[end] & 0xC0) == 0x80)
        end--;
    snprintf(text + end, sizeof "…", "…");
}

void lap_add_finding(lap_findings *findings, lap_diagnosis diagnosis, const char *evidence, ...) {
    lap_finding *finding = LAP_PUSH(findings->sampling->allocator, findings->list);
    if (!finding) {
        findings->sampling->out_of_memory = true;
        return;
    }
    finding->view = (gpulap_finding){diagnosis.id, diagnosis.symptom, NULL, diagnosis.next_step};
    va_list arguments;
    va_start(arguments, evidence);
    lap_format_cut(finding->evidence, sizeof finding->evidence, evidence, arguments);
    va_end(arguments);
}
