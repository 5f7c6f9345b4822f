/* WGSL's tokens, for the files that read a shader's source. A label here has its exact length. */
#ifndef LAP_WATCH_WGSL_TOKENS_H
#define LAP_WATCH_WGSL_TOKENS_H

#include "base/names.h"

#include <ctype.h>
#include <string.h>

static inline bool starts_with(lap_label text, const char *start) {
    return text.length >= strlen(start) && memcmp(text.text, start, strlen(start)) == 0;
}

static inline bool are_equal(lap_label first, lap_label second) {
    return first.length == second.length &&
           (first.length == 0 || memcmp(first.text, second.text, first.length) == 0);
}

static inline bool equals(lap_label text, const char *whole) {
    return are_equal(text, (lap_label){whole, strlen(whole)});
}

static inline lap_label measured(lap_label text) {
    return (lap_label){text.text, lap_label_length(text)};
}

static inline void skip(lap_label *code, size_t count) {
    code->text += count;
    code->length -= count;
}

static inline bool is_at_line_break(lap_label code) {
    return (*code.text >= '\n' && *code.text <= '\r') || starts_with(code, "\xC2\x85") ||
           starts_with(code, "\xE2\x80\xA8") || starts_with(code, "\xE2\x80\xA9");
}

static inline void skip_blanks_and_comments(lap_label *code) {
    for (size_t depth = 0; code->length > 0;) {
        bool opens = starts_with(*code, "/*");
        if (opens || (depth > 0 && starts_with(*code, "*/"))) {
            depth = opens ? depth + 1 : depth - 1;
            skip(code, 2);
        } else if (depth > 0 || isspace((unsigned char)*code->text)) {
            skip(code, 1);
        } else if (starts_with(*code, "//")) {
            while (code->length > 0 && !is_at_line_break(*code))
                skip(code, 1);
        } else {
            return;
        }
    }
}

static inline bool is_in_word(unsigned char byte) {
    return isalnum(byte) || byte == '_' || byte >= 0x80;
}

/* A word, or one other character. Empty at the end. */
static inline lap_label take_token(lap_label *code) {
    skip_blanks_and_comments(code);
    lap_label token = {code->text, 0};
    if (code->length == 0)
        return token;
    while (token.length < code->length && is_in_word(token.text[token.length]))
        token.length++;
    token.length += token.length == 0;
    skip(code, token.length);
    return token;
}

static inline bool take(lap_label *code, const char *token) {
    lap_label rest = *code;
    if (!equals(take_token(&rest), token))
        return false;
    *code = rest;
    return true;
}

#endif
