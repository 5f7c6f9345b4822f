#include "console/terminal.h"

#include "base/memory.h"
#include "console/characters.h"

#include <string.h>

enum {
    NOTE_COLUMNS = 96,
    MIN_COLUMNS = 16,
    MAX_NAME_COLUMNS = 44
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

size_t lap_columns_left(FILE *file, size_t taken, size_t most) {
    size_t columns = lap_terminal_columns(file);
    return LAP_MIN(most, columns > taken + MIN_COLUMNS ? columns - taken : MIN_COLUMNS);
}

size_t lap_name_columns(FILE *file, size_t taken) {
    return lap_columns_left(file, taken, MAX_NAME_COLUMNS);
}

/* The two leads are equally long. */
static void print_wrapped(FILE *file, const char *lead, const char *later_lead, const char *text) {
    size_t columns = lap_columns_left(file, strlen(lead), NOTE_COLUMNS);
    for (; *text; lead = later_lead) {
        size_t length = lap_line_length(text, columns);
        char line[1280];
        snprintf(line, sizeof line, "%s%.*s", lead, (int)length, text);
        lap_print_text(file, line);
        fputc('\n', file);
        text += length + (text[length] == ' ');
    }
}

void lap_end_row(FILE *file, size_t width, size_t owed, const char *remark) {
    static const char indent[] = "        ";
    size_t end = width + 2 + lap_print_text(NULL, remark);
    size_t columns = *remark ? lap_terminal_columns(file) : 0;
    if (end - owed <= columns) {
        fprintf(file, "%*s%s\n", end <= columns ? (int)owed + 2 : 2, "", remark);
    } else {
        fputc('\n', file);
        print_wrapped(file, indent, indent, remark);
    }
}

void lap_print_note(FILE *file, const char *text) {
    print_wrapped(file, "* ", "  ", text);
}
