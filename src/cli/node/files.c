/* base/files.h on Node.js's file system, whatever system that is on. */
#include "cli/node/host.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lap_file_facts facts_of(const char *path, int descriptor) {
    uint64_t facts[5];
    return lap_host_facts(path, descriptor, facts)
               ? (lap_file_facts){(lap_file_type)facts[0], facts[1], facts[2], facts[3], facts[4]}
               : (lap_file_facts){0};
}

lap_file_facts lap_facts_of_path(const char *path) {
    return facts_of(path, -1);
}

lap_file_facts lap_facts_of_file(FILE *file) {
    return facts_of(NULL, fileno(file));
}

bool lap_resolve_path(const char *path, char resolved[LAP_PATH_BYTES]) {
    char *whole = lap_host_resolve(path);
    if (!whole)
        return false;
    bool fits = snprintf(resolved, LAP_PATH_BYTES, "%s", whole) < LAP_PATH_BYTES;
    free(whole);
    errno = ENAMETOOLONG;
    return fits;
}

static FILE *as_stream(int descriptor, const char *mode) {
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

FILE *lap_open_file(const char *path, lap_opening opening) {
    return as_stream(lap_host_open(path, opening), opening == LAP_OPEN_TO_READ ? "r"
                                                   : opening < LAP_CREATE_NEW  ? "w"
                                                                               : "w+");
}

FILE *lap_open_temporary_file(void) {
    return as_stream(lap_host_open_temporary(), "w+");
}

FILE *lap_reopen_file(FILE *file) {
    return as_stream(lap_host_duplicate(fileno(file)), "r");
}

/* Node.js has no locks. */
bool lap_lock_file(FILE *file) {
    (void)file;
    return true;
}

void lap_unlock_file(FILE *file) {
    (void)file;
}

/* Nor can it see an access list, so a file that exists is always written in place. */
bool lap_imitate_file(FILE *file, const char *path) {
    (void)file, (void)path;
    return false;
}

bool lap_seek_file(FILE *file, uint64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool lap_cut_file(FILE *file, uint64_t size) {
    return lap_host_cut(fileno(file), (double)size);
}

bool lap_sync_file(FILE *file) {
    return fflush(file) == 0 && (lap_host_sync(fileno(file)) || errno == EINVAL || errno == ENOSYS);
}

bool lap_move_file(const char *from, const char *to) {
    return lap_host_move(from, to);
}

void lap_remove_file(const char *path) {
    lap_host_remove(path);
}

bool lap_create_folder(const char *path) {
    return lap_host_create_folder(path);
}

unsigned long lap_process_number(void) {
    return lap_host_process_number();
}
