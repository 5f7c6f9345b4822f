/* A JSON document, value by value. It is not YAJL's, since the library and the browser's build
 * write some too. A NULL key makes an item of a list. What is missing is null. */
#ifndef LAP_BASE_JSON_H
#define LAP_BASE_JSON_H

#include "base/output.h"

#include <stdbool.h>

/* Start it zeroed, but for `indented` and where the output goes. */
typedef struct lap_json {
    bool indented;
    bool follows; /* Another value in the same list or object. */
    unsigned depth;
    lap_output output;
} lap_json;

/* These bound a document: an object whose first member is its version. The second flushes. */
void lap_json_open_document(lap_json *json);
void lap_json_end(lap_json *json);

void lap_json_open_object(lap_json *json, const char *key);
void lap_json_close_object(lap_json *json);
void lap_json_open_list(lap_json *json, const char *key);
void lap_json_close_list(lap_json *json);

/* Missing are a NULL text, a negative whole number, and a real one that is not finite. */
void lap_json_text(lap_json *json, const char *key, const char *text);
void lap_json_whole(lap_json *json, const char *key, int64_t value);
void lap_json_real(lap_json *json, const char *key, double value);
void lap_json_flag(lap_json *json, const char *key, bool flag);
void lap_json_signed(lap_json *json, const char *key, int64_t value);

static inline void lap_json_string(lap_json *json, const char *item) {
    lap_json_text(json, NULL, item);
}

#endif
