/* Telling a web page from a program, where a command takes either. */
#ifndef LAP_CLI_PAGES_H
#define LAP_CLI_PAGES_H

#include <stddef.h>

typedef enum lap_page_kind {
    LAP_NO_PAGE,
    LAP_PAGE_AT_URL,
    LAP_PAGE_IN_FOLDER,
    LAP_PAGE_IN_FILE
} lap_page_kind;

typedef struct lap_page_name {
    lap_page_kind kind;
    size_t path_length; /* Of a folder's or a file's. A query or a fragment may follow it. */
} lap_page_name;

lap_page_name lap_read_page_name(const char *text);

#endif
