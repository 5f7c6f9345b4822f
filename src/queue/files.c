#include "queue/files.h"

#include "base/hash.h"
#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool lap_path(char path[PATH_MAX], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    if (length >= PATH_MAX)
        errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

bool lap_user_path(char path[PATH_MAX], const char *variable, const char *usual, const char *tail) {
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && *folder == '/')
        return lap_path(path, "%s/%s", folder, tail);
    errno = ENOENT;
    return home && *home && lap_path(path, "%s/%s/%s", home, usual, tail);
}

static int open_within(const char *folder, const char *name, int flags) {
    char path[PATH_MAX];
    return lap_path(path, "%s/%s", folder, name) ? open(path, flags | O_CLOEXEC, 0600) : -1;
}

bool lap_read_text(const char *folder, const char *name, char *text, size_t size) {
    int file = open_within(folder, name, O_RDONLY);
    ssize_t length = file < 0 ? -1 : read(file, text, size - 1);
    text[LAP_MAX(length, 0)] = '\0';
    if (file >= 0)
        close(file);
    return length >= 0;
}

bool lap_write_text(const char *folder, const char *name, const char *text) {
    int file = open_within(folder, name, O_WRONLY | O_CREAT | O_TRUNC);
    if (file < 0)
        return false;
    bool written = write(file, text, strlen(text)) == (ssize_t)strlen(text);
    close(file);
    return written;
}

const char *lap_line_value(const char *text, const char *key) {
    size_t length = strlen(key);
    while (strncmp(text, key, length) != 0) {
        text = strchr(text, '\n');
        if (!text)
            return NULL;
        text++;
    }
    return text + length + strspn(text + length, " \t");
}

int64_t lap_line_number(const char *text, const char *key) {
    const char *value = lap_line_value(text, key);
    int64_t number = value && isdigit((unsigned char)*value) ? strtoll(value, NULL, 10) : -1;
    return number == INT64_MAX ? -1 : number;
}

int lap_move_past_scripts(int file) {
    int moved = fcntl(file, F_DUPFD_CLOEXEC, 100);
    if (moved < 0)
        return file;
    close(file);
    return moved;
}

uint32_t lap_hash_inode(const struct stat *about) {
    char text[48];
    snprintf(text, sizeof text, "%ju of %ju.", (uintmax_t)about->st_ino, (uintmax_t)about->st_dev);
    return (uint32_t)(lap_hash_text(text) >> 16);
}

int64_t lap_unix_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / GPULAP_MILLISECOND;
}

bool lap_fail_on(gpulap_error *error, const char *verb, const char *path) {
    lap_fail(error, GPULAP_ERROR_FILE, "cannot %s %s: %s", verb, path, strerror(errno));
    return false;
}
