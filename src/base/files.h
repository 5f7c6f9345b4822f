/* What destination.c asks of the file system. Paths are UTF-8. A failure leaves its cause in errno.
 */
#ifndef LAP_BASE_FILES_H
#define LAP_BASE_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    LAP_PATH_BYTES = 4096
};

typedef enum lap_file_type {
    LAP_FILE_ABSENT,
    LAP_FILE_REGULAR,
    LAP_FILE_FOLDER,
    LAP_FILE_PIPE,
    LAP_FILE_DEVICE
} lap_file_type;

typedef struct lap_file_facts {
    lap_file_type type;
    uint64_t volume, number; /* Its identity. */
    uint64_t size;
    uint64_t modified; /* Only for comparing with an earlier reading. */
} lap_file_facts;

/* Both follow links. A file that cannot be reached is absent. */
lap_file_facts lap_facts_of_path(const char *path);
lap_file_facts lap_facts_of_file(FILE *file);

static inline bool lap_is_one_file(lap_file_facts a, lap_file_facts b) {
    return a.type != LAP_FILE_ABSENT && a.type == b.type && a.volume == b.volume &&
           a.number == b.number;
}

/* An absolute path, with links followed even to a file that does not exist yet. */
bool lap_resolve_path(const char *path, char resolved[LAP_PATH_BYTES]);
/* As /dev/stdout does. Whoever holds that file open would not follow it to a new one. */
bool lap_names_open_file(const char *path);

typedef enum lap_opening {
    LAP_OPEN_TO_READ,
    LAP_OPEN_TO_WRITE,
    LAP_OPEN_OR_CREATE,
    /* These two fail if it exists, and open it for reading too. */
    LAP_CREATE_NEW,
    LAP_CREATE_PRIVATE
} lap_opening;

/* None empties the file, and no program that this one starts inherits it. */
FILE *lap_open_file(const char *path, lap_opening opening);
/* Has no name, and goes when it is closed. */
FILE *lap_open_temporary_file(void);
/* A second handle for reading, which outlasts the first. They share a position. */
FILE *lap_reopen_file(FILE *file);

/* Warns off other writers until it is unlocked or the process ends. Does not wait. False only if
 * another has the lock: where the system has no locks, everyone gets one. */
bool lap_lock_file(FILE *file);
void lap_unlock_file(FILE *file);

/* Gives `file` the owner and mode of the one at `path`. Returns whether nothing else, such as a
 * second name or an access list, would be lost if it took that one's place. */
bool lap_imitate_file(FILE *file, const char *path);

bool lap_seek_file(FILE *file, uint64_t offset);
bool lap_cut_file(FILE *file, uint64_t size);
/* Blocks until the disk has it. Some file systems report only then that they are full. */
bool lap_sync_file(FILE *file);
/* In one step, even if `to` exists. */
bool lap_move_file(const char *from, const char *to);
void lap_remove_file(const char *path);
/* Its parent must exist, and it must not. */
bool lap_create_folder(const char *path);

unsigned long lap_process_number(void);

#ifdef _WIN32
/* Takes the system's code page too, in which a command gets its arguments. */
bool lap_widen_path(const char *path, wchar_t wide[LAP_PATH_BYTES]);
#endif

#endif
