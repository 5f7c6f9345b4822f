#include "inspector/shown_names.h"

#include "inspector/inspector.h"

bool lap_choose_shown_names(lap_shown_names *names, const lap_row *rows, size_t count,
                            const gpulap_allocator *allocator) {
    names->namesakes.items.count = names->texts.count = 0;
    size_t tagged = 1;
    while (tagged < count && !lap_find_shader_tag(rows[tagged].name).tag.present)
        tagged++;
    if (tagged >= count)
        return true;
    if (!LAP_RESERVE(allocator, names->texts, count))
        return false;
    for (size_t row = 1; row < count; row++)
        if (!lap_add_namesakes(&names->namesakes, rows[row].name, 0, allocator))
            return false;
    lap_settle_namesakes(&names->namesakes);
    for (size_t row = 1; row < count; row++)
        names->texts.items[row] = lap_name_to_show(&names->namesakes, rows[row].name);
    names->texts.count = count;
    return true;
}

const char *lap_shown_name(const lap_shown_names *names, const lap_row *rows, size_t row) {
    return row < names->texts.count ? names->texts.items[row].text : rows[row].name;
}

const char *lap_shown_name_for(const lap_shown_names *names, const lap_row *rows,
                               const char *name) {
    for (size_t row = 1; name && row < names->texts.count; row++)
        if (rows[row].name == name)
            return names->texts.items[row].text;
    return name;
}

void lap_shown_names_free(lap_shown_names *names, const gpulap_allocator *allocator) {
    lap_free(allocator, names->namesakes.items.items);
    lap_free(allocator, names->texts.items);
}
