#include "cli/record/paths.h"

#include <stdio.h>

lap_folder_path lap_path_in(const char *folder, const char *name) {
    lap_folder_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

bool lap_write_file(lap_folder_path path, const void *bytes, size_t count) {
    FILE *file = fopen(path.text, "wb");
    bool written = file && fwrite(bytes, 1, count, file) == count;
    return file && fclose(file) == 0 && written;
}
