#include "timeline/renames.h"

#include "base/error.h"
#include "base/memory.h"
#include "timeline/name_parts.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_WILDCARDS = 9
};

/* One pattern, being tried on a label. */
typedef struct matching {
    const char *label;
    lap_label matched[MAX_WILDCARDS];
    /* Where in the label each wildcard has been tried in vain, which bounds the search. */
    bool tried[MAX_WILDCARDS][LAP_MAX_NAME_BYTES + 1];
} matching;

static bool is_wildcard(char character) {
    return character == '*' || character == '?' || character == '#';
}

static size_t character_length(const char *text) {
    size_t length = *text != '\0';
    while (length && (text[length] & 0xC0) == 0x80)
        length++;
    return length;
}

static bool match_from(matching *match, const char *pattern, const char *text, size_t wildcard) {
    for (; *pattern && !is_wildcard(*pattern); pattern++, text++)
        if (*(pattern += *pattern == '\\') != *text)
            return false;
    if (!*pattern)
        return !*text;
    if (match->tried[wildcard][text - match->label])
        return false;
    match->tried[wildcard][text - match->label] = true;
    size_t length = *pattern == '*'                   ? 0
                    : *pattern == '?' || *text == '#' ? character_length(text)
                                                      : strspn(text, "0123456789");
    if (length == 0 && *pattern != '*')
        return false;
    for (; !match_from(match, pattern + 1, text + length, wildcard + 1);
         length += character_length(text + length))
        if (*pattern != '*' || !text[length])
            return false;
    match->matched[wildcard] = (lap_label){text, length};
    return true;
}

static bool matches(matching *match, const char *pattern, const char *label) {
    match->label = label;
    for (size_t wildcard = 0, size = strlen(label) + 1; wildcard < MAX_WILDCARDS; wildcard++)
        memset(match->tried[wildcard], 0, size);
    return match_from(match, pattern, label, 0);
}

/* Returns whether the name holds more than the ending. */
static bool fill_in(const matching *match, const char *form, const char *ending,
                    char name[LAP_MAX_NAME_BYTES + 1]) {
    char whole[5 * LAP_MAX_NAME_BYTES];
    size_t used = 0, room = sizeof whole - strlen(ending) - 1;
    for (; *form; form++) {
        lap_label part =
            *form == '$' ? match->matched[*++form - '1'] : (lap_label){form += *form == '\\', 1};
        part.length = LAP_MIN(part.length, room - used);
        memcpy(whole + used, part.text, part.length);
        used += part.length;
    }
    memcpy(whole + used, ending, strlen(ending) + 1);
    lap_fit_name(name, LAP_MAX_NAME_BYTES + 1, whole, used + strlen(ending));
    return used > 0;
}

bool lap_next_rename(const lap_renames *renames, lap_rename *rule) {
    const char *pattern = rule->name ? rule->name + strlen(rule->name) + 1 : renames->text;
    if (pattern >= renames->text + renames->used)
        return false;
    *rule = (lap_rename){pattern, pattern + strlen(pattern) + 1,
                         renames->was_used[(pattern - renames->text) / 2]};
    return true;
}

lap_rename_text lap_spell_rename(lap_rename rule) {
    lap_rename_text spelt;
    snprintf(spelt.text, sizeof spelt.text, "%s=%s", rule.pattern, rule.name);
    return spelt;
}

/* The pattern of the first rule that matches, which has then written the name; or NULL. */
static const char *follow_rules(const lap_renames *renames, const char *label,
                                char name[LAP_MAX_NAME_BYTES + 1]) {
    /* A pattern need not spell what gpulap added. A grid or a size then stays, and a tag goes. */
    lap_name_text stem = lap_stem_of(label);
    lap_name_part shape = lap_find_grid(stem.text);
    shape = shape.begin ? shape : lap_find_size_ending(stem.text);
    lap_name_text bare = shape.begin ? lap_replace_part(stem.text, shape, "") : stem;
    const char *forms[] = {bare.text, shape.begin ? stem.text : NULL,
                           strcmp(stem.text, label) != 0 ? label : NULL};
    matching match;
    for (lap_rename rule = {0}; lap_next_rename(renames, &rule);)
        for (size_t form = 0; form < LAP_COUNT(forms); form++)
            if (forms[form] && matches(&match, rule.pattern, forms[form]))
                return fill_in(&match, rule.name, form == 0 && shape.begin ? shape.begin : "", name)
                           ? rule.pattern
                           : NULL;
    return NULL;
}

static bool rename_label(void *rules, const char *label, char name[LAP_MAX_NAME_BYTES + 1]) {
    lap_renames *renames = rules;
    const char *pattern = follow_rules(renames, label, name);
    if (pattern)
        renames->was_used[(pattern - renames->text) / 2] = true;
    return pattern != NULL;
}

static bool rename_label_early(void *rules, const char *label, char name[LAP_MAX_NAME_BYTES + 1]) {
    char again[LAP_MAX_NAME_BYTES + 1];
    return follow_rules(rules, label, name) &&
           (!follow_rules(rules, name, again) || strcmp(name, again) == 0);
}

void lap_apply_renames(lap_names *names, lap_renames *renames) {
    names->rename = renames && renames->used ? rename_label : NULL;
    names->rules = renames;
}

void lap_apply_renames_early(lap_names *names, const lap_renames *renames) {
    names->rename = renames && renames->used ? rename_label_early : NULL;
    names->rules = (void *)renames;
}

/* The last that is not escaped, since labels hold more of them than names need to. Or NULL. */
static const char *find_equals_sign(const char *rule) {
    const char *found = NULL;
    for (; *rule; rule += *rule == '\\' && rule[1] ? 2 : 1)
        found = *rule == '=' ? rule : found;
    return found;
}

static const char *find_fault(const char *rule, const char *equals) {
    if (!equals)
        return "it must be PATTERN=NAME, such as 'mesh *=meshes'";
    if (equals == rule || !equals[1])
        return equals == rule ? "its pattern is empty" : "its name is empty";
    int wildcards = 0;
    for (const char *at = rule; at < equals; at += *at == '\\' ? 2 : 1)
        wildcards += is_wildcard(*at);
    if (wildcards > MAX_WILDCARDS)
        return "its pattern has over 9 of *, ? and #";
    for (const char *at = equals + 1; *at; at += *at == '\\' ? 2 : 1) {
        if (*at == '\\' && !at[1])
            return "it ends with a backslash; write two for one";
        if (*at == '$' && (at[1] < '1' || at[1] > '0' + wildcards))
            return "each $ in its name needs the number of a *, ? or # in its pattern, as in $1; "
                   "write \\$ for the sign itself";
    }
    return NULL;
}

bool lap_add_rename(lap_renames *renames, const char *rule, gpulap_error *error) {
    const char *equals = find_equals_sign(rule), *fault = find_fault(rule, equals);
    size_t size = strlen(rule) + 1;
    if (!fault && size > sizeof renames->text - renames->used)
        fault = "the rules come to over 4,096 bytes";
    if (fault) {
        char shown[100];
        lap_fit_name(shown, sizeof shown, rule, size - 1);
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "cannot rename by '%s': %s", shown, fault);
    }
    char *kept = memcpy(renames->text + renames->used, rule, size);
    kept[equals - rule] = '\0';
    renames->used += (uint32_t)size;
    return true;
}
