#include "timeline/shader_tag.h"

#include "base/memory.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    CODE_DIGITS = 7,
    CONSTANTS_DIGITS = 4
};

static const char opening[] = " @", hex_digits[] = "0123456789abcdef";

lap_shader_tag lap_make_shader_tag(uint64_t code, uint64_t constants) {
    return (lap_shader_tag){.present = true,
                            .specialized = constants != 0,
                            .code = (uint32_t)(code >> (64 - 4 * CODE_DIGITS)),
                            .constants = (uint32_t)(constants >> (64 - 4 * CONSTANTS_DIGITS))};
}

lap_name_text lap_join_shader_tag(const char *stem, lap_shader_tag tag) {
    char ending[24] = "";
    if (tag.present)
        snprintf(ending, sizeof ending, "%s%0*" PRIx32, opening, CODE_DIGITS, tag.code);
    size_t length = strlen(ending);
    if (tag.specialized)
        snprintf(ending + length, sizeof ending - length, ".%0*" PRIx32, CONSTANTS_DIGITS,
                 tag.constants);
    length = strlen(ending);
    lap_name_text name;
    size_t used = lap_fit_name(name.text, sizeof name.text - length, stem, strlen(stem));
    memcpy(name.text + used, ending, length + 1);
    return name;
}

lap_found_tag lap_find_shader_tag(const char *text) {
    for (const char *at = text; (at = strstr(at, opening)); at++) {
        const char *code = at + strlen(opening);
        if (strspn(code, hex_digits) != CODE_DIGITS)
            continue;
        const char *dot = code + CODE_DIGITS;
        bool specialized = *dot == '.' && strspn(dot + 1, hex_digits) == CONSTANTS_DIGITS;
        const char *end = specialized ? dot + 1 + CONSTANTS_DIGITS : dot;
        if (*end == '\0' || *end == ' ' || *end == ')')
            return (lap_found_tag){{true, specialized, (uint32_t)strtoul(code, NULL, 16),
                                    specialized ? (uint32_t)strtoul(dot + 1, NULL, 16) : 0},
                                   at,
                                   end};
    }
    return (lap_found_tag){0};
}

lap_shader_tag lap_shader_tag_of(const char *name) {
    const uint32_t mixer = (uint32_t)LAP_GOLDEN_STEP;
    lap_shader_tag all = {0};
    for (lap_found_tag each; (each = lap_find_shader_tag(name)).tag.present; name = each.end)
        all = (lap_shader_tag){true, all.specialized || each.tag.specialized,
                               all.code * mixer + each.tag.code,
                               all.constants * mixer + each.tag.constants};
    return all;
}

lap_name_text lap_keep_shader_tags(const char *name, lap_tag_filter *keeps, const void *user) {
    lap_name_text kept;
    size_t used = 0;
    while (name) {
        lap_found_tag next = lap_find_shader_tag(name);
        const char *end = !next.tag.present                        ? name + strlen(name)
                          : keeps && keeps(user, name, next.begin) ? next.end
                                                                   : next.begin;
        size_t length = LAP_MIN((size_t)(end - name), sizeof kept.text - 1 - used);
        memcpy(kept.text + used, name, length);
        used += length;
        name = next.end;
    }
    kept.text[used] = '\0';
    return kept;
}
