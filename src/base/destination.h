/* How the library and every command write an output.
 *
 * It is written to a draft, PATH.partial-PID, and an earlier file stays until the draft is fit to
 * replace it. The draft is then renamed, or copied in where a rename is impossible or would lose
 * the file's other names, owner or access list. If someone else has written to the path meanwhile,
 * their file stays and this one is set aside: x.json becomes x.aside.json. Devices and pipes are
 * written directly.
 *
 * One thread at a time, and each call may block on the disk. */
#ifndef LAP_BASE_DESTINATION_H
#define LAP_BASE_DESTINATION_H

#include "base/claims.h"
#include "base/file_kinds.h"

typedef struct lap_destination_options {
    lap_file_kind kind;  /* A file of another kind is refused. */
    char *const *inputs; /* As lap_is_replaceable takes them. */
    bool needs_file;     /* It will be read back, so a device or a pipe is refused. */
    /* Any beginning of it is of use. So it is unbuffered, and what a failure leaves is kept, though
     * never over an earlier file. */
    bool growing;
} lap_destination_options;

/* A path, and what was there when the destination was prepared. */
typedef struct lap_target {
    char path[LAP_PATH_BYTES + 8];
    lap_file_facts found;
    bool usable;
} lap_target;

/* Must stay where it is until it is finished. */
typedef struct lap_destination {
    FILE *file;          /* Where to write, once begun. Publishing may change it. */
    const char *written; /* The full path that holds the output; NULL while none does. */
    bool displaced;      /* That is not the path that was asked for. */

    lap_target wanted, aside;
    char draft[LAP_PATH_BYTES + 48]; /* Empty unless the draft has a name. */
    bool drafting, in_place, keeps_part, growing;
    lap_claim claim, draft_claim;
} lap_destination;

/* Checks that the path can be written. It changes nothing and holds nothing, so it need not be
 * finished. */
bool lap_prepare_destination(lap_destination *to, const char *path, lap_destination_options options,
                             gpulap_error *error);

/* For an output that grows at its path: refuses other writers until it is finished, and replaces a
 * file of any kind. With no earlier file to spare, it is begun and published at once. Its files are
 * unbuffered. A named pipe blocks until it has a reader. Returns 0 or an errno. */
int lap_claim_destination(lap_destination *to, const char *path);

/* Opens `file`, unless it is open. Returns 0 or an errno. */
int lap_begin_destination(lap_destination *to);

/* Puts what a claimed destination has so far at its path, where the rest then goes. Returns 0 or an
 * errno. */
int lap_publish_destination(lap_destination *to);

/* Closes the file, and puts it at its path unless `failure`, an errno, says that it is not whole.
 * One that was never begun changes nothing. Returns the first failure, or 0. */
int lap_finish_destination(lap_destination *to, int failure);

/* In place of that: drops the draft, and leaves the path as it was. */
void lap_abandon_destination(lap_destination *to);

/* Whether the target, given what is there now, holds nothing that has come since it was found. */
bool lap_is_untouched(const lap_target *target, lap_file_facts now);

/* In words, one of the failures that these return. */
const char *lap_destination_failure(int failure);

#endif
