/* Edited shaders, which take the place of a watched program's own, and the reports that tell the
 * command what became of each. The front end that records a device swaps that device's shaders, and
 * no other front end does. Any thread. */
#ifndef LAP_WATCH_EDITS_H
#define LAP_WATCH_EDITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LAP_MAX_EDITS = 4096
};

typedef struct lap_edit {
    uint64_t original; /* The catalog's id of the shader that it replaces. */
    char name[256];    /* Of its file, without the folder. */
    bool is_spirv;     /* Otherwise it is WGSL. */
    const void *code;  /* Aligned for SPIR-V's words, and followed by a NUL. */
    size_t size;       /* In bytes, without the NUL. */
} lap_edit;

typedef struct lap_edits {
    const lap_edit *items; /* No two have the same original. */
    size_t count;
} lap_edits;

/* The edit of the shader with this id, or NULL. A front end asks whenever the program creates a
 * shader, and puts the edit's code in the catalog with `replaces` set to that id. */
const lap_edit *lap_find_edit(lap_edits edits, uint64_t original);

/* A report starts with one of these letters. After any but the first, the command ends the run, so
 * a front end need only report before the program can crash on the error. */
typedef enum lap_edit_fate {
    LAP_EDIT_SWAPPED = 's',  /* It compiled, and the program has it. */
    LAP_EDIT_REJECTED = 'r', /* It does not compile. */
    LAP_EDIT_MISFIT = 'm',   /* A pipeline that uses it could not be built. */
    /* The program had some other validation error after the swap. That fails the edit only if the
     * original had no such errors. */
    LAP_EDIT_SUSPECTED = 'e'
} lap_edit_fate;

/* The letter, the original's id in 16 hex digits, and then the compiler's or the API's message. The
 * command looks in that message for the line, as ":LINE:COLUMN". */
typedef struct lap_edit_report {
    char text[4000];
} lap_edit_report;

/* The message may be NULL. One that does not fit is cut. */
lap_edit_report lap_write_edit_report(const lap_edit *edit, lap_edit_fate fate,
                                      const char *message);

/* Returns the message, which lies within the text; or NULL if the text is no report. */
const char *lap_read_edit_report(const char *text, uint64_t *original, lap_edit_fate *fate);

#endif
