/* The page's own WebGPU errors, whether it handles them or not. */
#include "profiler/profiler.h"
#include "watch/error_tally.h"
#include "web/wasm.h"
#include "web/watching.h"

/* `of_object` is whether a buffer or a texture was refused. */
LAP_EXPORT(void, sawError, const char *message, bool out_of_memory, bool of_object) {
    static lap_error_tally tally;
    if (lap_is_own_error(message))
        return;
    /* An error does not say which, and the ledger has taken it for made. */
    if (of_object)
        lap_ledger_give_up(&lap_web_profiler->frames.ledger);
    /* The first line gives the cause, and the rest the calls that led to it. */
    size_t length = 0;
    while (message[length] && message[length] != '\n')
        length++;
    lap_tally_error(&tally, out_of_memory, message, length);
    lap_report_errors(&tally, &lap_web_profiler->frames.names, &lap_web_profiler->frames.info);
}
