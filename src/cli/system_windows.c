#include "cli/system.h"

#include "cli/text.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

#include <shellapi.h>
#include <wincrypt.h>

void lap_set_up_streams(void) {
    for (int stream = 0; stream <= 2; stream++)
        _setmode(stream, _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
}

bool lap_full_path(const char *path, char full[PATH_MAX]) {
    return _fullpath(full, path, PATH_MAX) != NULL;
}

bool lap_move_file(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *about) {
    if (strcmp(path, "-") == 0)
        return GetFileInformationByHandle(GetStdHandle(STD_INPUT_HANDLE), about);
    HANDLE file =
        CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    bool known = GetFileInformationByHandle(file, about);
    CloseHandle(file);
    return known;
}

bool lap_is_same_file(const char *first, const char *second) {
    BY_HANDLE_FILE_INFORMATION a, b;
    return identify(first, &a) && identify(second, &b) &&
           a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
           a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
}

bool lap_make_temporary_page(char path[PATH_MAX]) {
    char folder[PATH_MAX - 32];
    DWORD length = GetTempPathA(sizeof folder, folder);
    if (length == 0 || length >= sizeof folder)
        return lap_complain(false, "cannot find the folder for temporary files");
    snprintf(path, PATH_MAX, "%sgpulap-%lu.html", folder, GetCurrentProcessId());
    return true;
}

bool lap_show_page(char *path) {
    SHELLEXECUTEINFOA request = {
        .cbSize = sizeof request, .fMask = SEE_MASK_NOASYNC, .lpFile = path, .nShow = SW_SHOW};
    return ShellExecuteExA(&request)
               ? lap_complain(true, "opened %s", path)
               : lap_complain(false, "no browser could open the page. It is at %s", path);
}

void lap_base64(const unsigned char *bytes, size_t length, char *text, size_t room) {
    *text = '\0';
    CryptBinaryToStringA(bytes, (DWORD)length, CRYPT_STRING_BASE64 | CRYPT_STRING_NOCRLF, text,
                         &(DWORD){(DWORD)room});
}
