#include "inspector/shown_names.h"

#include "base/hash.h"
#include "inspector/inspector.h"
#include "timeline/shader_tag.h"
#include "timeline/sort.h"

typedef struct lap_name_choice {
    uint64_t stem_hash;
    size_t row;
    bool by_stem;
    size_t stem_at;
} lap_name_choice;

static bool by_stem_hash(const void *first, const void *second) {
    return ((const lap_name_choice *)first)->stem_hash <
           ((const lap_name_choice *)second)->stem_hash;
}

static bool by_row(const void *first, const void *second) {
    return ((const lap_name_choice *)first)->row < ((const lap_name_choice *)second)->row;
}

/* The rows from `first` to `end` have one stem. */
static bool show_stem_if_enough(lap_shown_names *names, const lap_row *rows, lap_name_choice *first,
                                const lap_name_choice *end, const gpulap_allocator *allocator) {
    const char *name = rows[first->row].name;
    for (const lap_name_choice *each = first; each < end; each++)
        if (rows[each->row].name != name)
            return true;
    lap_name_text stem = lap_stem_of(name);
    size_t size = strlen(stem.text) + 1, at = names->stems.count;
    if (!LAP_RESERVE(allocator, names->stems, at + size))
        return false;
    memcpy(names->stems.items + at, stem.text, size);
    names->stems.count += size;
    for (lap_name_choice *each = first; each < end; each++) {
        each->by_stem = true;
        each->stem_at = at;
    }
    return true;
}

bool lap_choose_shown_names(lap_shown_names *names, const lap_row *rows, size_t count,
                            const gpulap_allocator *allocator) {
    names->rows.count = names->stems.count = 0;
    size_t tagged = 1;
    while (tagged < count && !lap_shader_tag_of(rows[tagged].name).present)
        tagged++;
    if (tagged >= count)
        return true;
    if (!LAP_RESERVE(allocator, names->rows, count - 1))
        return false;
    lap_name_choice *all = names->rows.items, *end = all + count - 1;
    for (size_t row = 1; row < count; row++)
        all[row - 1] = (lap_name_choice){
            .stem_hash = lap_hash_text(lap_stem_of(rows[row].name).text), .row = row};
    lap_sort(all, count - 1, sizeof *all, by_stem_hash);
    for (lap_name_choice *first = all, *next = all; first < end; first = next) {
        while (next < end && next->stem_hash == first->stem_hash)
            next++;
        if (!show_stem_if_enough(names, rows, first, next, allocator))
            return false;
    }
    lap_sort(all, count - 1, sizeof *all, by_row);
    names->rows.count = count - 1;
    return true;
}

const char *lap_shown_name(const lap_shown_names *names, const lap_row *rows, size_t row) {
    const lap_name_choice *shown = row <= names->rows.count ? &names->rows.items[row - 1] : NULL;
    return shown && shown->by_stem ? names->stems.items + shown->stem_at : rows[row].name;
}

void lap_shown_names_free(lap_shown_names *names, const gpulap_allocator *allocator) {
    lap_free(allocator, names->rows.items);
    lap_free(allocator, names->stems.items);
}
