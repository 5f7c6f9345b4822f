#include "base/claims.h"

#include "base/forks.h"

#include <errno.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

/* The system's locks are not enough: Emscripten and some network file systems have none. */
static lap_mutex mutex = LAP_MUTEX_INITIALIZER;
static lap_claim *_Atomic claims;

/* A child's copy would keep a file locked, or a pipe open, after its parent had gone. */
LAP_AFTER_FORK(drop_claims) {
    for (lap_claim *claim = claims; claim; claim = claim->next)
        close(claim->descriptor);
    claims = NULL;
    lap_mutex_init(&mutex);
}

bool lap_claim_file(lap_claim *claim, FILE *file) {
    if (!file)
        return false;
    lap_file_facts facts = lap_facts_of_file(file);
    /* Any number may write to /dev/null. */
    bool shared = facts.type == LAP_FILE_DEVICE, unclaimed = shared || lap_lock_file(file);
    lap_lock(&mutex);
    for (const lap_claim *other = claims; other && !shared; other = other->next)
        unclaimed &= !lap_is_one_file(facts, other->facts);
    if (unclaimed) {
        *claim = (lap_claim){file, facts, fileno(file), claims};
        claims = claim;
    }
    lap_unlock(&mutex);
    if (!unclaimed) {
        fclose(file);
        errno = EBUSY;
    }
    return unclaimed;
}

int lap_release_claim(lap_claim *claim) {
    FILE *file = claim->file;
    if (!file)
        return 0;
    lap_lock(&mutex);
    lap_claim *_Atomic *link = &claims;
    while (*link != claim)
        link = &(*link)->next;
    *link = claim->next;
    lap_unlock(&mutex);
    claim->file = NULL;
    int failure = fflush(file) == 0 ? 0 : errno;
    /* Closing is not enough while a child that is starting another program has a copy. */
    lap_unlock_file(file);
    return fclose(file) == 0 ? failure : errno;
}
