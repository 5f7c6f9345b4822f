/* The C library's calls that take a path, which have nothing behind them in WebAssembly; and its
 * words for failures. The linker sends each here. */
#include "base/memory.h"
#include "cli/node/host.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    char *names, *next;
    struct dirent entry;
} listing;

FILE *lap_fopen(const char *path, const char *mode) __asm__("__wrap_fopen");
FILE *lap_tmpfile(void) __asm__("__wrap_tmpfile");
int lap_access(const char *path, int wanted) __asm__("__wrap_access");
int lap_remove(const char *path) __asm__("__wrap_remove");
listing *lap_opendir(const char *path) __asm__("__wrap_opendir");
struct dirent *lap_readdir(listing *folder) __asm__("__wrap_readdir");
int lap_closedir(listing *folder) __asm__("__wrap_closedir");
const char *lap_strerror(int number) __asm__("__wrap_strerror");
const char *lap_real_strerror(int number) __asm__("__real_strerror");

/* Only for reading: every output goes by base/destination.h. */
FILE *lap_fopen(const char *path, const char *mode) {
    errno = EINVAL;
    return *mode == 'r' && !strchr(mode, '+') ? lap_open_file(path, LAP_OPEN_TO_READ) : NULL;
}

FILE *lap_tmpfile(void) {
    return lap_open_temporary_file();
}

/* Only whether it exists. */
int lap_access(const char *path, int wanted) {
    errno = EINVAL;
    return !wanted && lap_facts_of_path(path).type != LAP_FILE_ABSENT ? 0 : -1;
}

int lap_remove(const char *path) {
    return lap_host_remove(path) ? 0 : -1;
}

listing *lap_opendir(const char *path) {
    char *names = lap_host_list(path);
    listing *folder = names ? malloc(sizeof *folder) : NULL;
    if (folder)
        *folder = (listing){.names = names, .next = names};
    else
        free(names);
    return folder;
}

struct dirent *lap_readdir(listing *folder) {
    if (!*folder->next)
        return NULL;
    snprintf(folder->entry.d_name, sizeof folder->entry.d_name, "%s", folder->next);
    folder->next += strlen(folder->next) + 1;
    return &folder->entry;
}

int lap_closedir(listing *folder) {
    free(folder->names);
    free(folder);
    return 0;
}

/* clang-format off */
#define FAILURE(name, words) {#name, name, words}
/* clang-format on */

/* There are words where this C library's are not the native command's. */
static const struct {
    const char *code;
    int number;
    const char *words;
} failures[] = {FAILURE(EACCES, NULL),
                FAILURE(EBADF, NULL),
                FAILURE(EBUSY, "Device or resource busy"),
                FAILURE(EDQUOT, "Disk quota exceeded"),
                FAILURE(EEXIST, NULL),
                FAILURE(EFBIG, NULL),
                FAILURE(EINVAL, NULL),
                FAILURE(EIO, "Input/output error"),
                FAILURE(EISDIR, NULL),
                FAILURE(ELOOP, "Too many levels of symbolic links"),
                FAILURE(EMFILE, "Too many open files"),
                FAILURE(ENAMETOOLONG, "File name too long"),
                FAILURE(ENODEV, NULL),
                FAILURE(ENOENT, NULL),
                FAILURE(ENOMEM, "Cannot allocate memory"),
                FAILURE(ENOSPC, NULL),
                FAILURE(ENOSYS, NULL),
                FAILURE(ENOTDIR, NULL),
                FAILURE(ENXIO, NULL),
                FAILURE(EPERM, NULL),
                FAILURE(EPIPE, NULL),
                FAILURE(EROFS, NULL),
                FAILURE(ESPIPE, "Illegal seek"),
                FAILURE(ETXTBSY, NULL),
                FAILURE(EXDEV, "Invalid cross-device link")};

const char *lap_strerror(int number) {
    for (size_t index = 0; index < LAP_COUNT(failures); index++)
        if (failures[index].number == number && failures[index].words)
            return failures[index].words;
    return lap_real_strerror(number);
}

int lap_node_fail(const char *code) {
    for (size_t index = 0; index < LAP_COUNT(failures); index++)
        if (strcmp(failures[index].code, code) == 0)
            return errno = failures[index].number;
    return errno = EIO;
}
