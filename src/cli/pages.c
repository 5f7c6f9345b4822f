#include "cli/pages.h"

#include "base/files.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool begins_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

static lap_page_kind kind_of_path(const char *path) {
    lap_file_type type = lap_facts_of_path(path).type;
    const char *ending = strrchr(path, '.');
    if (type == LAP_FILE_FOLDER)
        return LAP_PAGE_IN_FOLDER;
    return type == LAP_FILE_REGULAR && ending &&
                   (begins_with(ending, ".htm") || begins_with(ending, ".xhtml"))
               ? LAP_PAGE_IN_FILE
               : LAP_NO_PAGE;
}

lap_page_name lap_read_page_name(const char *text) {
    if (begins_with(text, "http://") || begins_with(text, "https://") || begins_with(text, "file:"))
        return (lap_page_name){.kind = LAP_PAGE_AT_URL};
    /* A folder's own name may hold either mark. */
    for (size_t length = LAP_MIN(strlen(text), LAP_PATH_BYTES - 1); length > 0; length--) {
        if (text[length] && !strchr("?#", text[length]))
            continue;
        char path[LAP_PATH_BYTES];
        snprintf(path, sizeof path, "%.*s", (int)length, text);
        lap_page_kind kind = kind_of_path(path);
        if (kind)
            return (lap_page_name){kind, length};
    }
    return (lap_page_name){.kind = LAP_NO_PAGE};
}
