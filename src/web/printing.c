/* The C library's printf would be a tenth of the timing module, which prints only names and whole
 * numbers. So the linker sends it here. This knows %s with a precision, %d and %u. The text ends at
 * any other conversion, with a question mark. */
#include "base/memory.h"

#include <stdarg.h>

typedef struct printing {
    char *text;
    size_t size, length;
} printing;

static void put(printing *to, const char *text, size_t most) {
    for (; most > 0 && *text; most--, text++, to->length++)
        if (to->length + 1 < to->size)
            to->text[to->length] = *text;
}

static void put_number(printing *to, unsigned number) {
    if (number >= 10)
        put_number(to, number / 10);
    put(to, &"0123456789"[number % 10], 1);
}

/* Returns where the format goes on, or NULL. */
static const char *convert(printing *to, const char *format, va_list *arguments) {
    size_t most = SIZE_MAX;
    if (*format == '.')
        for (most = 0, format++; *format >= '0' && *format <= '9'; format++)
            most = 10 * most + (size_t)(*format - '0');
    if (*format == 's') {
        put(to, va_arg(*arguments, const char *), most);
    } else if (*format == 'u' || *format == 'd') {
        unsigned number = va_arg(*arguments, unsigned);
        bool negative = *format == 'd' && (int)number < 0;
        put(to, "-", negative);
        put_number(to, negative ? 0 - number : number);
    } else {
        put(to, "?", 1);
        return NULL;
    }
    return format + 1;
}

int lap_print_plainly(char *text, size_t size, const char *format,
                      va_list arguments) __asm__("__wrap_vsnprintf");

int lap_print_plainly(char *text, size_t size, const char *format, va_list arguments) {
    printing to = {text, size, 0};
    va_list rest;
    va_copy(rest, arguments);
    while (format && *format) {
        if (*format == '%')
            format = convert(&to, format + 1, &rest);
        else
            put(&to, format++, 1);
    }
    va_end(rest);
    if (size > 0)
        text[LAP_MIN(to.length, size - 1)] = '\0';
    return (int)to.length;
}
