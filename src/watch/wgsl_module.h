/* The declarations at the scope of a WGSL module, found by name. */
#ifndef LAP_WATCH_WGSL_MODULE_H
#define LAP_WATCH_WGSL_MODULE_H

#include "base/index.h"
#include "base/names.h"

typedef enum lap_wgsl_kind {
    LAP_WGSL_FUNCTION,
    LAP_WGSL_STRUCT,
    LAP_WGSL_ALIAS,
    LAP_WGSL_VARIABLE
} lap_wgsl_kind;

/* Its labels lie within the module's code. */
typedef struct lap_wgsl_declaration {
    lap_wgsl_kind kind;
    const char *start; /* Of its first attribute, or else of its keyword. */
    lap_label name;
    lap_label rest; /* From after its name to its end. */
    /* Of a variable, what is within the brackets after each of `var`, `@group` and `@binding`. */
    lap_label space, group, binding;
} lap_wgsl_declaration;

typedef struct lap_wgsl_module {
    lap_label code;
    LAP_ARRAY(lap_wgsl_declaration) declarations;
    lap_index numbers;
} lap_wgsl_module;

/* Borrows the code. False when out of memory. Free the module in either case. */
bool lap_read_wgsl_module(lap_wgsl_module *module, lap_label code);
void lap_wgsl_module_free(lap_wgsl_module *module);

/* NULL if there is none. */
const lap_wgsl_declaration *lap_find_wgsl_declaration(const lap_wgsl_module *module,
                                                      lap_label name);

/* If the code starts with the first of the two brackets, takes it up to the matching one, and
 * returns what is between them. Otherwise the label is empty. */
lap_label lap_take_wgsl_brackets(lap_label *code, const char pair[2]);

#endif
