#include "inspector/findings.h"

#include "base/names.h"

#include <stdarg.h>
#include <stdio.h>

const char *lap_advise(const gpulap_info *info, lap_advice advice) {
    const char *own = info->host == GPULAP_HOST_LIBRARY      ? advice.library
                      : info->host == GPULAP_HOST_UNMODIFIED ? advice.unmodified
                      : info->host == GPULAP_HOST_JAVASCRIPT ? advice.javascript
                                                             : NULL;
    return own ? own : advice.anyone;
}

void lap_add_finding(lap_findings *findings, lap_diagnosis diagnosis, const char *evidence, ...) {
    lap_finding *finding = LAP_PUSH(findings->sampling->allocator, findings->list);
    if (!finding) {
        findings->sampling->out_of_memory = true;
        return;
    }
    finding->view = (gpulap_finding){diagnosis.id, diagnosis.symptom, NULL, diagnosis.next_step};
    finding->scope_count = 0;
    va_list arguments;
    va_start(arguments, evidence);
    lap_format_cut(finding->evidence, sizeof finding->evidence, evidence, arguments);
    va_end(arguments);
}

void lap_cite_scope(lap_findings *findings, size_t scope) {
    if (findings->list.count == 0 || findings->sampling->out_of_memory)
        return;
    lap_finding *finding = &findings->list.items[findings->list.count - 1];
    if (finding->scope_count < LAP_COUNT(finding->scopes))
        finding->scopes[finding->scope_count++] = (uint32_t)scope;
}

lap_message_text lap_finding_message(const gpulap_finding *finding) {
    lap_message_text message;
    snprintf(message.text, sizeof message.text, "%s %s %s", finding->symptom, finding->evidence,
             finding->next_step);
    return message;
}
