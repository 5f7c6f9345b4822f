/* The JSON that a command prints. */
#ifndef LAP_CONSOLE_JSON_H
#define LAP_CONSOLE_JSON_H

#include "base/json.h"

/* Opens a document, for lap_json_end to finish before the next is begun. */
lap_json *lap_json_begin(FILE *file);

#endif
