#include "queue/folder.h"

#include "base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_private_or_absent(const char *path, gpulap_error *error) {
    struct stat about;
    if (lstat(path, &about) != 0)
        return errno == ENOENT || lap_fail_on(error, "use the queue folder", path);
    const char *fault = !S_ISDIR(about.st_mode)       ? "it is not a folder"
                        : about.st_uid != geteuid()   ? "it belongs to another user"
                        : (about.st_mode & 0077) != 0 ? "others have access to it; chmod it to 700"
                                                      : NULL;
    if (fault)
        lap_fail(error, GPULAP_ERROR_FILE, "cannot use the queue folder %s: %s", path, fault);
    return !fault;
}

static const char *runtime_folder(void) {
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    return runtime && *runtime == '/' ? runtime : "";
}

uint32_t lap_queue_folder_id(unsigned gpu) {
    char text[PATH_MAX];
    lap_path(text, "%u of user %u in %s", gpu, geteuid(), runtime_folder());
    return (uint32_t)(lap_hash_text(text) >> 16);
}

/* Its owner could swap the queue's folder for another. Root's, such as /tmp, are for all to use. */
static bool may_hold_queues(const char *runtime) {
    struct stat about;
    return access(runtime, X_OK) == 0 && stat(runtime, &about) == 0 &&
           (about.st_uid == geteuid() || about.st_uid == 0);
}

bool lap_find_queue_folder(char folder[PATH_MAX], unsigned gpu, gpulap_error *error) {
    const char *runtime = runtime_folder();
    char top[PATH_MAX];
    bool named = may_hold_queues(runtime) ? lap_path(top, "%s/gpulap", runtime)
                                          : lap_path(top, "/tmp/gpulap-%u", geteuid());
    if (!named || !lap_path(folder, "%s/gpu%u", top, gpu))
        return lap_fail_on(error, "use", "XDG_RUNTIME_DIR");
    return is_private_or_absent(top, error);
}

static bool make_folder(const char *path, gpulap_error *error) {
    return mkdir(path, 0700) == 0 || errno == EEXIST || lap_fail_on(error, "make", path);
}

bool lap_make_queue_folder(const char *folder, gpulap_error *error) {
    char top[PATH_MAX], turns[PATH_MAX];
    lap_path(top, "%.*s", (int)(strrchr(folder, '/') - folder), folder);
    lap_path(turns, "%s/turns", folder);
    /* Checked again, since under /tmp another user may have just made it. */
    return make_folder(top, error) && is_private_or_absent(top, error) &&
           make_folder(folder, error) && make_folder(turns, error);
}

bool lap_make_pgpu_alias(const char *folder, char alias_folder[PATH_MAX], gpulap_error *error) {
    char program[PATH_MAX], alias[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    if (length < 0)
        return lap_fail_on(error, "read", "/proc/self/exe");
    program[length] = '\0';
    if (strchr(folder, ':')) {
        lap_fail(error, GPULAP_ERROR_FILE, "cannot put %s on the PATH: it has a colon", folder);
        return false;
    }
    /* Each copy of gpulap has its own, so that a job keeps the one that started it. */
    lap_path(alias_folder, "%s/bin-%016" PRIx64, folder, lap_hash_text(program));
    if (!lap_path(alias, "%s/pgpu", alias_folder))
        return lap_fail_on(error, "make", alias);
    struct stat about;
    return lstat(alias, &about) == 0 ||
           (make_folder(alias_folder, error) &&
            (symlink(program, alias) == 0 || errno == EEXIST || lap_fail_on(error, "make", alias)));
}
