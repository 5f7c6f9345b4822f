#include "watch/error_cause.h"

#include "base/memory.h"

#include <string.h>

typedef struct quotation {
    char *text;
    size_t used, size;
} quotation;

static void append(quotation *to, const char *text, size_t length) {
    length = LAP_MIN(length, to->size - 1 - to->used);
    memcpy(to->text + to->used, text, length);
    to->used += length;
}

static bool line_has(const char *line, size_t length, const char *text) {
    const char *found = strstr(line, text);
    return found && found < line + length;
}

/* Such as "Error while parsing WGSL: :2:18 error: unresolved value". Dawn then quotes the source.
 */
static bool points_into_source(const char *line, size_t length) {
    for (const char *at = line; at < line + length; at++)
        if (*at >= '0' && *at <= '9' &&
            (strncmp(at + 1, " error: ", 8) == 0 || strncmp(at + 1, " warning: ", 10) == 0))
            return true;
    return false;
}

/* wgpu begins with a heading and a line for each place that the error was in. The cause follows,
 * and is put first here, on one line. A shader's source is left out, since baselines hold this. */
size_t lap_quote_error_cause(char *cause, size_t size, const char *message) {
    static const char heading[] = "Caused by:", blanks[] = " \t\r\n";
    quotation to = {cause, 0, size};
    const char *after = strstr(message, heading), *place = NULL;
    const char *line = after ? after + strlen(heading) : message;
    for (size_t length; *(line += strspn(line, blanks)); line += length) {
        length = strcspn(line, "\r\n");
        if (after && to.used == 0 && strncmp(line, "In ", 3) == 0) {
            place = place ? place : line;
            continue;
        }
        /* wgpu draws this margin beside the source. */
        if (line_has(line, length, "│"))
            continue;
        append(&to, " ", to.used > 0);
        append(&to, line, length);
        if (points_into_source(line, length))
            break;
    }
    if (place) {
        append(&to, " (in", 4);
        append(&to, place + 2, strcspn(place + 2, "\r\n"));
        append(&to, ")", 1);
    }
    return to.used;
}
