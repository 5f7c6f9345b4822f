#include "text/characters.h"

#include <limits.h>
#include <locale.h>
#include <stdbool.h>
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
