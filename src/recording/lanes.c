#include "recording/lanes.h"

static bool try_lane(lap_trace_lane *lane, lap_interval interval) {
    if (interval.begin < lane->latest_begin)
        return false;
    uint32_t depth = lane->depth;
    while (depth > 0 && lane->open_ends[depth - 1] <= interval.begin)
        depth--;
    if (depth == LAP_COUNT(lane->open_ends) ||
        (depth > 0 && interval.end > lane->open_ends[depth - 1]))
        return false;
    lane->open_ends[depth] = interval.end;
    lane->depth = depth + 1;
    lane->latest_begin = interval.begin;
    return true;
}

uint32_t lap_choose_lane(lap_lanes *lanes, lap_lane_owner owner, lap_interval interval) {
    const uint32_t kept = LAP_COUNT(lanes->recent);
    for (uint32_t index = lanes->opened - LAP_MIN(lanes->opened, kept); index < lanes->opened;
         index++) {
        lap_trace_lane *lane = &lanes->recent[index % kept];
        if (lane->owner.on_gpu == owner.on_gpu && lane->owner.number == owner.number &&
            try_lane(lane, interval))
            return index + 1;
    }
    lap_trace_lane *lane = &lanes->recent[lanes->opened++ % kept];
    *lane = (lap_trace_lane){.owner = owner, .latest_begin = INT64_MIN};
    try_lane(lane, interval);
    return lanes->opened;
}
