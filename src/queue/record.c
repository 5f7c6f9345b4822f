#include "queue/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

static const char FROZEN[] = ".frozen", NEXT_FROZEN[] = ".frozen.new";

static bool write_frozen(const char *path, const char *suffix, int64_t ns) {
    char name[PATH_MAX], text[24];
    snprintf(text, sizeof text, "%" PRId64, ns / GPULAP_MILLISECOND);
    return lap_path(name, "%s%s", path + 1, suffix) && lap_write_text("", name, text);
}

static int open_lifeline(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    return file < 0 || flock(file, LOCK_SH) != 0 ? -1 : lap_move_past_scripts(file);
}

lap_record *lap_create_record(const char *path, const lap_description *description, int *lifeline,
                              gpulap_error *error) {
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    lap_record *record = MAP_FAILED;
    /* Allotted now, or a full disk would end the job with SIGBUS. */
    if (file >= 0 && (errno = posix_fallocate(file, 0, sizeof *record)) == 0 &&
        write_frozen(path, FROZEN, 0) && (*lifeline = open_lifeline(path)) >= 0)
        record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (record == MAP_FAILED)
        lap_fail_on(error, "make", path);
    if (file >= 0)
        close(file);
    if (record == MAP_FAILED)
        return NULL;
    record->description = *description;
    record->page.wrapper = getpid();
    record->page.give_way_at_ns = LAP_NEVER;
    record->page.magic = LAP_PAGE_MAGIC;
    return record;
}

bool lap_read_record(const char *path, lap_record *record) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool whole = file >= 0 && read(file, record, sizeof *record) == sizeof *record;
    if (file >= 0)
        close(file);
    if (!whole)
        memset(record, 0, sizeof *record);
    lap_description *text = &record->description;
    text->session[sizeof text->session - 1] = '\0';
    text->label[sizeof text->label - 1] = text->cgroup[sizeof text->cgroup - 1] = '\0';
    return whole;
}

bool lap_lifeline_is_held(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool held = flock(file, LOCK_EX | LOCK_NB) != 0;
    close(file);
    return held;
}

void lap_add_frozen(lap_record *record, const char *path, int64_t ns) {
    char next[PATH_MAX], current[PATH_MAX];
    record->page.frozen_ns += ns;
    if (write_frozen(path, NEXT_FROZEN, record->page.frozen_ns) &&
        lap_path(next, "%s%s", path, NEXT_FROZEN) && lap_path(current, "%s%s", path, FROZEN))
        rename(next, current);
}

void lap_end_turns(const char *path) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return;
    (void)!pwrite(file, &(bool){true}, sizeof(bool), offsetof(lap_record, page.ending));
    close(file);
}

void lap_remove_record(const char *path) {
    const char *suffixes[] = {NEXT_FROZEN, FROZEN, ""};
    char name[PATH_MAX];
    for (size_t index = 0; index < sizeof suffixes / sizeof *suffixes; index++)
        if (lap_path(name, "%s%s", path, suffixes[index]))
            unlink(name);
}
