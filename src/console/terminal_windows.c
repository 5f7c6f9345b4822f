#include "console/terminal.h"

#include <io.h>
#include <windows.h>

size_t lap_terminal_columns(FILE *file) {
    if (!_isatty(_fileno(file)))
        return 0;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file));
    return GetConsoleScreenBufferInfo(handle, &screen) ? (size_t)screen.dwSize.X : SIZE_MAX;
}
