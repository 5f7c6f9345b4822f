/* Also for Emscripten, whose file system has one process and no disk. */
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <gpulap/base.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

_Static_assert(PATH_MAX <= LAP_PATH_BYTES, "realpath needs room for any path");

static lap_file_facts facts_from(const struct stat *status) {
#ifdef __APPLE__
    struct timespec modified = status->st_mtimespec;
#else
    struct timespec modified = status->st_mtim;
#endif
    return (lap_file_facts){.type = S_ISREG(status->st_mode)    ? LAP_FILE_REGULAR
                                    : S_ISDIR(status->st_mode)  ? LAP_FILE_FOLDER
                                    : S_ISFIFO(status->st_mode) ? LAP_FILE_PIPE
                                                                : LAP_FILE_DEVICE,
                            .volume = status->st_dev,
                            .number = status->st_ino,
                            .size = (uint64_t)status->st_size,
                            .modified = (uint64_t)modified.tv_sec * GPULAP_SECOND +
                                        (uint64_t)modified.tv_nsec};
}

lap_file_facts lap_facts_of_path(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? facts_from(&status) : (lap_file_facts){0};
}

lap_file_facts lap_facts_of_file(FILE *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 ? facts_from(&status) : (lap_file_facts){0};
}

static bool append(char path[LAP_PATH_BYTES], const char *more) {
    size_t length = strlen(path), room = LAP_PATH_BYTES - length;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + length, room, "%s", more) < room;
}

static char *last_name(char *path) {
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool lap_resolve_path(const char *path, char resolved[LAP_PATH_BYTES]) {
    char at[LAP_PATH_BYTES] = "", name[LAP_PATH_BYTES];
    if (!append(at, path))
        return false;
    /* realpath refuses a loop of links, so this one ends. */
    while (!realpath(at, resolved)) {
        if (errno != ENOENT || !*last_name(at))
            return false;
        ssize_t length = readlink(at, name, sizeof name - 1);
        if (length < 0) {
            snprintf(name, sizeof name, "/%s", last_name(at));
            *last_name(at) = '\0';
            return realpath(*at ? at : ".", resolved) &&
                   append(resolved, name + (strcmp(resolved, "/") == 0));
        }
        name[length] = '\0';
        *(*name == '/' ? at : last_name(at)) = '\0';
        if (!append(at, name))
            return false;
    }
    return true;
}

static FILE *as_stream(int descriptor, const char *mode) {
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

FILE *lap_open_file(const char *path, lap_opening opening) {
    static const struct {
        int flags;
        mode_t permissions;
        const char *mode;
    } ways[] = {[LAP_OPEN_TO_READ] = {O_RDONLY, 0, "r"},
                [LAP_OPEN_TO_WRITE] = {O_WRONLY, 0, "w"},
                [LAP_OPEN_OR_CREATE] = {O_WRONLY | O_CREAT, 0666, "w"},
                [LAP_CREATE_NEW] = {O_RDWR | O_CREAT | O_EXCL, 0666, "w+"},
                [LAP_CREATE_PRIVATE] = {O_RDWR | O_CREAT | O_EXCL, 0600, "w+"}};
    return as_stream(
        open(path, ways[opening].flags | O_CLOEXEC | O_NOCTTY, ways[opening].permissions),
        ways[opening].mode);
}

FILE *lap_open_temporary_file(void) {
    FILE *file = tmpfile();
    if (file)
        fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    return file;
}

FILE *lap_reopen_file(FILE *file) {
    return as_stream(fcntl(fileno(file), F_DUPFD_CLOEXEC, 0), "r");
}

#ifdef __EMSCRIPTEN__
bool lap_lock_file(FILE *file) {
    (void)file;
    return true;
}

void lap_unlock_file(FILE *file) {
    (void)file;
}

bool lap_sync_file(FILE *file) {
    return fflush(file) == 0;
}
#else
/* POSIX's own locks would go whenever the program closed the file after reading it. */
bool lap_lock_file(FILE *file) {
    return flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void lap_unlock_file(FILE *file) {
    flock(fileno(file), LOCK_UN);
}

bool lap_sync_file(FILE *file) {
    return fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOSYS);
}
#endif

bool lap_imitate_file(FILE *file, const char *path) {
#ifdef __linux__
    static const char list[] = "system.posix_acl_access";
    if (getxattr(path, list, NULL, 0) > 0 || fgetxattr(fileno(file), list, NULL, 0) > 0)
        return false;
#endif
    struct stat model;
    return stat(path, &model) == 0 && fchown(fileno(file), model.st_uid, model.st_gid) == 0 &&
           fchmod(fileno(file), model.st_mode & 0777) == 0 && model.st_nlink <= 1;
}

bool lap_seek_file(FILE *file, uint64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool lap_cut_file(FILE *file, uint64_t size) {
    return ftruncate(fileno(file), (off_t)size) == 0;
}

bool lap_move_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void lap_remove_file(const char *path) {
    unlink(path);
}

bool lap_create_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

unsigned long lap_process_number(void) {
    return (unsigned long)getpid();
}
