/* Reads what a SPIR-V module says of itself. Any bytes are safe to give it, and it keeps no state.
 */
#ifndef LAP_SPIRV_H
#define LAP_SPIRV_H

#include "base/names.h"

#include <spirv/unified1/spirv.h>

/* Borrows the code, as does each text that is read from it. */
typedef struct lap_spirv {
    const unsigned char *code;
    size_t words;
    size_t preamble_words; /* Those before the first function. */
    /* Of all but its debug instructions, so a comment or a file's path does not change it. */
    uint64_t hash;
    uint32_t branches; /* Conditionals and loops. */
    lap_label file;    /* Its source file, or else empty. */
} lap_spirv;

/* False if it is not whole instructions after a header. The code need not be aligned. */
bool lap_read_spirv(const void *code, size_t bytes, lap_spirv *module);

typedef struct lap_spirv_number {
    uint32_t value;   /* 0 if it is not given, or is the result of a calculation. */
    bool specialized; /* A pipeline may replace it, through this specialization constant. */
    uint32_t constant;
} lap_spirv_number;

typedef struct lap_spirv_entry_point {
    SpvExecutionModel model;
    lap_label name;
    lap_label function; /* The source's name for it, or else empty. */
    uint32_t id;        /* Of that function. */
    lap_spirv_number workgroup_size[3];
    size_t next; /* Where the search goes on. */
} lap_spirv_entry_point;

/* Replaces *entry with the one after it, or returns false. Start with a zeroed one. */
bool lap_next_spirv_entry_point(const lap_spirv *module, lap_spirv_entry_point *entry);

typedef enum lap_spirv_scalar {
    LAP_SPIRV_UNSIGNED,
    LAP_SPIRV_SIGNED,
    LAP_SPIRV_FLOAT,
    LAP_SPIRV_BOOL
} lap_spirv_scalar;

/* A specialization constant. */
typedef struct lap_spirv_constant {
    uint32_t id;    /* By which a pipeline sets it. */
    lap_label name; /* Or else empty. */
    lap_spirv_scalar type;
    size_t next;
} lap_spirv_constant;

/* Likewise. */
bool lap_next_spirv_constant(const lap_spirv *module, lap_spirv_constant *constant);

/* The types of a module's buffers and push constants, in its own order, such as
 * "u[6] {u,u,f}[] push:u". A structure of one member stands for that member, since compilers add
 * and drop such wrappers. The text is empty if it would not fit. */
typedef struct lap_spirv_interface {
    char text[128];
} lap_spirv_interface;
lap_spirv_interface lap_spirv_interface_of(const lap_spirv *module);

#endif
