#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <wchar.h>
#include <windows.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

/* Returns `succeeded`, and otherwise puts the system's error in errno. */
static bool checked(bool succeeded) {
    if (succeeded)
        return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    case ERROR_INVALID_NAME:
        errno = EINVAL;
        break;
    default:
        errno = EACCES;
    }
    return false;
}

static HANDLE handle_of(FILE *file) {
    return (HANDLE)_get_osfhandle(_fileno(file)); /* NOLINT(*-to-ptr) */
}

bool lap_widen_path(const char *path, wchar_t wide[LAP_PATH_BYTES]) {
    return checked(
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LAP_PATH_BYTES) ||
        MultiByteToWideChar(CP_ACP, 0, path, -1, wide, LAP_PATH_BYTES));
}

static bool widen_in_full(const char *path, wchar_t full[LAP_PATH_BYTES]) {
    wchar_t wide[LAP_PATH_BYTES];
    if (!lap_widen_path(path, wide))
        return false;
    DWORD length = GetFullPathNameW(wide, LAP_PATH_BYTES, full, NULL);
    errno = ENAMETOOLONG;
    return checked(length > 0) && length < LAP_PATH_BYTES;
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static lap_file_facts facts_of(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION about;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &about))
        return (lap_file_facts){.type = LAP_FILE_DEVICE};
    return (lap_file_facts){.type = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY
                                        ? LAP_FILE_FOLDER
                                        : LAP_FILE_REGULAR,
                            .volume = about.dwVolumeSerialNumber,
                            .number = joined(about.nFileIndexHigh, about.nFileIndexLow),
                            .size = joined(about.nFileSizeHigh, about.nFileSizeLow),
                            .modified = joined(about.ftLastWriteTime.dwHighDateTime,
                                               about.ftLastWriteTime.dwLowDateTime)};
}

lap_file_facts lap_facts_of_path(const char *path) {
    wchar_t full[LAP_PATH_BYTES];
    if (!widen_in_full(path, full))
        return (lap_file_facts){0};
    /* Opening a named pipe would use up its connection. */
    if (wcsncmp(full, L"\\\\.\\", 4) == 0)
        return (lap_file_facts){.type = LAP_FILE_DEVICE};
    HANDLE handle =
        CreateFileW(full, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (!checked(handle != INVALID_HANDLE_VALUE))
        return (lap_file_facts){0};
    lap_file_facts facts = facts_of(handle);
    CloseHandle(handle);
    return facts;
}

lap_file_facts lap_facts_of_file(FILE *file) {
    return facts_of(handle_of(file));
}

/* Links need no following: a file that exists is always written in place. */
bool lap_resolve_path(const char *path, char resolved[LAP_PATH_BYTES]) {
    wchar_t full[LAP_PATH_BYTES];
    return widen_in_full(path, full) &&
           checked(WideCharToMultiByte(CP_UTF8, 0, full, -1, resolved, LAP_PATH_BYTES, NULL, NULL));
}

bool lap_names_open_file(const char *path) {
    (void)path;
    return false;
}

static FILE *as_stream(HANDLE handle, const char *mode) {
    if (!checked(handle != INVALID_HANDLE_VALUE))
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)handle, _O_NOINHERIT);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!file)
        _close(descriptor);
    return file;
}

FILE *lap_open_file(const char *path, lap_opening opening) {
    static const struct {
        DWORD access, creation;
        const char *mode;
    } ways[] = {[LAP_OPEN_TO_READ] = {GENERIC_READ, OPEN_EXISTING, "rb"},
                [LAP_OPEN_TO_WRITE] = {GENERIC_WRITE, OPEN_EXISTING, "wb"},
                [LAP_OPEN_OR_CREATE] = {GENERIC_WRITE, OPEN_ALWAYS, "wb"},
                [LAP_CREATE_NEW] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW, "w+b"},
                [LAP_CREATE_PRIVATE] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW, "w+b"}};
    wchar_t wide[LAP_PATH_BYTES];
    if (!lap_widen_path(path, wide))
        return NULL;
    return as_stream(
        CreateFileW(wide, ways[opening].access, SHARE_ALL, NULL, ways[opening].creation, 0, NULL),
        ways[opening].mode);
}

/* tmpfile would make it at the root of the drive. */
FILE *lap_open_temporary_file(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!checked(GetTempPathW(ARRAYSIZE(folder), folder) &&
                 GetTempFileNameW(folder, L"lap", 0, path)))
        return NULL;
    return as_stream(CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING,
                                 FILE_FLAG_DELETE_ON_CLOSE, NULL),
                     "w+b");
}

FILE *lap_reopen_file(FILE *file) {
    HANDLE self = GetCurrentProcess(), second;
    return checked(DuplicateHandle(self, handle_of(file), self, &second, 0, FALSE,
                                   DUPLICATE_SAME_ACCESS))
               ? as_stream(second, "rb")
               : NULL;
}

/* A locked byte cannot be read, so this one lies past the end of any file. */
static OVERLAPPED locked_byte(void) {
    OVERLAPPED place = {0};
    place.OffsetHigh = 1U << 30;
    return place;
}

bool lap_lock_file(FILE *file) {
    OVERLAPPED place = locked_byte();
    return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                      &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

void lap_unlock_file(FILE *file) {
    OVERLAPPED place = locked_byte();
    UnlockFileEx(handle_of(file), 0, 1, 0, &place);
}

/* Every file here has an access list. */
bool lap_imitate_file(FILE *file, const char *path) {
    (void)file;
    (void)path;
    return false;
}

bool lap_seek_file(FILE *file, uint64_t offset) {
    return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

bool lap_cut_file(FILE *file, uint64_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (int64_t)size};
    return checked(
        SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end));
}

bool lap_sync_file(FILE *file) {
    return fflush(file) == 0 && checked(FlushFileBuffers(handle_of(file)));
}

bool lap_move_file(const char *from, const char *to) {
    wchar_t wide_from[LAP_PATH_BYTES], wide_to[LAP_PATH_BYTES];
    return lap_widen_path(from, wide_from) && lap_widen_path(to, wide_to) &&
           checked(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING));
}

void lap_remove_file(const char *path) {
    wchar_t wide[LAP_PATH_BYTES];
    if (lap_widen_path(path, wide))
        DeleteFileW(wide);
}

bool lap_create_folder(const char *path) {
    wchar_t wide[LAP_PATH_BYTES];
    return lap_widen_path(path, wide) && checked(CreateDirectoryW(wide, NULL));
}

unsigned long lap_process_number(void) {
    return GetCurrentProcessId();
}
