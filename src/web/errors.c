/* The page's own WebGPU errors, whether it handles them or not. */
#include "profiler/profiler.h"
#include "watch/error_tally.h"
#include "web/wasm.h"
#include "web/watching.h"

LAP_EXPORT(void, sawError, const char *message, bool out_of_memory) {
    static lap_error_tally tally;
    if (lap_is_own_error(message))
        return;
    /* The first line gives the cause, and the rest the calls that led to it. */
    size_t length = 0;
    while (message[length] && message[length] != '\n')
        length++;
    lap_tally_error(&tally, out_of_memory, message, length);
    lap_report_errors(&tally, &lap_web_profiler->frames.names, &lap_web_profiler->frames.info);
}
