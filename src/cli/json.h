/* The JSON that a command prints. */
#ifndef LAP_CLI_JSON_H
#define LAP_CLI_JSON_H

#include "report/json.h"

/* Opens a document, for lap_json_end to finish before the next is begun. */
lap_json *lap_json_begin(FILE *file);

/* YAJL's spellings, for callers that are yet to change to those of report/json.h. */
typedef lap_json *yajl_gen;
#define yajl_gen_map_open(json) lap_json_open_object(json, NULL)
#define yajl_gen_map_close(json) lap_json_close_object(json)
#define yajl_gen_array_open(json) lap_json_open_list(json, NULL)
#define yajl_gen_array_close(json) lap_json_close_list(json)
#define yajl_gen_integer(json, value) lap_json_signed(json, NULL, value)

#endif
