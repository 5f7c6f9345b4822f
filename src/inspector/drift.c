/* Drift is a shift between the first fifth and the last third of what follows warm-up. A slow start
 * that is too long for warm-up fills most of that fifth. */
#include "inspector/inspector.h"

#include <math.h>

void lap_find_drift(lap_inspector *inspector) {
    static const lap_diagnosis
        drift = {"clock-drift", "Frame time drifted during the run.",
                 "If the work was the same, the GPU's clock speed or load changed. Lock the GPU's "
                 "clocks, or compare only matching parts of runs."},
        on_cpu = {"clock-drift", "Frame time drifted during the run.",
                  "If the work was the same, the CPU's load changed, or shaders were still "
                  "compiling. Compare only matching parts of runs."},
        warming = {"clock-drift", "The run began with a slow warm-up.",
                   "Leave out the warm-up frames when you compare runs."};
    lap_summary *summary = inspector->summary;
    lap_sampling *sampling = &inspector->sampling;
    const lap_series *times = lap_frame_times(inspector);
    size_t count = times->highs.count, half = count / 2;
    summary->warm_up_frames = 0;
    summary->settled_p50_ns = GPULAP_NO_TIME;
    /* Fence bounds move with the program's polling, and a coarse clock's readings by a whole step.
     * Either would pass for drift. */
    if (summary->view.gpu.count < 6 || times->lows.count ||
        summary->view.gpu.p50.low_ns != summary->view.gpu.p50.high_ns)
        return;
    double level = lap_series_part(times, sampling, half, count, 50);
    double spread = lap_series_part(times, sampling, half, count, 75) -
                    lap_series_part(times, sampling, half, count, 25);
    double clear = fmax(0.1 * level, 3 * spread);
    bool from_start = sampling->window == 0 || inspector->sampled_frames <= sampling->window;
    size_t warm_up = from_start ? lap_series_warm_up(times, sampling) : 0;
    size_t third = (count - warm_up) / 3, fifth = LAP_MAX((count - warm_up) / 5, LAP_MIN(third, 5));
    double settled = lap_series_part(times, sampling, warm_up, count, 50);
    double early = lap_series_part(times, sampling, warm_up, warm_up + fifth, 50);
    double late = lap_series_part(times, sampling, count - third, count, 50);
    if (third >= 5 && early > 0 && late > 0 && fabs(early - late) > clear) {
        lap_add_finding(&summary->findings, summary->view.info->software ? on_cpu : drift,
                        "Frame time went from %s to %s, so the percentiles mix both speeds.",
                        lap_duration(llround(early)).text, lap_duration(llround(late)).text);
    } else if (settled > 0) {
        summary->warm_up_frames = warm_up;
        summary->settled_p50_ns = llround(settled);
        /* One slow first frame is normal, and moves no median. */
        if (warm_up >= 2 && lap_series_at(times, 1) > level + clear)
            lap_add_finding(&summary->findings, warming,
                            "The first %zu frames were slow, and the very first took %s. Without "
                            "them, the median frame time is %s.",
                            warm_up, lap_duration(llround(lap_series_at(times, 0))).text,
                            lap_duration(summary->settled_p50_ns).text);
    }
}
