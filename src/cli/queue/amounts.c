#include "cli/queue/amounts.h"

#include "base/memory.h"
#include "cli/queue/common.h"
#include "queue/classes.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define DAY_NS (LAP_MINUTE * 60 * 24)

static const char SPACE[] = " \t\n\v\f\r", DIGITS[] = "0123456789";

/* 0 if there is no such unit. */
static int64_t unit_named(const char *word, size_t length) {
    static const struct {
        const char *names;
        int64_t ns;
    } units[] = {{"ns nsec nanos", 1},
                 {"us usec µs", 1000},
                 {"ms msec millis", GPULAP_MILLISECOND},
                 {"s sec secs second seconds", GPULAP_SECOND},
                 {"m min mins minute minutes", LAP_MINUTE},
                 {"h hr hrs hour hours", 60 * LAP_MINUTE},
                 {"d day days", DAY_NS},
                 {"w wk wks week weeks", 7 * DAY_NS},
                 {"M month months", DAY_NS / 100 * 3044},
                 {"y yr yrs year years", DAY_NS / 100 * 36525}};
    for (size_t unit = 0; unit < LAP_COUNT(units); unit++)
        for (const char *name = units[unit].names; *name; name += strspn(name, " ")) {
            size_t name_length = strcspn(name, " ");
            if (name_length == length && strncmp(name, word, length) == 0)
                return units[unit].ns;
            name += name_length;
        }
    return 0;
}

bool lap_read_budget(const char *text, int64_t *ns) {
    /* Twice a budget is added to the clock. */
    const int64_t most_ns = INT64_MAX / 4;
    for (*ns = 0; *(text += strspn(text, SPACE));) {
        uint64_t whole;
        if (!lap_read_whole(text, INT64_MAX, &whole, &text))
            return false;
        const char *fraction = text + (*text == '.' && isdigit((unsigned char)text[1]));
        size_t places = strspn(fraction, DIGITS), length = 0;
        text = fraction + places + strspn(fraction + places, SPACE);
        while (text[length] && !strchr(SPACE, text[length]) && !strchr(DIGITS, text[length]))
            length++;
        int64_t unit_ns = unit_named(text, length), part_ns = 0;
        if (!unit_ns || (int64_t)whole >= (most_ns - *ns) / unit_ns)
            return false;
        while (places)
            part_ns = (part_ns + (fraction[--places] - '0') * unit_ns) / 10;
        *ns += (int64_t)whole * unit_ns + part_ns;
        text += length;
    }
    return *ns > 0;
}

bool lap_read_memory_size(const char *text, uint64_t *bytes) {
    static const char units[] = "KMGT";
    if (!lap_read_whole(text + strspn(text, SPACE), INT64_MAX, bytes, &text))
        return false;
    size_t length = strcspn(text, SPACE);
    const char *unit = strchr(units, length ? toupper((unsigned char)*text) : 'G');
    bool has_known_tail = length <= 1 || (length == 2 && strncasecmp(text + 1, "B", 1) == 0) ||
                          (length == 3 && strncasecmp(text + 1, "iB", 2) == 0);
    if (!unit || !has_known_tail || text[length + strspn(text + length, SPACE)])
        return false;
    int shift = 10 * (int)(unit - units + 1);
    if (*bytes > (uint64_t)INT64_MAX >> shift)
        return false;
    *bytes <<= shift;
    return *bytes >= 1 << 20;
}
