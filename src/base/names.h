/* Interned names. Equal names share one pointer, so the rest of gpulap compares pointers. */
#ifndef LAP_BASE_NAMES_H
#define LAP_BASE_NAMES_H

#include "base/platform.h"

#include <gpulap/base.h>
#include <stdarg.h>
#include <stdatomic.h>

enum {
    LAP_MAX_NAME_BYTES = 255,
    LAP_MAX_NAMES = 16384
};

/* Text that ends at `length` or at a NUL. NULL is empty. */
typedef struct lap_label {
    const char *text;
    size_t length;
} lap_label;

size_t lap_label_length(lap_label label);

typedef struct lap_names {
    const gpulap_allocator *allocator;
    lap_mutex adding; /* Finding a known name takes no lock. */
    size_t count;
    uint64_t serial;         /* From 0, and different for each table that this process has had. */
    _Atomic uint64_t merged; /* Requests answered with the overflow name. */
    _Atomic(const struct lap_name *) by_address[1024]; /* Guesses, which spare hashing the text. */
    _Atomic(struct lap_name *) table[2 * LAP_MAX_NAMES];
} lap_names;

/* Replaces what is not UTF-8 with U+FFFD, and cuts between characters to the limit. Returns the
 * length, and adds no NUL. */
size_t lap_clean_text(const char *text, size_t length, char *clean);

/* The same without a limit. With NULL for `clean`, it only measures. */
size_t lap_clean_whole_text(const char *text, size_t length, char *clean);

/* Makes valid UTF-8 of the text, in at most `size` bytes with its NUL, and returns the length. What
 * is too long keeps its start and its end, with a hash of the whole between them: so distinct texts
 * stay distinct, and one text gives one name in every run. `size` must be at least 32. */
size_t lap_fit_name(char *name, size_t size, const char *text, size_t length);

/* *names must be zeroed. */
void lap_names_init(lap_names *names, const gpulap_allocator *allocator);
void lap_names_free(lap_names *names);

/* Fitted to the limit; never NULL. The text ends at `length` or at a NUL, whichever comes
 * first, so SIZE_MAX suits a C string. Any thread. */
const char *lap_intern(lap_names *names, const char *text, size_t length);

/* Below LAP_MAX_NAMES, and the name's alone; or LAP_MAX_NAMES if the name found no room. */
uint32_t lap_name_number(const char *interned);

/* As vsnprintf, but what does not fit is cut between characters, and marked. */
void lap_format_cut(char *text, size_t size, const char *format, va_list arguments);

#endif
