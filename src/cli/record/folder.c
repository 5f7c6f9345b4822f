#include "cli/record/folder.h"

#include "channel/layer_calls.h"
#include "cli/helpers.h"
#include "cli/record/environment.h"
#include "console/complaints.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The loader splits its list of libraries at these, and has no way to quote them. */
static bool needs_link(const char *path) {
    return strpbrk(path, " :$") != NULL;
}

static bool fill(const char *folder, const lap_settings *settings, const char *libraries) {
    lap_folder_path link = lap_path_in(folder, "libraries");
    if (needs_link(libraries)) {
        if (symlink(libraries, link.text) != 0)
            return false;
        libraries = link.text;
    }
    return lap_write_file(lap_path_in(folder, LAP_SETTINGS_FILE), settings, sizeof *settings) &&
           lap_write_file(lap_path_in(folder, LAP_NOTES_FILE), "", 0) &&
           lap_write_file(lap_path_in(folder, LAP_WHOLE_FILE), "", 0) &&
           lap_set_environment(folder, libraries, settings->api);
}

bool lap_has_layer(void) {
    char libraries[PATH_MAX];
    return lap_find_helper(LAP_LIBRARIES_PATH, libraries) &&
           access(lap_path_in(libraries, LAP_LAYER_FILE).text, F_OK) == 0;
}

bool lap_make_folder(char folder[PATH_MAX], const lap_settings *settings) {
    char libraries[PATH_MAX];
    if (!lap_find_helper(LAP_PRELOAD_PATH, libraries) ||
        !lap_find_helper(LAP_LIBRARIES_PATH, libraries))
        return false;
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || (needs_link(libraries) && needs_link(parent)))
        parent = "/tmp";
    snprintf(folder, PATH_MAX, "%s/gpulap-XXXXXX", parent);
    bool made = mkdtemp(folder) != NULL;
    if (made && fill(folder, settings, libraries))
        return true;
    lap_complain(false, "cannot make a temporary folder in %s: %s", parent, strerror(errno));
    if (made)
        lap_remove_folder(folder);
    return false;
}

void lap_remove_folder(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    /* A program that is still running may add a file meanwhile. */
    for (int tries = 0; rmdir(folder) != 0 && tries < 10; tries++) {
        rewinddir(listing);
        for (struct dirent *entry; (entry = readdir(listing));)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}
