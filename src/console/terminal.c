#include "console/terminal.h"

#include "text/escapes.h"

size_t lap_print_text(FILE *file, const char *text) {
    lap_output output = {.file = file};
    size_t columns = lap_put_escaped(&output, text);
    lap_output_flush(&output);
    return columns;
}
