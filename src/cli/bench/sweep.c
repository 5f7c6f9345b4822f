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

/* Returns how many there are, or complains and returns 0. */
static size_t count_points(const lap_bench_options *options) {
    size_t points = 1;
    for (size_t sweep = 0; sweep < options->sweep_count && points <= LAP_MAX_SIDES; sweep++) {
        piece name = setting_of(options->sweeps[sweep], 0).name;
        bool used = false;
        for (size_t index = 0; index < options->command_count; index++)
            used |= has_place(options->commands[index], name);
        if (!used)
            return lap_complain(0, "no command has {%.*s} for --sweep to fill in", (int)name.length,
                                name.text);
        points *= count_values(options->sweeps[sweep]);
    }
    if (points * options->command_count > LAP_MAX_SIDES)
        return lap_complain(0, "that makes over %d commands", LAP_MAX_SIDES);
    return points;
}

int lap_list_contenders(lap_contenders *list, const lap_bench_options *options) {
    list->count = 0;
    size_t points = count_points(options), sweeps = options->sweep_count;
    for (size_t point = 0; point < points; point++) {
        setting settings[LAP_MAX_SWEEPS];
        for (size_t sweep = sweeps, rest = point; sweep-- > 0;) {
            size_t values = count_values(options->sweeps[sweep]);
            settings[sweep] = setting_of(options->sweeps[sweep], rest % values);
            rest /= values;
        }
        for (size_t index = 0; index < options->command_count; index++) {
            const char *command = options->commands[index];
            const char *label = index < options->name_count ? options->names[index] : command;
            lap_contender *added = &list->items[list->count++];
            *added =
                (lap_contender){fill_in(command, settings, sweeps, FOR_SHELL),
                                fill_in(command, settings, sweeps, UNQUOTED),
                                fill_in(label, settings, sweeps, AS_LABEL),
                                sweeps ? fill_in("", settings, sweeps, AS_LABEL) : NULL,
                                NULL,
                                options->command_count > 1 ? point * options->command_count : 0};
            if (!added->command || !added->unquoted || !added->label || (sweeps && !added->setting))
                return lap_complain(EXIT_FAILURE, "out of memory");
        }
    }
    return points ? 0 : LAP_EXIT_USAGE;
}

void lap_contenders_free(lap_contenders *list) {
    for (; list->count > 0; list->count--) {
        free(list->items[list->count - 1].command);
        free(list->items[list->count - 1].unquoted);
        free(list->items[list->count - 1].label);
        free(list->items[list->count - 1].setting);
    }
}
