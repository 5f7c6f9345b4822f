#include "base/destination.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_TRIES = 100
};

static int last_failure(void) {
    return errno ? errno : EIO;
}

static bool is_stream(lap_file_facts facts) {
    return facts.type == LAP_FILE_PIPE || facts.type == LAP_FILE_DEVICE;
}

static bool holds_nothing(lap_file_facts facts) {
    return facts.type == LAP_FILE_ABSENT || (facts.type == LAP_FILE_REGULAR && facts.size == 0);
}

static FILE *unbuffered(FILE *file) {
    if (file)
        setvbuf(file, NULL, _IONBF, 0);
    return file;
}

/* The last writer may put a new file at the path between the opening and the claim. */
static int claim_path(lap_claim *claim, const char *path, lap_opening opening) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        if (!lap_claim_file(claim, unbuffered(lap_open_file(path, opening))))
            return last_failure();
        if (is_stream(claim->facts) || lap_is_one_file(claim->facts, lap_facts_of_path(path)))
            return 0;
        lap_release_claim(claim);
    }
    return EBUSY;
}

static void name_aside(lap_destination *to) {
    const char *path = to->wanted.path, *ending = strrchr(path, '.');
    if (!ending || strpbrk(ending, "/\\"))
        ending = path + strlen(path);
    snprintf(to->aside.path, sizeof to->aside.path, "%.*s.aside%s", (int)(ending - path), path,
             ending);
    to->aside.found = lap_facts_of_path(to->aside.path);
}

static int locate(lap_destination *to, const char *path, lap_file_kind kind) {
    *to = (lap_destination){.wanted = {.found = lap_facts_of_path(path), .usable = true},
                            .in_place = lap_names_open_file(path)};
    if (strlen(path) >= LAP_PATH_BYTES)
        return ENAMETOOLONG;
    if (to->in_place || is_stream(to->wanted.found)) {
        snprintf(to->wanted.path, sizeof to->wanted.path, "%s", path);
        return to->wanted.found.type == LAP_FILE_ABSENT ? ENOENT : 0;
    }
    if (!lap_resolve_path(path, to->wanted.path))
        return last_failure();
    name_aside(to);
    to->aside.usable = to->aside.found.type == LAP_FILE_ABSENT ||
                       (to->aside.found.type == LAP_FILE_REGULAR &&
                        lap_is_replaceable(to->aside.path, kind, NULL, NULL));
    return 0;
}

/* The name may be taken by a killed process's draft, or by a process in another container. */
static FILE *create_draft(lap_destination *to) {
    bool replaces = to->wanted.found.type == LAP_FILE_REGULAR;
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        snprintf(to->draft, sizeof to->draft, "%s.partial-%lu%s%.0d", to->wanted.path,
                 lap_process_number(), tries ? "-" : "", tries);
        FILE *file = lap_open_file(to->draft, replaces ? LAP_CREATE_PRIVATE : LAP_CREATE_NEW);
        if (file && replaces)
            lap_imitate_file(file, to->wanted.path);
        if (file)
            return file;
        if (errno != EEXIST)
            break;
    }
    *to->draft = '\0';
    return NULL;
}

static void remove_draft(lap_destination *to) {
    if (*to->draft)
        lap_remove_file(to->draft);
    *to->draft = '\0';
}

static int try_writing(lap_destination *to) {
    if (to->wanted.found.type == LAP_FILE_REGULAR) {
        int failure = claim_path(&to->claim, to->wanted.path, LAP_OPEN_TO_WRITE);
        lap_release_claim(&to->claim);
        return failure;
    }
    FILE *trial = create_draft(to);
    /* A name may only just fit, and leave no room for the draft's. */
    if (!trial)
        return errno == ENAMETOOLONG ? 0 : last_failure();
    fclose(trial);
    remove_draft(to);
    return 0;
}

bool lap_prepare_destination(lap_destination *to, const char *path, lap_destination_options options,
                             gpulap_error *error) {
    int failure = locate(to, path, options.kind);
    lap_file_facts found = to->wanted.found;
    to->growing = options.growing;
    to->keeps_part = options.growing;
    if (found.type == LAP_FILE_FOLDER || (is_stream(found) && options.needs_file)) {
        lap_fail(error, GPULAP_ERROR_FILE, "cannot write %.300s: it is not a regular file", path);
        return false;
    }
    if (found.type == LAP_FILE_REGULAR &&
        !lap_is_replaceable(path, options.kind, options.inputs, error))
        return false;
    if (!failure && !is_stream(found))
        failure = try_writing(to);
    if (failure)
        lap_fail(error, GPULAP_ERROR_FILE, "cannot write %.300s: %s", path,
                 lap_destination_failure(failure));
    return !failure;
}

const char *lap_destination_failure(int failure) {
    return failure == EBUSY ? "another profiler or command is writing it" : strerror(failure);
}

int lap_claim_destination(lap_destination *to, const char *path) {
    int failure = locate(to, path, LAP_RECORDING_FILE);
    if (!failure)
        failure = claim_path(&to->claim, to->wanted.path,
                             is_stream(to->wanted.found) ? LAP_OPEN_TO_WRITE : LAP_OPEN_OR_CREATE);
    if (failure)
        return failure;
    to->growing = true;
    to->wanted.found = lap_facts_of_file(to->claim.file);
    if (is_stream(to->wanted.found) || holds_nothing(to->wanted.found)) {
        to->file = to->claim.file;
        to->written = to->wanted.path;
    }
    return 0;
}

