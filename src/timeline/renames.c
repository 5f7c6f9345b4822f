#include "timeline/renames.h"

#include "base/error.h"
#include "timeline/shader_tag.h"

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
    *match = (matching){.label = label};
    return match_from(match, pattern, label, 0);
}

static void fill_in(const matching *match, const char *form, char name[LAP_MAX_NAME_BYTES + 1]) {
    char whole[4 * LAP_MAX_NAME_BYTES];
    size_t used = 0;
    for (; *form; form++) {
        lap_label part =
            *form == '$' ? match->matched[*++form - '1'] : (lap_label){form += *form == '\\', 1};
        part.length = LAP_MIN(part.length, sizeof whole - used);
        memcpy(whole + used, part.text, part.length);
        used += part.length;
    }
    lap_fit_name(name, LAP_MAX_NAME_BYTES + 1, whole, used);
}

static bool rename_label(const void *rules, const char *label, char name[LAP_MAX_NAME_BYTES + 1]) {
    const lap_renames *renames = rules;
    lap_name_text stem = lap_stem_of(label);
    bool tagged = strcmp(stem.text, label) != 0;
    matching match;
    for (const char *pattern = renames->text, *form; pattern < renames->text + renames->used;
         pattern = form + strlen(form) + 1) {
        form = pattern + strlen(pattern) + 1;
        if (matches(&match, pattern, stem.text) || (tagged && matches(&match, pattern, label))) {
            fill_in(&match, form, name);
            return *name != '\0';
        }
    }
    return false;
}

static bool rename_label_early(const void *rules, const char *label,
                               char name[LAP_MAX_NAME_BYTES + 1]) {
    char again[LAP_MAX_NAME_BYTES + 1];
    return rename_label(rules, label, name) &&
           (!rename_label(rules, name, again) || strcmp(name, again) == 0);
}

void lap_apply_renames(lap_names *names, const lap_renames *renames) {
    names->rename = renames && renames->used ? rename_label : NULL;
    names->rules = renames;
}

void lap_apply_renames_early(lap_names *names, const lap_renames *renames) {
    names->rename = renames && renames->used ? rename_label_early : NULL;
    names->rules = renames;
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
