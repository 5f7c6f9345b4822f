#include "cli/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void lap_json_string(yajl_gen json, const char *text) {
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

void lap_json_text(yajl_gen json, const char *key, const char *text) {
    lap_json_string(json, key);
    if (text)
        lap_json_string(json, text);
    else
        yajl_gen_null(json);
}

void lap_json_whole(yajl_gen json, const char *key, int64_t value) {
    lap_json_string(json, key);
    if (value >= 0)
        yajl_gen_integer(json, value);
    else
        yajl_gen_null(json);
}

void lap_json_real(yajl_gen json, const char *key, double value) {
    lap_json_string(json, key);
    /* YAJL's own form shows 0.1 with 20 digits. Rounding to 15 is safe short of the very top. */
    char digits[32];
    int length = snprintf(digits, sizeof digits, "%.*g", fabs(value) < 1e15 ? 15 : 17, value);
    if (isfinite(value))
        yajl_gen_number(json, digits, (size_t)length);
    else
        yajl_gen_null(json);
}

void lap_json_flag(yajl_gen json, const char *key, bool flag) {
    lap_json_string(json, key);
    yajl_gen_bool(json, flag);
}

void lap_json_open_object(yajl_gen json, const char *key) {
    lap_json_string(json, key);
    yajl_gen_map_open(json);
}

void lap_json_open_list(yajl_gen json, const char *key) {
    lap_json_string(json, key);
    yajl_gen_array_open(json);
}

static void write_text(void *file, const char *text, size_t length) {
    fwrite(text, 1, length, file);
}

yajl_gen lap_json_begin(FILE *file) {
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_print_callback, write_text, file);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_map_open(json);
    lap_json_whole(json, "v", 1);
    return json;
}

void lap_json_end(yajl_gen json) {
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}
