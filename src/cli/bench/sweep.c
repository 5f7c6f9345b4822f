#include "cli/bench/sweep.h"

#include "console/complaints.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct piece {
    const char *text;
    size_t length;
} piece;

typedef struct setting {
    piece name, value;
} setting;

static size_t count_values(const char *sweep) {
    size_t count = 1;
    for (const char *comma = strchr(sweep, '='); (comma = strchr(comma + 1, ','));)
        count++;
    return count;
}

static setting setting_of(const char *sweep, size_t number) {
    const char *equals = strchr(sweep, '='), *value = equals + 1;
    while (number-- > 0)
        value = strchr(value, ',') + 1;
    return (setting){{sweep, (size_t)(equals - sweep)}, {value, strcspn(value, ",")}};
}

static bool starts_with_place(const char *text, piece name) {
    return *text == '{' && strncmp(text + 1, name.text, name.length) == 0 &&
           text[name.length + 1] == '}';
}

static bool has_place(const char *text, piece name) {
    while (*text && !starts_with_place(text, name))
        text++;
    return *text;
}

/* A value is never shell syntax, whichever quote is open where it goes. */
static void put_value(FILE *file, piece value, char quote) {
    for (const char *at = value.text; at < value.text + value.length; at++) {
        if (isalnum((unsigned char)*at) || strchr("_-+=.:/@%", *at) || (*at & 0x80))
            fputc(*at, file);
        else if (quote == '\'')
            fprintf(file, *at == '\'' ? "'\\%c'" : "%c", *at);
        else if (quote == '"')
            fprintf(file, strchr("\"\\$`", *at) ? "\\%c" : "%c", *at);
        else
            fprintf(file, *at == '\n' ? "'%c'" : "\\%c", *at);
    }
}

typedef enum filling {
    FOR_SHELL,
    UNQUOTED,
    AS_LABEL /* It also gets each setting that it has no place for. */
} filling;

