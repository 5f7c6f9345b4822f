/* Passes to which the page gave stamps. TypeScript fetches their values for the profiler's slots.
 */
#include "profiler/recorder.h"
#include "web/wasm.h"
#include "web/watching.h"

/* By the time of a late resolve, the page may have written its stamps again. */
LAP_EXPORT(bool, canBorrowStamps, void) {
    return !lap_web_profiler->frames.info.late_resolve;
}

/* For an encoder that borrowed some before resolves became late. */
LAP_EXPORT(void, giveUpStamps, void *encoder) {
    lap_recorder to;
    if (!lap_start_recorder(&to, lap_web_profiler, encoder, false))
        return;
    lap_give_up(to.batch->encoded.spans.items, to.batch->encoded.spans.count,
                GPULAP_REASON_OWN_STAMPS);
    lap_stop_recorder(&to);
}

/* Before the end of a compute pass with no dispatch, which a page may use just to write one stamp.
 * Leaving such a pass untimed makes no hole in its frame. */
LAP_EXPORT(void, sawEmptyPass, void *encoder) {
    lap_recorder to;
    if (!lap_start_recorder(&to, lap_web_profiler, encoder, false))
        return;
    gpulap_span *pass = to.batch->pass < 0 ? NULL : &to.batch->encoded.spans.items[to.batch->pass];
    if (pass && pass->reason == GPULAP_REASON_OWN_STAMPS)
        pass->reason = GPULAP_REASON_NO_WORK;
    lap_stop_recorder(&to);
}
