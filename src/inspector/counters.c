#include "inspector/counters.h"

#include <string.h>

enum {
    SHORT_ID_BYTES = 63
};

static size_t fit(char *to, size_t size, const char *text) {
    return lap_fit_name(to, size, text, strlen(text));
}

lap_counter_name lap_name_counter(const char *graph, const char *name) {
    lap_counter_name whole, id, own;
    size_t id_length = fit(id.text, sizeof id.text, graph);
    bool fits = id_length + 1 + fit(own.text, sizeof own.text, name) <= LAP_MAX_NAME_BYTES;
    size_t at = fit(whole.text, fits ? sizeof whole.text : SHORT_ID_BYTES + 1, id.text);
    whole.text[at++] = '/';
    fit(whole.text + at, sizeof whole.text - at, own.text);
    return whole;
}

static const char *after_id(const char *id, size_t length, const char *whole) {
    return strncmp(whole, id, length) == 0 && whole[length] == '/' ? whole + length + 1 : NULL;
}

const char *lap_counter_of(const char *graph, const char *whole) {
    size_t length = strlen(graph);
    const char *name = after_id(graph, length, whole);
    if (name || length <= SHORT_ID_BYTES)
        return name;
    char id[SHORT_ID_BYTES + 1];
    return after_id(id, fit(id, sizeof id, graph), whole);
}

lap_counter_row *lap_counter_row_of(lap_counter_rows *rows, const char *name, size_t *at,
                                    lap_sampling *sampling) {
    for (size_t tried = 0; tried < rows->count; tried++, *at = (*at + 1) % rows->count)
        if (rows->items[*at].name == name)
            return &rows->items[*at];
    lap_counter_row *added = LAP_PUSH(sampling->allocator, *rows);
    if (added)
        *added = (lap_counter_row){.name = name};
    sampling->out_of_memory |= !added;
    return added;
}

void lap_free_counter_rows(lap_counter_rows *rows, const gpulap_allocator *allocator) {
    for (size_t index = 0; index < rows->count; index++) {
        lap_series_free(&rows->items[index].series, allocator);
        lap_free(allocator, rows->items[index].tallies.frames);
    }
    lap_free(allocator, rows->items);
}

gpulap_counter_summary lap_summarise_counter(const lap_counter_row *row, lap_sampling *sampling) {
    gpulap_counter_summary counter = lap_series_counts(&row->series, sampling);
    counter.name = row->name;
    return counter;
}
