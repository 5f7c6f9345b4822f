#include "inspector/tallies.h"

static void add(lap_calls *to, lap_calls more) {
    to->calls += more.calls;
    to->measured += more.measured;
    to->references += more.references;
    to->framed_ns += more.framed_ns;
    to->control_ns += more.control_ns;
}

void lap_tallies_add(lap_tallies *tallies, lap_sampling *sampling, uint64_t frame, lap_calls more) {
    size_t window = sampling->window;
    add(&tallies->all, more);
    if (window == 0)
        return;
    if (!tallies->frames)
        tallies->frames = lap_allocate(sampling->allocator, window * sizeof(lap_calls));
    if (!tallies->frames) {
        sampling->out_of_memory = true;
        return;
    }
    for (uint64_t back = 0; back < LAP_MIN(frame - tallies->latest, window); back++)
        tallies->frames[(frame - back) % window] = (lap_calls){0};
    tallies->latest = frame;
    add(&tallies->frames[frame % window], more);
}

void lap_tallies_merge(lap_tallies *tallies, lap_sampling *sampling, const lap_tallies *other) {
    size_t window = sampling->window;
    uint64_t latest = LAP_MAX(tallies->latest, other->latest);
    lap_tallies_add(tallies, sampling, latest, (lap_calls){0});
    add(&tallies->all, other->all);
    for (uint64_t back = latest - other->latest;
         tallies->frames && other->frames && back < window && back <= latest; back++)
        add(&tallies->frames[(latest - back) % window], other->frames[(latest - back) % window]);
}

lap_calls lap_recent_calls(const lap_tallies *tallies, const lap_sampling *sampling,
                           uint64_t frame) {
    size_t window = sampling->window;
    if (window == 0)
        return tallies->all;
    lap_calls recent = {0};
    for (uint64_t back = frame - tallies->latest; tallies->frames && back < window && back <= frame;
         back++)
        add(&recent, tallies->frames[(frame - back) % window]);
    return recent;
}
