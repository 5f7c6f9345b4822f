#include "base/json.h"

#include <math.h>

static void break_line(lap_json *json) {
    if (!json->indented)
        return;
    lap_put(&json->output, "\n");
    for (unsigned level = 0; level < json->depth; level++)
        lap_put(&json->output, "  ");
}

static lap_output *begin_value(lap_json *json, const char *key) {
    if (json->follows)
        lap_put(&json->output, ",");
    if (json->depth)
        break_line(json);
    if (key) {
        lap_put_string(&json->output, "", key);
        lap_put(&json->output, json->indented ? ": " : ":");
    }
    json->follows = true;
    return &json->output;
}

static void open_bracket(lap_json *json, const char *key, const char *bracket) {
    lap_put(begin_value(json, key), bracket);
    json->depth++;
    json->follows = false;
}

static void close_bracket(lap_json *json, const char *bracket) {
    json->depth--;
    if (json->follows)
        break_line(json);
    lap_put(&json->output, bracket);
    json->follows = true;
}

void lap_json_open_document(lap_json *json) {
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "v", 1);
}

void lap_json_end(lap_json *json) {
    lap_json_close_object(json);
    break_line(json);
    lap_output_flush(&json->output);
}

void lap_json_open_object(lap_json *json, const char *key) {
    open_bracket(json, key, "{");
}

void lap_json_close_object(lap_json *json) {
    close_bracket(json, "}");
}

void lap_json_open_list(lap_json *json, const char *key) {
    open_bracket(json, key, "[");
}

void lap_json_close_list(lap_json *json) {
    close_bracket(json, "]");
}

void lap_json_text(lap_json *json, const char *key, const char *text) {
    if (text)
        lap_put_string(begin_value(json, key), "", text);
    else
        lap_put(begin_value(json, key), "null");
}

void lap_json_signed(lap_json *json, const char *key, int64_t value) {
    lap_put_unsigned(begin_value(json, key), value < 0 ? "-" : "",
                     value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void lap_json_whole(lap_json *json, const char *key, int64_t value) {
    if (value >= 0)
        lap_json_signed(json, key, value);
    else
        lap_json_text(json, key, NULL);
}

void lap_json_real(lap_json *json, const char *key, double value) {
    /* 17 digits would show 0.1 untidily. Rounding to 15 is safe short of the very top. */
    if (isfinite(value))
        lap_put_rounded(begin_value(json, key), "", value, fabs(value) < 1e15 ? 15 : 17);
    else
        lap_json_text(json, key, NULL);
}

void lap_json_flag(lap_json *json, const char *key, bool flag) {
    lap_put(begin_value(json, key), flag ? "true" : "false");
}
