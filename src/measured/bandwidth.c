#include "measured/bandwidth.h"

#include "base/hash.h"
#include "base/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct file_text {
    char text[LAP_MAX_NAME_BYTES + 64];
} file_text;

static file_text spell(uint64_t bytes_per_second, uint64_t cache_bytes, const char *device) {
    file_text file;
    snprintf(file.text, sizeof file.text, "%" PRIu64 " %" PRIu64 " %.*s\n", bytes_per_second,
             cache_bytes, LAP_MAX_NAME_BYTES, device);
    return file;
}

bool lap_bandwidth_path(const char *device, char path[LAP_PATH_BYTES]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    bool named = cache && *cache == '/';
    const char *folder = named ? cache : getenv("HOME");
    return *device && folder && *folder &&
           snprintf(path, LAP_PATH_BYTES, "%s%s/gpulap/bandwidth-%016" PRIx64, folder,
                    named ? "" : "/.cache", lap_hash_text(device)) < LAP_PATH_BYTES;
}

bool lap_write_bandwidth(const char *path, const char *device, lap_bandwidth bandwidth) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    file_text text = spell((uint64_t)bandwidth.bytes_per_second, bandwidth.cache_bytes, device);
    bool written = fputs(text.text, file) >= 0;
    return fclose(file) == 0 && written;
}

lap_bandwidth lap_parse_bandwidth(const char *text, const char *device) {
    char *end;
    uint64_t rate = strtoull(text, &end, 10), cache_bytes = strtoull(end, NULL, 10);
    /* Only a whole file, as gpulap writes it, is believed. */
    bool whole = rate > 0 && (rate | cache_bytes) >> 53 == 0 &&
                 strcmp(text, spell(rate, cache_bytes, device).text) == 0;
    return whole ? (lap_bandwidth){(double)rate, cache_bytes} : (lap_bandwidth){0};
}

lap_bandwidth lap_recall_bandwidth(const char *device) {
    char path[LAP_PATH_BYTES];
    file_text found = {""};
    if (!lap_bandwidth_path(device, path) || lap_facts_of_path(path).type != LAP_FILE_REGULAR)
        return (lap_bandwidth){0};
    FILE *file = lap_open_file(path, LAP_OPEN_TO_READ);
    if (file) {
        found.text[fread(found.text, 1, sizeof found.text - 1, file)] = '\0';
        fclose(file);
    }
    return lap_parse_bandwidth(found.text, device);
}
