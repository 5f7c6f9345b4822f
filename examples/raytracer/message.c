#include "message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

static bool reorders_text(wchar_t character) {
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

static void print_line(FILE *stream, const char *format, va_list arguments) {
    char line[2 * PATH_MAX + 256];
    vsnprintf(line, sizeof line, format, arguments);
    const char *end = line + strlen(line);
    for (const char *next = line; next < end;) {
        wchar_t character;
        size_t length = mbrtowc(&character, next, end - next, &(mbstate_t){0});
        bool decoded = length <= (size_t)(end - next);
        if (decoded && iswprint(character) && !reorders_text(character))
            fwrite(next, 1, length, stream);
        else
            fputc('?', stream);
        next += decoded ? length : 1;
    }
    fputc('\n', stream);
    fflush(stream);
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, format, arguments);
    va_end(arguments);
}

void complain(const char *format, ...) {
    fputs("gpulap demo: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, format, arguments);
    va_end(arguments);
}
