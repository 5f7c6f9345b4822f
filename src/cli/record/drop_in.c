#include "cli/record/drop_in.h"

#include "cli/helpers.h"
#include "cli/record/folder.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PATTERN_BYTES = 1 << 20
};

/* The pattern has room for a path at each of two runs of one character. */
static bool fill_in(char *pattern, size_t size, char filler, const char *path) {
    char room[PATH_MAX];
    memset(room, filler, sizeof room);
    char *found = memmem(pattern, size, room, sizeof room);
    if (found)
        memcpy(found, path, strlen(path) + 1);
    return found != NULL;
}

bool lap_offer_drop_in(const char *folder, const char *real) {
    static char pattern[MAX_PATTERN_BYTES];
    char pattern_path[PATH_MAX], capture[PATH_MAX], library[PATH_MAX];
    if (!realpath(real, library))
        return lap_complain(false, "cannot find %s: %s", real, strerror(errno));
    if (!lap_find_helper("lib/gpulap/libgpulap-drop-in.so", pattern_path) ||
        !lap_find_helper(LAP_PRELOAD_PATH, capture))
        return false;
    FILE *file = fopen(pattern_path, "rb");
    size_t size = file ? fread(pattern, 1, sizeof pattern, file) : 0;
    if (file)
        fclose(file);
    if (!fill_in(pattern, size, '1', capture) || !fill_in(pattern, size, '2', library))
        return lap_complain(false, "%s is damaged or unreadable", pattern_path);
    lap_folder_path path = lap_path_in(folder, "libgpulap-drop-in.so");
    return (lap_write_file(path, pattern, size) && setenv("WGPU_LIB_PATH", path.text, 1) == 0) ||
           lap_complain(false, "cannot write %s: %s", path.text, strerror(errno));
}
