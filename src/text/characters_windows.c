#include "text/characters.h"

#include <windows.h>

/* Windows has no wcwidth. This is right for most scripts, and for emoji. */
static int columns_of(wchar_t unit) {
    WORD kind = 0;
    GetStringTypeW(CT_CTYPE3, &unit, 1, &kind);
    if (unit < 0x20 || (unit >= 0x7F && unit < 0xA0) || unit == 0x2028 || unit == 0x2029)
        return -1;
    if (unit >= 0x300 && (kind & C3_NONSPACING) && !(kind & C3_ALPHA))
        return 0;
    return kind & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA) ? 2 : 1;
}

lap_character lap_read_character(const char *text, size_t length) {
    for (size_t bytes = 1; bytes <= 4 && bytes <= length; bytes++) {
        wchar_t units[2];
        int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, (int)bytes, units, 2);
        if (count == 1)
            return (lap_character){bytes, units[0], columns_of(units[0])};
        if (count == 2)
            return (lap_character){bytes, 0x10000 + ((units[0] & 0x3FF) << 10 | (units[1] & 0x3FF)),
                                   2};
    }
    return (lap_character){0, 0, -1};
}
