#include "cli/text.h"

#include "cli/characters.h"
#include "cli/commands.h"

#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

enum {
    NOTE_COLUMNS = 96
};

static bool reorders_text(uint32_t character) {
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

size_t lap_print_text(FILE *file, const char *text) {
    size_t columns = 0;
    for (const char *end = text + strlen(text); text < end;) {
        lap_character character = lap_read_character(text, (size_t)(end - text));
        int width = reorders_text(character.code) ? -1 : character.columns;
        char shown[sizeof "\\u{7fffffff}"];
        if (width >= 0)
            snprintf(shown, sizeof shown, "%.*s", (int)character.bytes, text);
        else if (character.bytes > 1)
            width = snprintf(shown, sizeof shown, "\\u{%x}", (unsigned)character.code);
        else
            width = snprintf(shown, sizeof shown, "\\x%02x", (unsigned char)*text);
        if (file)
            fputs(shown, file);
        columns += (size_t)width;
        text += character.bytes ? character.bytes : 1;
    }
    return columns;
}

size_t lap_line_length(const char *text, size_t columns) {
    size_t length = strlen(text);
    if (length > columns)
        for (length = columns; length > 1 && text[length] != ' ';)
            length--;
    return length + strcspn(text + length, " ");
}

void lap_print_note(FILE *file, const char *text) {
    for (const char *lead = "* "; *text; lead = "  ") {
        size_t length = lap_line_length(text, NOTE_COLUMNS);
        char line[1280];
        snprintf(line, sizeof line, "%s%.*s", lead, (int)length, text);
        lap_print_text(file, line);
        fputc('\n', file);
        text += length + (text[length] == ' ');
    }
}

int lap_complain(int status, const char *format, ...) {
    char message[PATH_MAX + 1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("gpulap: ", stderr);
    lap_print_text(stderr, message);
    fputc('\n', stderr);
    return status;
}

int lap_refuse_option(int option, char **argv) {
    const char *word = argv[optind - 1];
    if (option == ':')
        return lap_complain(LAP_EXIT_USAGE, "%s needs a value", word);
    char letter[] = {'-', (char)optopt, '\0'};
    return lap_complain(LAP_EXIT_USAGE, "unknown option '%s'; try gpulap %s --help",
                        optopt != 0 && optopt <= UCHAR_MAX ? letter : word, argv[0]);
}
