#include "base/output.h"

#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>

void lap_output_flush(lap_output *output) {
    if (!output->failure && output->write)
        output->failure = output->write(output->user, output->buffer, output->used);
    else if (!output->failure &&
             fwrite(output->buffer, 1, output->used, output->file) != output->used)
        output->failure = errno ? errno : EIO;
    output->used = 0;
}

void lap_put_across_flushes(lap_output *output, const char *bytes, size_t length) {
    for (; length > 0; bytes += output->used, length -= output->used) {
        lap_output_flush(output);
        output->used = LAP_MIN(length, sizeof output->buffer);
        memcpy(output->buffer, bytes, output->used);
    }
}

void lap_put_format(lap_output *output, const char *format, ...) {
    for (;; lap_output_flush(output)) {
        size_t room = sizeof output->buffer - output->used;
        va_list arguments;
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf(output->buffer + output->used, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            output->used += length;
            return;
        }
        if (output->used == 0)
            break;
    }
    if (!output->failure)
        output->failure = EOVERFLOW;
}

void lap_put_string(lap_output *output, const char *before, const char *utf8) {
    lap_put(output, before);
    lap_put(output, "\"");
    for (; *utf8; utf8++) {
        if (*utf8 == '\n') {
            lap_put(output, "\\n");
        } else if ((unsigned char)*utf8 < 0x20 || *utf8 == '"' || *utf8 == '\\') {
            char escape[8];
            snprintf(escape, sizeof escape, *utf8 < 0x20 ? "\\u%04x" : "\\%c", *utf8);
            lap_put(output, escape);
        } else {
            lap_put_bytes(output, utf8, 1);
        }
    }
    lap_put(output, "\"");
}

static void put_digits(lap_output *output, uint64_t value, size_t at_least) {
    char digits[20];
    size_t count = 0;
    for (; value != 0 || count < at_least; value /= 10)
        digits[sizeof digits - ++count] = (char)('0' + value % 10);
    lap_put_bytes(output, digits + sizeof digits - count, count);
}

void lap_put_unsigned(lap_output *output, const char *before, uint64_t value) {
    lap_put(output, before);
    put_digits(output, value, 1);
}

void lap_put_microseconds(lap_output *output, const char *before, int64_t ns) {
    uint64_t size = ns < 0 ? -(uint64_t)ns : (uint64_t)ns;
    lap_put(output, before);
    lap_put_unsigned(output, ns < 0 ? "-" : "", size / 1000);
    lap_put(output, ".");
    put_digits(output, size % 1000, 3);
}

void lap_put_rounded(lap_output *output, const char *before, double finite, int digits) {
    char text[48];
    snprintf(text, sizeof text, "%.*g", digits, finite);
    /* Whatever follows the leading digits, short of an exponent, is the locale's decimal point. */
    size_t whole = strspn(text, "-0123456789");
    size_t point = strcspn(text + whole, "e0123456789");
    lap_put(output, before);
    lap_put_bytes(output, text, whole);
    lap_put(output, point ? "." : "");
    lap_put(output, text + whole + point);
}
