#include "timeline/name_parts.h"

#include <stdio.h>
#include <string.h>

static lap_name_text fitted(const char *text) {
    lap_name_text name;
    lap_fit_name(name.text, sizeof name.text, text, strlen(text));
    return name;
}

static const char more[] = " and more";

bool lap_is_older_name(const char *name) {
    size_t length = strlen(name);
    /* The layer's row of "a + b + c and more" names three that ran side by side, and stays. */
    return length > strlen(more) && strcmp(name + length - strlen(more), more) == 0 &&
           !strstr(name, " + ");
}

lap_name_text lap_current_name(const char *name) {
    if (!lap_is_older_name(name))
        return fitted(name);
    char whole[2 * LAP_MAX_NAME_BYTES];
    snprintf(whole, sizeof whole, LAP_SEVERAL_FROM "%.*s", (int)(strlen(name) - strlen(more)),
             name);
    return fitted(whole);
}

/* Where so many numbers with an x between them end, or NULL. */
static const char *skip_numbers(const char *text, int count) {
    for (;; text++) {
        size_t digits = *text == LAP_COUNTER_MARK ? 1 : strspn(text, "0123456789");
        text += digits;
        if (digits == 0 || (--count > 0 && *text != 'x'))
            return NULL;
        if (count == 0)
            return text;
    }
}

lap_name_part lap_find_target_size(const char *name) {
    const size_t word = strlen("color ");
    for (const char *at = name; *at; at++) {
        if ((at > name && at[-1] != '(') ||
            (strncmp(at, "color ", word) != 0 && strncmp(at, "depth ", word) != 0))
            continue;
        const char *end = skip_numbers(at + word, 2);
        if (end && (!*end || *end == ' ' || *end == ')'))
            return (lap_name_part){at + word, end};
    }
    return (lap_name_part){0};
}

lap_name_part lap_find_size_ending(const char *name) {
    const char *open = strrchr(name, '(');
    if (!open || open == name || open[-1] != ' ')
        return (lap_name_part){0};
    const char *end = skip_numbers(open + 1, 2);
    bool found = end ? strcmp(end, ")") == 0 : strcmp(open + 1, LAP_OTHER_SIZES ")") == 0;
    return found ? (lap_name_part){open - 1, open + strlen(open)} : (lap_name_part){0};
}

lap_name_part lap_find_grid(const char *name) {
    const char *space = strrchr(name, ' '), *end = space ? skip_numbers(space + 1, 3) : NULL;
    bool found = end ? !*end : space && strcmp(space, " indirect") == 0;
    return found ? (lap_name_part){space, space + strlen(space)} : (lap_name_part){0};
}

lap_name_text lap_replace_part(const char *name, lap_name_part part, const char *text) {
    if (!part.begin)
        return fitted(name);
    char whole[2 * LAP_MAX_NAME_BYTES];
    snprintf(whole, sizeof whole, "%.*s%s%s", (int)(part.begin - name), name, text, part.end);
    return fitted(whole);
}

static lap_name_text older_name(const char *name) {
    const char *several = strstr(name, LAP_SEVERAL_FROM), *end = name + strlen(name);
    if (!several)
        return fitted(name);
    /* It is in brackets after a group's name. */
    end -= several > name && end[-1] == ')';
    char whole[2 * LAP_MAX_NAME_BYTES];
    const char *first = several + strlen(LAP_SEVERAL_FROM);
    snprintf(whole, sizeof whole, "%.*s%.*s%s%s", (int)(several - name), name, (int)(end - first),
             first, more, end);
    return fitted(whole);
}

static lap_name_part find_number(const char *name) {
    for (const char *at = name; (at = strstr(at, " #")); at++) {
        const char *end = at + 2 + strspn(at + 2, "0123456789+");
        if (end > at + 2 && (!*end || *end == ' ' || *end == ')'))
            return (lap_name_part){at, end};
    }
    return (lap_name_part){0};
}

lap_split_name lap_split_row_name(const char *name, gpulap_kind kind) {
    lap_name_part target =
        kind == GPULAP_KIND_RENDER ? lap_find_target_size(name) : (lap_name_part){0};
    lap_name_part part = target.begin                     ? target
                         : kind == GPULAP_KIND_RENDER     ? lap_find_size_ending(name)
                         : kind == GPULAP_KIND_DISPATCHES ? lap_find_grid(name)
                                                          : target;
    lap_split_name split = {0};
    if (part.begin) {
        const char *shape = part.begin + strspn(part.begin, " (");
        memcpy(split.shape.text, shape, (size_t)(part.end - shape) - (part.end[-1] == ')'));
    }
    split.shapeless =
        older_name(lap_replace_part(name, part, target.begin ? LAP_ANY_SIZE : "").text);
    split.label = lap_stem_of(split.shapeless.text);
    split.unnumbered = lap_replace_part(split.label.text, find_number(split.label.text), "");
    return split;
}
