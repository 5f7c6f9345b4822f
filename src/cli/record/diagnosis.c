#include "cli/record/diagnosis.h"

#include "cli/record/folder.h"
#include "console/complaints.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_DISTINCT_NOTES = 256
};

#define LINK_ADVICE "Link WebGPU dynamically, or add gpulap's link-time capture (docs/record.md)."

typedef struct notes {
    char *items[MAX_DISTINCT_NOTES]; /* Each begins with its kind. */
    size_t count;
} notes;

static void read_notes(notes *all, const char *folder) {
    FILE *file = fopen(lap_path_in(folder, LAP_NOTES_FILE).text, "rb");
    char *note = NULL;
    for (size_t size = 0; file && getdelim(&note, &size, '\0', file) > 0;) {
        /* A script's many programs must not crowd out the rest. */
        bool keep = all->count < MAX_DISTINCT_NOTES / (*note == LAP_NOTE_PROGRAM ? 2 : 1);
        for (size_t index = 0; keep && index < all->count; index++)
            keep = strcmp(note, all->items[index]) != 0;
        if (keep && (all->items[all->count] = strdup(note)))
            all->count++;
    }
    free(note);
    if (file)
        fclose(file);
}

/* The text of the first of this kind, or NULL. */
static const char *find(const notes *all, lap_note_kind kind) {
    for (size_t index = 0; index < all->count; index++)
        if (all->items[index][0] == (char)kind)
            return all->items[index] + 1;
    return NULL;
}

/* What the strings in a program say of the WebGPU built into it, or NULL. */
static const char *built_in_webgpu(const char *path) {
    static const char statically[] =
        "has WebGPU linked statically, so no preloaded library can see "
        "its calls. " LINK_ADVICE;
    static const char rust[] =
        "uses Rust's wgpu, which bypasses webgpu.h. gpulap cannot see its "
        "calls; the wgpu-profiler crate can, and gpulap report reads its traces.";
    static const char browser[] =
        "is a browser. To record a page, use gpulap's npm package (docs/browser.md).";
    static const struct {
        const char *mark, *meaning;
    } signs[] = {{"enable-unsafe-webgpu", browser},
                 {"timestamp_quantization", statically}, /* Dawn, even if stripped. */
                 {"wgpuCreateInstance", statically},
                 {"wgpuDeviceCreate", statically},
                 {"wgpu_core", rust},
                 {"wgpu-core", rust},
                 {"wgpu_hal", rust},
                 {"wgpu-hal", rust}};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t size = file >= 0 && fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (file >= 0)
        close(file);
    if (bytes == MAP_FAILED)
        return NULL;
    const char *meaning = NULL;
    for (size_t index = 0; !meaning && index < LAP_COUNT(signs); index++)
        if (memmem(bytes, size, signs[index].mark, strlen(signs[index].mark)))
            meaning = signs[index].meaning;
    munmap(bytes, size);
    return meaning;
}

static bool explain_by_contents(const notes *all) {
    char own[PATH_MAX] = "";
    bool knows_own = realpath("/proc/self/exe", own) != NULL;
    /* A library is noted after its program, and a program after its launcher. */
    for (size_t index = all->count; index-- > 0;) {
        const char *path = all->items[index] + 1;
        bool other_program = path[-1] == LAP_NOTE_PROGRAM && !(knows_own && strcmp(path, own) == 0);
        const char *meaning = other_program ? built_in_webgpu(path) : NULL;
        if (meaning)
            return lap_complain(true, "nothing was captured: %s %s", path, meaning);
    }
    return false;
}

static void explain_nothing(const notes *all, bool failed) {
    const char *opened = find(all, LAP_NOTE_OPENED), *why = NULL;
    if (find(all, LAP_NOTE_PASSES))
        why = "the program submitted passes, but no frame came back. It ended before the --skip "
              "was over, or abruptly before its first results.";
    else if (find(all, LAP_NOTE_MESSAGE))
        why = "see above.";
    else if (find(all, LAP_NOTE_DEVICE))
        why = "the program made a WebGPU device, but submitted no compute or render pass.";
    else if (find(all, LAP_NOTE_CALLED))
        why = "the program called WebGPU, but got no device. Check that it finds an adapter.";
    else if (!opened && find(all, LAP_NOTE_LINKED))
        why = "the program links WebGPU, but made no WebGPU calls. Check its arguments.";
    else if (!find(all, LAP_NOTE_PROGRAM))
        why =
            "the capture library was not loaded. The program is statically linked, set-user-ID, or "
            "built for another system. " LINK_ADVICE;

    if (why)
        lap_complain(0, "nothing was captured: %s", why);
    else if (opened)
        lap_complain(0,
                     "nothing was captured: the program opened %s, but no call to it was seen. If "
                     "it made some, "
                     "they bypass the preloaded dlsym: give that path to --drop-in, and have the "
                     "program open $WGPU_LIB_PATH.",
                     opened);
    else if (!explain_by_contents(all))
        lap_complain(
            0, "nothing was captured: no WebGPU calls were seen%s",
            failed
                ? " before the program failed."
                : ". Check that the program "
                  "uses wgpu-native or Dawn, and that nothing on the way to it clears LD_PRELOAD "
                  "or " LAP_FOLDER_VARIABLE ".");
}

bool lap_explain(const char *folder, bool captured, bool failed) {
    notes all = {0};
    read_notes(&all, folder);
    for (size_t index = 0; index < all.count; index++)
        if (all.items[index][0] == LAP_NOTE_MESSAGE)
            lap_complain(0, "%s", all.items[index] + 1);
    if (!captured)
        explain_nothing(&all, failed);
    bool made_device = find(&all, LAP_NOTE_DEVICE) != NULL;
    for (size_t index = 0; index < all.count; index++)
        free(all.items[index]);
    return made_device;
}
