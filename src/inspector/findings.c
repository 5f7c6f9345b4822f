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
    va_list arguments;
    va_start(arguments, evidence);
    lap_format_cut(finding->evidence, sizeof finding->evidence, evidence, arguments);
    va_end(arguments);
}

lap_message_text lap_finding_message(const gpulap_finding *finding) {
    lap_message_text message;
    snprintf(message.text, sizeof message.text, "%s %s %s", finding->symptom, finding->evidence,
             finding->next_step);
    return message;
}