/* NULL when out of memory. */
static char *fill_in(const char *text, const setting *settings, size_t count, filling way) {
    bool for_shell = way == FOR_SHELL;
    char *filled = NULL, quote = '\0';
    size_t size;
    FILE *file = open_memstream(&filled, &size);
    if (!file)
        return NULL;
    for (const char *at = text; *at; at++) {
        const setting *found = settings;
        while (found < settings + count && !starts_with_place(at, found->name))
            found++;
        if (found < settings + count) {
            if (for_shell)
                put_value(file, found->value, quote);
            else
                fwrite(found->value.text, 1, found->value.length, file);
            at += found->name.length + 1;
            continue;
        }
        fputc(*at, file);
        if (for_shell && *at == '\\' && quote != '\'' && at[1])
            fputc(*++at, file);
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    for (const setting *each = settings; way == AS_LABEL && each < settings + count; each++)
        if (!has_place(text, each->name))
            fprintf(file, "%s%.*s=%.*s", *text || each > settings ? " " : "",
                    (int)each->name.length, each->name.text, (int)each->value.length,
                    each->value.text);
    fclose(file);
    return filled;
}

/* A value for each sweep. */
typedef struct point {
    setting settings[LAP_MAX_SWEEPS];
    size_t count;
} point;

static point point_numbered(const lap_bench_options *options, size_t number) {
    point found = {.count = options->sweep_count};
    for (size_t sweep = found.count; sweep-- > 0;) {
        size_t values = count_values(options->sweeps[sweep]);
        found.settings[sweep] = setting_of(options->sweeps[sweep], number % values);
        number /= values;
    }
    return found;
}

static bool is_in_command(const lap_bench_options *options, piece name) {
    for (size_t index = 0; index < options->command_count; index++)
        if (has_place(options->commands[index], name))
            return true;
    return false;
}

static bool is_in_edit(const lap_shader_folder *folder, piece name) {
    for (size_t index = 0; index < folder->edited.count; index++) {
        const lap_edited_file *file = &folder->edited.items[index];
        if (lap_is_text_file(file->listed.file) && has_place(file->content.bytes, name))
            return true;
    }
    return false;
}

/* Returns how many there are, or complains and returns 0. */
static size_t count_points(const lap_bench_options *options, const lap_shader_folder *folder) {
    size_t points = 1;
    for (size_t sweep = 0; sweep < options->sweep_count && points <= LAP_MAX_SIDES; sweep++) {
        piece name = setting_of(options->sweeps[sweep], 0).name;
        if (!is_in_command(options, name) && !is_in_edit(folder, name))
            return lap_complain(0, "no command %shas {%.*s} for --sweep to fill in",
                                folder->path ? "or edited shader " : "", (int)name.length,
                                name.text);
        points *= count_values(options->sweeps[sweep]);
    }
    return points;
}

/* Returns 0, or complains and returns the exit status. */
static int add_contender(lap_contenders *list, const char *command, const char *label,
                         const point *at, size_t against) {
    if (list->count == LAP_MAX_SIDES)
        return lap_complain(LAP_EXIT_USAGE, "that makes over %d commands", LAP_MAX_SIDES);
    lap_contender *added = &list->items[list->count++];
    *added = (lap_contender){.command = fill_in(command, at->settings, at->count, FOR_SHELL),
                             .unquoted = fill_in(command, at->settings, at->count, UNQUOTED),
                             .label = fill_in(label, at->settings, at->count, AS_LABEL),
                             .setting =
                                 at->count ? fill_in("", at->settings, at->count, AS_LABEL) : NULL,
                             .against = against};
    bool whole =
        added->command && added->unquoted && added->label && (!at->count || added->setting);
    return whole ? 0 : lap_complain(EXIT_FAILURE, "out of memory");
}

static int add_commands(lap_contenders *list, const lap_bench_options *options, const point *at) {
    size_t against = options->command_count > 1 ? list->count : 0;
    int status = 0;
    for (size_t index = 0; status == 0 && index < options->command_count; index++) {
        const char *command = options->commands[index];
        const char *label = index < options->name_count ? options->names[index] : command;
        status = add_contender(list, command, label, at, against);
    }
    return status;
}

/* Finds or adds the original that the edits at this point are judged against. If the command has a
 * placeholder that an edit has too, the original runs with its first value. */
static int place_original(lap_contenders *list, const lap_bench_options *options, const point *at,
                          size_t *place) {
    point own = {0};
    for (size_t sweep = 0; sweep < at->count; sweep++) {
        piece name = at->settings[sweep].name;
        if (is_in_command(options, name))
            own.settings[own.count++] = is_in_edit(&list->shaders, name)
                                            ? setting_of(options->sweeps[sweep], 0)
                                            : at->settings[sweep];
    }
    const char *command = options->commands[0];
    char *filled = fill_in(command, own.settings, own.count, FOR_SHELL);
    for (*place = 0; *place < list->count; ++*place)
        if (filled && !list->items[*place].edits &&
            strcmp(list->items[*place].command, filled) == 0)
            break;
    free(filled);
    if (*place < list->count)
        return 0;
    int status = add_contender(list, command, options->name_count ? options->names[0] : command,
                               &own, *place);
    if (status == 0) {
        free(list->items[*place].setting);
        list->items[*place].setting = NULL;
    }
    return status;
}

static char *fill_in_shader(const void *at, const char *text) {
    return fill_in(text, ((const point *)at)->settings, ((const point *)at)->count, UNQUOTED);
}

static int add_edits(lap_contenders *list, const lap_bench_options *options, const point *at) {
    const char *command = options->commands[0];
    lap_words label =
        options->name_count > 1
            ? lap_say("%s", options->names[1])
            : lap_say("%.600s with %s", options->name_count ? options->names[0] : command,
                      lap_name_edits(&list->shaders).text);
    size_t original;
    int status = place_original(list, options, at, &original);
    if (status == 0)
        status = add_contender(list, command, label.text, at, original);
    if (status != 0)
        return status;
    lap_edit_set *set = lap_make_edit_set(&list->shaders, fill_in_shader, at);
    list->items[list->count - 1].edits = set;
    if (!set)
        return lap_complain(EXIT_FAILURE, "out of memory");
    /* In a sweep that is one value's failure, and the other values go on. */
    return *set->failure.text && !at->count ? lap_complain(EXIT_FAILURE, "%s", set->failure.text)
                                            : 0;
}

int lap_list_contenders(lap_contenders *list, const lap_bench_options *options) {
    const char *shaders = options->recording.shaders;
    if (shaders && !lap_read_shader_folder(&list->shaders, shaders))
        return EXIT_FAILURE;
    size_t points = count_points(options, &list->shaders);
    int status = points ? 0 : LAP_EXIT_USAGE;
    for (size_t number = 0; status == 0 && number < points; number++) {
        point at = point_numbered(options, number);
        status = shaders ? add_edits(list, options, &at) : add_commands(list, options, &at);
    }
    return status;
}

void lap_contenders_free(lap_contenders *list) {
    for (; list->count > 0; list->count--) {
        lap_contender *last = &list->items[list->count - 1];
        free(last->command);
        free(last->unquoted);
        free(last->label);
        free(last->setting);
        lap_edit_set_free(last->edits);
    }
    lap_shader_folder_free(&list->shaders);
}
