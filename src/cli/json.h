/* Members of a JSON object, on YAJL. What is missing is null. */
#ifndef LAP_JSON_H
#define LAP_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

/* These bound a document: an object whose first member is its version. */
yajl_gen lap_json_begin(FILE *file);
void lap_json_end(yajl_gen json);

void lap_json_string(yajl_gen json, const char *text);

/* Missing are a NULL text, a negative whole number, and a real one that is not finite. */
void lap_json_text(yajl_gen json, const char *key, const char *text);
void lap_json_whole(yajl_gen json, const char *key, int64_t value);
void lap_json_real(yajl_gen json, const char *key, double value);
void lap_json_flag(yajl_gen json, const char *key, bool flag);

void lap_json_open_object(yajl_gen json, const char *key);
void lap_json_open_list(yajl_gen json, const char *key);

#endif
