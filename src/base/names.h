/* Interned names. Equal names share one pointer, so the rest of gpulap compares pointers. */
#ifndef LAP_BASE_NAMES_H
#define LAP_BASE_NAMES_H

#include "base/label_counters.h"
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

/* Keeps a program's labels that never recur from filling its table. */
typedef struct lap_one_offs {
    bool are_refused;      /* Once they are many. For the table's owner to set. */
    uint64_t frames, late; /* Frames that brought new labels, and labels after the first few. */
    uint64_t latest_frame;
    struct {
        uint32_t hash, frame;
    } refused[1024];
} lap_one_offs;

typedef struct lap_names {
    const gpulap_allocator *allocator;
    /* The user's rules, if there are any. It returns whether it wrote a name for the label. */
    bool (*rename)(void *rules, const char *label, char name[LAP_MAX_NAME_BYTES + 1]);
    void *rules;
    lap_mutex adding; /* Finding a known name takes no lock. */
    lap_label_counters counters;
    lap_one_offs one_offs;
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

/* The same for the label of a span in the frame of that number. The user's rules are applied. Once
 * a field has had new values for long enough (label_counters.h), a mark takes its place, so that
 * the table does not fill. It is for the inspector to join the rows of the frames before that. */
const char *lap_intern_label(lap_names *names, lap_label label, uint64_t frame);

/* The label as the user's rules have it. It may point to `room`. */
lap_label lap_renamed(const lap_names *names, lap_label label, char room[LAP_MAX_NAME_BYTES + 1]);

/* Below LAP_MAX_NAMES, and the name's alone; or LAP_MAX_NAMES if the name found no room. */
uint32_t lap_name_number(const char *interned);

/* As vsnprintf, but what does not fit is cut between characters, and marked. */
void lap_format_cut(char *text, size_t size, const char *format, va_list arguments);

#endif
