#include "cli/system.h"

#include "base/files.h"
#include "console/complaints.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

#include <shellapi.h>
#include <stdio.h>
#include <wincrypt.h>

void lap_set_up_streams(void) {
    for (int stream = 0; stream <= 2; stream++)
        _setmode(stream, _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
}

/* There are no such signals. An interrupted command leaves its draft. */
void lap_guard_draft(const char *draft) {
    (void)draft;
}

void lap_hold_signals(void) {}

void lap_stop_guarding_draft(void) {}

bool lap_make_temporary_page(char path[PATH_MAX]) {
    char folder[PATH_MAX - 32];
    DWORD length = GetTempPathA(sizeof folder, folder);
    if (length == 0 || length >= sizeof folder)
        return lap_complain(false, "cannot find the folder for temporary files");
    snprintf(path, PATH_MAX, "%sgpulap-%lu.html", folder, GetCurrentProcessId());
    return true;
}

bool lap_show_page(const char *path) {
    wchar_t wide[LAP_PATH_BYTES];
    SHELLEXECUTEINFOW request = {
        .cbSize = sizeof request, .fMask = SEE_MASK_NOASYNC, .lpFile = wide, .nShow = SW_SHOW};
    return lap_widen_path(path, wide) && ShellExecuteExW(&request)
               ? lap_complain(true, "opened %s", path)
               : lap_complain(false, "no browser could open the page. It is at %s", path);
}

void lap_base64(const unsigned char *bytes, size_t length, char *text, size_t room) {
    *text = '\0';
    CryptBinaryToStringA(bytes, (DWORD)length, CRYPT_STRING_BASE64 | CRYPT_STRING_NOCRLF, text,
                         &(DWORD){(DWORD)room});
}
