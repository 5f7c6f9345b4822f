#include "text/wrapping.h"

#include "base/memory.h"
#include "base/names.h"
#include "text/escapes.h"

enum {
    FEWEST_COLUMNS = 16
};

size_t lap_line_length(const char *text, size_t columns) {
    size_t length = strlen(text);
    if (length > columns)
        for (length = columns; length > 1 && text[length] != ' ';)
            length--;
    return length + strcspn(text + length, " ");
}

size_t lap_columns_left(const lap_output *output, size_t taken, size_t most) {
    size_t columns = output->terminal_columns;
    if (columns == 0)
        return most;
    return LAP_MIN(most, columns > taken + FEWEST_COLUMNS ? columns - taken : FEWEST_COLUMNS);
}

static void put_lines(lap_output *output, const char *lead, size_t indent, const char *text,
                      size_t most) {
    size_t columns = lap_columns_left(output, indent, most);
    size_t room = lap_columns_left(output, indent, SIZE_MAX);
    for (; *text; lead = "") {
        size_t length = lap_bytes_that_fit(text, lap_line_length(text, columns), room);
        lap_put_format(output, "%-*s", (int)indent, lead);
        lap_put_escaped_bytes(output, text, length);
        lap_put(output, "\n");
        text += length + (text[length] == ' ');
    }
}

void lap_put_wrapped(lap_output *output, const char *lead, const char *text, size_t most) {
    put_lines(output, lead, strlen(lead), text, most);
}

void lap_put_indented(lap_output *output, size_t indent, const char *text) {
    put_lines(output, "", indent, text, SIZE_MAX);
}

void lap_put_sentence(lap_output *output, const char *format, ...) {
    char text[8 * LAP_MAX_NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    lap_format_cut(text, sizeof text, format, arguments);
    va_end(arguments);
    lap_put_indented(output, 0, text);
}
