#include "capture/wgsl.h"

#include <ctype.h>
#include <string.h>

static bool starts_with(WGPUStringView text, const char *start) {
    return text.length >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

static bool equals(WGPUStringView text, const char *whole) {
    return text.length == strlen(whole) && starts_with(text, whole);
}

static void skip(WGPUStringView *code, size_t count) {
    code->data += count;
    code->length -= count;
}

static void skip_blanks_and_comments(WGPUStringView *code) {
    for (size_t depth = 0; code->length > 0;) {
        bool opens = starts_with(*code, "/*");
        if (opens || (depth > 0 && starts_with(*code, "*/"))) {
            depth = opens ? depth + 1 : depth - 1;
            skip(code, 2);
        } else if (depth > 0 || isspace((unsigned char)*code->data)) {
            skip(code, 1);
        } else if (starts_with(*code, "//")) {
            const char *end = memchr(code->data, '\n', code->length);
            skip(code, end ? (size_t)(end - code->data) : code->length);
        } else {
            return;
        }
    }
}

static bool is_in_word(unsigned char byte) {
    return isalnum(byte) || byte == '_' || byte >= 0x80;
}

/* A word, or one other character. Empty at the end. */
static WGPUStringView take_token(WGPUStringView *code) {
    skip_blanks_and_comments(code);
    WGPUStringView token = {code->data, 0};
    while (token.length < code->length && is_in_word(token.data[token.length]))
        token.length++;
    token.length += token.length == 0 && code->length > 0;
    skip(code, token.length);
    return token;
}

WGPUStringView lap_only_entry_point(WGPUStringView code, const char *stage) {
    WGPUStringView name = {0};
    size_t count = 0;
    while (code.length > 0) {
        WGPUStringView token = take_token(&code);
        if (equals(token, "@"))
            count += equals(take_token(&code), stage);
        else if (count > 0 && !name.data && equals(token, "fn"))
            name = take_token(&code);
    }
    return count == 1 ? name : (WGPUStringView){0};
}
