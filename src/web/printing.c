/* The timing module prints no real number, so the linker sends it to the smaller printf. */
#include <stdarg.h>
#include <stddef.h>

int vsniprintf(char *text, size_t size, const char *format, va_list arguments);
int lap_print_whole(char *text, size_t size, const char *format,
                    va_list arguments) __asm__("__wrap_vsnprintf");

int lap_print_whole(char *text, size_t size, const char *format, va_list arguments) {
    return vsniprintf(text, size, format, arguments);
}
