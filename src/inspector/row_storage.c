/* Frees and merges what a row has gathered. */
#include "inspector/inspector.h"

void lap_free_row(lap_row *row, const gpulap_allocator *allocator) {
    lap_series_free(&row->gpu.series, allocator);
    lap_series_free(&row->cpu, allocator);
    lap_free(allocator, row->gpu.tallies.frames);
    lap_free_row_work(row->work, allocator);
}

void lap_merge_rows(lap_row *into, lap_row *from, lap_sampling *sampling) {
    if (from->source != GPULAP_SOURCE_NONE)
        into->source = from->source;
    lap_series_append(&into->cpu, sampling, &from->cpu);
    lap_series_append(&into->gpu.series, sampling, &from->gpu.series);
    lap_tallies_merge(&into->gpu.tallies, sampling, &from->gpu.tallies);
    for (size_t reason = 0; reason < LAP_REASON_COUNT; reason++)
        into->gpu.reasons[reason] += from->gpu.reasons[reason];
    for (size_t frame = 0; frame < LAP_EARLY_FRAMES; frame++)
        into->gpu.early_ns[frame] += from->gpu.early_ns[frame];
    if (into->work && from->work) {
        lap_merge_row_work(into->work, sampling, from->work);
    } else if (from->work) {
        into->work = from->work;
        from->work = NULL;
    }
    lap_free_row(from, sampling->allocator);
}
