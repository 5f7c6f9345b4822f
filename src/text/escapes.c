#include "text/escapes.h"

#include "text/characters.h"

#include <stdbool.h>

static bool reorders_text(uint32_t character) {
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static size_t put_character(lap_output *output, const char *text, lap_character character) {
    if (character.columns >= 0 && !reorders_text(character.code)) {
        if (output)
            lap_put_bytes(output, text, character.bytes);
        return (size_t)character.columns;
    }
    char escape[sizeof "\\u{7fffffff}"];
    if (character.bytes > 1)
        snprintf(escape, sizeof escape, "\\u{%x}", (unsigned)character.code);
    else
        snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*text);
    if (output)
        lap_put(output, escape);
    return strlen(escape);
}

size_t lap_put_escaped_bytes(lap_output *output, const char *text, size_t length) {
    size_t columns = 0;
    for (const char *end = text + length; text < end;) {
        lap_character character = lap_read_character(text, (size_t)(end - text));
        columns += put_character(output, text, character);
        text += character.bytes ? character.bytes : 1;
    }
    return columns;
}

size_t lap_bytes_that_fit(const char *text, size_t length, size_t columns) {
    size_t at = 0;
    for (size_t used = 0; at < length;) {
        lap_character character = lap_read_character(text + at, length - at);
        used += put_character(NULL, text + at, character);
        if (used > columns && at > 0)
            break;
        at += character.bytes ? character.bytes : 1;
    }
    return at;
}
