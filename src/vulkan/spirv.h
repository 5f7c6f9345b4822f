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

typedef struct lap_spirv_entry_point {
    SpvExecutionModel model;
    lap_label name;
    lap_label function;         /* The source's name for it, or else empty. */
    uint32_t workgroup_size[3]; /* Zeros unless it is given as plain numbers. */
    size_t next;                /* Where the search goes on. */
} lap_spirv_entry_point;

/* Replaces *entry with the one after it, or returns false. Start with a zeroed one. */
bool lap_next_spirv_entry_point(const lap_spirv *module, lap_spirv_entry_point *entry);

/* The types of a module's buffers and push constants, in its own order, such as
 * "u[6] {u,u,f}[] push:u". A structure of one member stands for that member, since compilers add
 * and drop such wrappers. The text is empty if it would not fit. */
typedef struct lap_spirv_interface {
    char text[128];
} lap_spirv_interface;
lap_spirv_interface lap_spirv_interface_of(const lap_spirv *module);

#endif
