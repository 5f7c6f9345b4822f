#include "watch/wgsl.h"

#include <ctype.h>
#include <string.h>

static bool starts_with(lap_label text, const char *start) {
    return text.length >= strlen(start) && memcmp(text.text, start, strlen(start)) == 0;
}

static bool equals(lap_label text, const char *whole) {
    return text.length == strlen(whole) && starts_with(text, whole);
}

static void skip(lap_label *code, size_t count) {
    code->text += count;
    code->length -= count;
}

static void skip_blanks_and_comments(lap_label *code) {
    for (size_t depth = 0; code->length > 0;) {
        bool opens = starts_with(*code, "/*");
        if (opens || (depth > 0 && starts_with(*code, "*/"))) {
            depth = opens ? depth + 1 : depth - 1;
            skip(code, 2);
        } else if (depth > 0 || isspace((unsigned char)*code->text)) {
            skip(code, 1);
        } else if (starts_with(*code, "//")) {
            const char *end = memchr(code->text, '\n', code->length);
            skip(code, end ? (size_t)(end - code->text) : code->length);
        } else {
            return;
        }
    }
}

static bool is_in_word(unsigned char byte) {
    return isalnum(byte) || byte == '_' || byte >= 0x80;
}

/* A word, or one other character. Empty at the end. */
static lap_label take_token(lap_label *code) {
    skip_blanks_and_comments(code);
    lap_label token = {code->text, 0};
    while (token.length < code->length && is_in_word(token.text[token.length]))
        token.length++;
    token.length += token.length == 0 && code->length > 0;
    skip(code, token.length);
    return token;
}

lap_guess lap_guess_from_wgsl(lap_label code, const char *stage) {
    code.length = code.text ? strnlen(code.text, code.length) : 0;
    lap_label name = {0};
    size_t count = 0;
    while (code.length > 0) {
        lap_label token = take_token(&code);
        if (equals(token, "@"))
            count += equals(take_token(&code), stage);
        else if (count > 0 && !name.text && equals(token, "fn"))
            name = take_token(&code);
    }
    return lap_guess_for_entry_point(count == 1 ? name : (lap_label){0});
}
