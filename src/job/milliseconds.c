#include "job/pgpu.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SPACE[] = " \t\n\v\f\r", DIGITS[] = "0123456789";

int64_t lap_parse_milliseconds(const char *text) {
    if (!text)
        return GPULAP_NO_TIME;
    text += strspn(text, SPACE);
    text += *text == '+';
    size_t whole = strspn(text, DIGITS);
    const char *fraction = text + whole + (text[whole] == '.');
    size_t places = strspn(fraction, DIGITS);
    const char *rest = fraction + places;
    long exponent = 0;
    if (*rest == 'e' || *rest == 'E') {
        char *end;
        exponent = strtol(rest + 1, &end, 10);
        rest = end > rest + 1 ? end : rest;
    }
    if (whole + places == 0 || whole + places > 64 || rest[strspn(rest, SPACE)] || exponent > 300 ||
        exponent < -300)
        return GPULAP_NO_TIME;
    /* Without its point, which strtod reads by the locale. */
    char plain[96];
    snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)whole, text, (int)places, fraction,
             exponent + 6 - (long)places);
    double ns = strtod(plain, NULL);
    return (int64_t)(LAP_MIN(ns, 4e18) + 0.5);
}
