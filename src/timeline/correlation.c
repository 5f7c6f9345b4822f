#include "timeline/correlation.h"

/* Clocks drift apart, so older bounds may no longer hold. */
static const int64_t lifetime_ns = GPULAP_SECOND;

gpulap_clock_offset lap_correlate(lap_correlation *correlation, lap_interval cpu,
                                  lap_interval gpu) {
    lap_interval offset = {cpu.begin - gpu.begin, cpu.end - gpu.end};
    if (offset.begin > offset.end)
        return LAP_NO_OFFSET;
    if (!correlation->stored || cpu.end >= correlation->latest_ns) {
        lap_interval shared = {LAP_MAX(offset.begin, correlation->offset.begin),
                               LAP_MIN(offset.end, correlation->offset.end)};
        bool narrows = correlation->stored && shared.begin <= shared.end &&
                       cpu.end - correlation->oldest_ns <= lifetime_ns;
        offset = narrows ? shared : offset;
        *correlation =
            (lap_correlation){true, offset, narrows ? correlation->oldest_ns : cpu.end, cpu.end};
    }
    int64_t half = (offset.end - offset.begin + 1) / 2;
    return (gpulap_clock_offset){offset.end - half, half};
}
