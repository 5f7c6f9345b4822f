#include "console/characters.h"

#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <wchar.h>

lap_character lap_read_character(const char *text, size_t length) {
    /* Whatever the user's locale is. A command that shows no text is spared the loading. */
    static bool loaded;
    if (!loaded)
        setlocale(LC_CTYPE, "C.UTF-8");
    loaded = true;
    wchar_t code;
    size_t bytes = mbrtowc(&code, text, length, &(mbstate_t){0});
    return bytes <= MB_LEN_MAX ? (lap_character){bytes, (uint32_t)code, wcwidth(code)}
                               : (lap_character){0, 0, -1};
}

size_t lap_terminal_columns(FILE *file) {
#ifdef __EMSCRIPTEN__
    (void)file;
    return SIZE_MAX;
#else
    struct winsize size;
    return ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : SIZE_MAX;
#endif
}
