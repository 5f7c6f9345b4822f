#include "console/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

size_t lap_terminal_columns(FILE *file) {
    if (!isatty(fileno(file)))
        return 0;
    struct winsize size;
    return ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : SIZE_MAX;
}