int lap_begin_destination(lap_destination *to) {
    if (to->file)
        return 0;
    if (is_stream(to->wanted.found)) {
        if (!lap_claim_file(&to->claim, lap_open_file(to->wanted.path, LAP_OPEN_TO_WRITE)))
            return last_failure();
        to->file = to->claim.file;
        to->written = to->wanted.path;
        return 0;
    }
    /* A file may be writable in a folder that is not. */
    FILE *draft = to->in_place ? NULL : create_draft(to);
    if (!draft)
        draft = lap_open_temporary_file();
    if (!lap_claim_file(&to->draft_claim, to->growing ? unbuffered(draft) : draft)) {
        int failure = last_failure();
        remove_draft(to);
        return failure;
    }
    to->file = draft;
    to->drafting = true;
    return 0;
}

static bool copy_range(FILE *from, FILE *into, uint64_t start, uint64_t end) {
    char block[8192];
    bool copied = lap_seek_file(from, start) && lap_seek_file(into, start);
    for (uint64_t at = start; copied && at < end; at += sizeof block) {
        size_t count = (size_t)LAP_MIN(end - at, sizeof block);
        copied = fread(block, 1, count, from) == count && fwrite(block, 1, count, into) == count;
    }
    return copied;
}

/* The part that needs more room goes first, so that a full disk leaves the earlier bytes whole. */
static int copy_over(FILE *from, FILE *into) {
    uint64_t size = lap_facts_of_file(from).size, earlier = lap_facts_of_file(into).size;
    errno = 0;
    if (!copy_range(from, into, earlier, size) || !lap_sync_file(into)) {
        int failure = last_failure();
        lap_cut_file(into, earlier);
        return failure;
    }
    return copy_range(from, into, 0, LAP_MIN(earlier, size)) && lap_cut_file(into, size) &&
                   lap_seek_file(into, size) && lap_sync_file(into)
               ? 0
               : last_failure();
}

bool lap_is_untouched(const lap_target *target, lap_file_facts now) {
    return holds_nothing(now) ||
           (lap_is_one_file(now, target->found) && now.size == target->found.size &&
            now.modified == target->found.modified);
}

/* Returns EBUSY if the target has become another's. Leaves any file that it found there claimed. */
static int move_draft(lap_destination *to, FILE *draft, const lap_target *target) {
    lap_file_facts now = lap_facts_of_path(target->path);
    if (!target->usable || !lap_is_untouched(target, now))
        return EBUSY;
    bool exists = now.type != LAP_FILE_ABSENT;
    if (to->claim.file && !lap_is_one_file(to->claim.facts, now))
        lap_release_claim(&to->claim);
    int failure =
        exists && !to->claim.file ? claim_path(&to->claim, target->path, LAP_OPEN_TO_WRITE) : 0;
    if (failure)
        return failure;
    if (exists && !lap_is_untouched(target, lap_facts_of_file(to->claim.file)))
        return EBUSY;
    if (*to->draft && (!exists || lap_imitate_file(draft, target->path)) &&
        lap_move_file(to->draft, target->path)) {
        *to->draft = '\0';
        lap_release_claim(&to->claim);
    } else {
        failure = exists ? 0 : claim_path(&to->claim, target->path, LAP_CREATE_NEW);
        if (failure)
            return failure == EEXIST ? EBUSY : failure;
        failure = copy_over(draft, to->claim.file);
        if (failure && !exists)
            lap_remove_file(target->path);
    }
    if (!failure)
        to->written = target->path;
    return failure;
}

static int place_draft(lap_destination *to, FILE *draft, bool whole) {
    bool may_replace = whole || holds_nothing(to->wanted.found);
    int failure = may_replace ? move_draft(to, draft, &to->wanted) : EBUSY;
    if (failure == EBUSY) {
        failure = move_draft(to, draft, &to->aside);
        to->displaced = !failure;
    }
    return failure;
}

static int flush_draft(const lap_destination *to) {
    bool flushed =
        holds_nothing(to->wanted.found) ? fflush(to->file) == 0 : lap_sync_file(to->file);
    return flushed && !ferror(to->file) ? 0 : last_failure();
}

int lap_publish_destination(lap_destination *to) {
    if (!to->drafting)
        return 0;
    int failure = flush_draft(to);
    if (!failure)
        failure = place_draft(to, to->file, true);
    if (failure)
        return failure;
    to->drafting = false;
    if (to->claim.file) {
        to->file = to->claim.file;
        lap_release_claim(&to->draft_claim);
        remove_draft(to);
    }
    return 0;
}

static int first_of(int failure, int later) {
    return failure ? failure : later;
}

/* It is closed before it is moved, since closing can fail too. */
static int finish_draft(lap_destination *to, int failure) {
    failure = first_of(failure, flush_draft(to));
    FILE *draft = lap_reopen_file(to->file);
    failure = first_of(failure, draft ? 0 : last_failure());
    failure = first_of(failure, lap_release_claim(&to->draft_claim));
    bool worth_keeping = to->keeps_part && draft && lap_facts_of_file(draft).size > 0;
    if (!failure || worth_keeping)
        failure = first_of(failure, place_draft(to, draft, !failure));
    if (draft)
        fclose(draft);
    if (to->written || !worth_keeping || !*to->draft) {
        remove_draft(to);
    } else {
        to->written = to->draft;
        to->displaced = true;
    }
    return failure;
}

int lap_finish_destination(lap_destination *to, int failure) {
    if (to->drafting)
        failure = finish_draft(to, failure);
    else if (to->file && ferror(to->file))
        failure = first_of(failure, last_failure());
    failure = first_of(failure, lap_release_claim(&to->draft_claim));
    failure = first_of(failure, lap_release_claim(&to->claim));
    to->file = NULL;
    to->drafting = false;
    return failure;
}

void lap_abandon_destination(lap_destination *to) {
    to->keeps_part = false;
    lap_finish_destination(to, ECANCELED);
}
