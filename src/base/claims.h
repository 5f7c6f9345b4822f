/* One writer to a file, among this process's threads and all other processes. */
#ifndef LAP_BASE_CLAIMS_H
#define LAP_BASE_CLAIMS_H

#include "base/files.h"

/* Must stay where it is while it holds a file. */
typedef struct lap_claim {
    FILE *file; /* NULL while it holds none. */
    lap_file_facts facts;
    int descriptor;
    struct lap_claim *_Atomic next;
} lap_claim;

/* Takes over an open file, which may be NULL. Does not wait: if another writer has the file, it
 * closes it and sets errno to EBUSY. A forked child keeps neither the claim nor the file. */
bool lap_claim_file(lap_claim *claim, FILE *file);

/* Closes the file, if it holds one. Returns 0 or an errno. */
int lap_release_claim(lap_claim *claim);

#endif
