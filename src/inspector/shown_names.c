#include "inspector/shown_names.h"

#include "inspector/inspector.h"
#include "timeline/name_parts.h"

static bool is_of_several(const char *name) {
    return strncmp(name, LAP_SEVERAL_FROM, strlen(LAP_SEVERAL_FROM)) == 0;
}

static bool is_plain(const lap_row *row) {
    return !lap_needs_full_name(row) && !is_of_several(row->name) &&
           !lap_find_shader_tag(row->name).tag.present;
}

bool lap_choose_shown_names(lap_shown_names *names, const lap_row *rows, size_t count,
                            const gpulap_allocator *allocator) {
    names->namesakes.items.count = names->texts.count = names->starts.count = 0;
    size_t plain = 1;
    while (plain < count && is_plain(&rows[plain]))
        plain++;
    if (plain >= count)
        return true;
    if (!LAP_RESERVE(allocator, names->starts, count))
        return false;
    size_t of_several = 0;
    for (size_t row = 1; row < count; row++) {
        lap_name_text name = lap_full_row_name(&rows[row]);
        of_several += is_of_several(name.text);
        if (!lap_add_namesakes(&names->namesakes, name.text, 0, allocator))
            return false;
    }
    lap_settle_namesakes(&names->namesakes);
    for (size_t row = 1; row < count; row++) {
        lap_name_text name =
            lap_name_to_show(&names->namesakes, lap_full_row_name(&rows[row]).text);
        /* Which pipeline comes first says nothing of where the time goes. */
        const char *text = of_several == 1 && is_of_several(name.text) ? LAP_SEVERAL : name.text;
        size_t at = names->texts.count, size = strlen(text) + 1;
        bool is_own = strcmp(text, rows[row].name) == 0;
        names->starts.items[row] = is_own ? SIZE_MAX : at;
        if (is_own)
            continue;
        if (!LAP_RESERVE(allocator, names->texts, at + size))
            return false;
        memcpy(names->texts.items + at, text, size);
        names->texts.count += size;
    }
    names->starts.count = count;
    return true;
}

const char *lap_shown_name(const lap_shown_names *names, const lap_row *rows, size_t row) {
    size_t start = row < names->starts.count ? names->starts.items[row] : SIZE_MAX;
    return start == SIZE_MAX ? rows[row].name : names->texts.items + start;
}

const char *lap_shown_name_for(const lap_shown_names *names, const lap_row *rows,
                               const char *name) {
    for (size_t row = 1; name && row < names->starts.count; row++)
        if (rows[row].name == name)
            return lap_shown_name(names, rows, row);
    return name;
}

void lap_shown_names_free(lap_shown_names *names, const gpulap_allocator *allocator) {
    lap_free(allocator, names->namesakes.items.items);
    lap_free(allocator, names->texts.items);
    lap_free(allocator, names->starts.items);
}
