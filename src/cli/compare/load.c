#include "cli/compare/load.h"

#include "cli/renames.h"
#include "compare/baseline.h"
#include "compare/digest.h"
#include "console/complaints.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A pipe is copied, since a file is read once to learn its kind and again for its contents. */
static FILE *open_seekable(const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file || (fseek(file, 0, SEEK_CUR) == 0 && ftell(file) == 0))
        return file;
    FILE *copy = tmpfile();
    char chunk[BUFSIZ];
    for (size_t length; copy && (length = fread(chunk, 1, sizeof chunk, file)) > 0;)
        fwrite(chunk, 1, length, copy);
    bool copied = copy && !ferror(file) && fflush(copy) == 0 && !ferror(copy);
    int cause = errno;
    fclose(file);
    if (copied)
        rewind(copy);
    else if (copy)
        fclose(copy);
    errno = cause;
    return copied ? copy : NULL;
}

static lap_baseline_scan scan_file(FILE *file) {
    lap_baseline_scan scan = {0};
    char chunk[BUFSIZ];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, file)) > 0;)
        if (!lap_scan_for_baseline(&scan, chunk, length))
            break;
    rewind(file);
    return scan;
}

static bool load_baseline(lap_evidence *evidence, FILE *file, size_t bytes, gpulap_error *error) {
    char *text = malloc(bytes + 1);
    if (!text)
        return lap_out_of_memory(error);
    text[fread(text, 1, bytes, file)] = '\0';
    evidence->renames = &lap_reading_renames;
    bool loaded = lap_read_baseline(evidence, text, error);
    free(text);
    return loaded;
}

bool lap_load_run(lap_evidence *evidence, lap_side *side, FILE *file, gpulap_error *error) {
    lap_digestion *all = lap_begin_digestion();
    if (!all)
        return lap_out_of_memory(error);
    evidence->renames = &lap_reading_renames;
    lap_recording *recording =
        lap_read_renamed(file, false, evidence->renames, lap_digest_frame, all, error);
    bool added = lap_end_digestion(all, recording, evidence, side, error);
    lap_recording_free(recording);
    return added;
}

/* A recording joins the side, or makes one if that is NULL. */
static bool load_file(lap_evidence *evidence, lap_side *side, const char *path) {
    FILE *file = open_seekable(path);
    if (!file)
        return lap_complain(false, "cannot read %s: %s", path, strerror(errno));
    gpulap_error error = {0};
    lap_baseline_scan scan = side ? (lap_baseline_scan){0} : scan_file(file);
    bool loaded;
    if (scan.is_baseline) {
        loaded =
            lap_baseline_fits(&scan, &error) && load_baseline(evidence, file, scan.bytes, &error);
    } else {
        side = side ? side : lap_add_side(evidence, path, &error);
        loaded = side && lap_load_run(evidence, side, file, &error);
    }
    fclose(file);
    return loaded || lap_complain(false, "cannot read %s: %s", path, error.message);
}

typedef LAP_ARRAY(char *) paths;

static bool list_recordings(DIR *folder, const char *path, paths *found) {
    static const char ending[] = ".json";
    for (struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name, *dot = strrchr(name, '.');
        if (*name == '.' || !dot || strcmp(dot, ending) != 0)
            continue;
        if (found->count == LAP_MAX_RUNS)
            return lap_complain(false, "%s holds over %d recordings", path, LAP_MAX_RUNS);
        size_t size = strlen(path) + strlen(name) + 2;
        char *whole = LAP_RESERVE(&lap_heap, *found, found->count + 1) ? malloc(size) : NULL;
        if (!whole)
            return lap_complain(false, "out of memory");
        snprintf(whole, size, "%s/%s", path, name);
        found->items[found->count++] = whole;
    }
    return found->count > 0 || lap_complain(false, "%s holds no recording named *.json", path);
}

/* Shorter first, so that 2 comes before 10: the order stands for time. */
static int by_number(const void *a, const void *b) {
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    int longer = (strlen(first) > strlen(second)) - (strlen(first) < strlen(second));
    return longer ? longer : strcmp(first, second);
}

static bool load_folder(lap_evidence *evidence, DIR *folder, const char *path) {
    paths found = {0};
    gpulap_error error;
    lap_side *side = lap_add_side(evidence, path, &error);
    bool loaded =
        side ? list_recordings(folder, path, &found) : lap_complain(false, "%s", error.message);
    if (found.count > 1)
        qsort(found.items, found.count, sizeof *found.items, by_number);
    for (size_t index = 0; index < found.count; index++) {
        loaded = loaded && load_file(evidence, side, found.items[index]);
        free(found.items[index]);
    }
    free(found.items);
    return loaded;
}

bool lap_load_sides(lap_evidence *evidence, const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return load_file(evidence, NULL, path);
    bool loaded = load_folder(evidence, folder, path);
    closedir(folder);
    return loaded;
}
