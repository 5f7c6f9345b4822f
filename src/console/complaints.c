#include "console/complaints.h"

#include "console/terminal.h"

#include <getopt.h>
#include <limits.h>
#include <stdarg.h>

int lap_complain(int status, const char *format, ...) {
    char message[PATH_MAX + 1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("gpulap: ", stderr);
    lap_print_text(stderr, message);
    fputc('\n', stderr);
    return status;
}

int lap_refuse_option(int option, char **argv) {
    const char *word = argv[optind - 1];
    char letter[] = {'-', (char)optopt, '\0'};
    /* For a letter, musl has stepped past the last word. */
    if (option == ':')
        return lap_complain(LAP_EXIT_USAGE, "%s needs a value", word ? word : letter);
    return lap_complain(LAP_EXIT_USAGE, "unknown option '%s'; try gpulap %s --help",
                        optopt != 0 && optopt <= UCHAR_MAX ? letter : word, argv[0]);
}
