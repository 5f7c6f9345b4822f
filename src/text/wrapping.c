#include "text/wrapping.h"

#include "base/memory.h"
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

void lap_put_wrapped(lap_output *output, const char *lead, const char *text, size_t most) {
    size_t indent = strlen(lead), columns = lap_columns_left(output, indent, most);
    for (; *text; lead = "") {
        size_t length = lap_line_length(text, columns);
        lap_put_format(output, "%-*s", (int)indent, lead);
        lap_put_escaped_bytes(output, text, length);
        lap_put(output, "\n");
        text += length + (text[length] == ' ');
    }
}
