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

#define LINK_ADVICE                                                                                \
    "link WebGPU dynamically, or add gpulap's link-time capture (docs/reference/record.md)."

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

static void free_notes(notes *all) {
    for (size_t index = 0; index < all->count; index++)
        free(all->items[index]);
}

/* Whether the layer timed a device of the program that left this message. */
static bool fell_to_layer(const notes *all, const char *message) {
    for (size_t index = 0; index < all->count; index++) {
        const char *program = all->items[index] + 1;
        if (program[-1] == LAP_NOTE_VULKAN_DEVICE &&
            strncmp(message, program, strlen(program)) == 0)
            return true;
    }
    return false;
}

void lap_find_unwatched(const char *folder) {
    notes all = {0};
    read_notes(&all, folder);
    for (size_t index = 0; index < all.count; index++)
        if (all.items[index][0] == LAP_NOTE_UNHOOKED && !fell_to_layer(&all, all.items[index] + 1))
            unlink(lap_path_in(folder, LAP_WHOLE_FILE).text);
    free_notes(&all);
}

/* What the strings in a program say of the WebGPU built into it, or NULL. */
static const char *built_in_webgpu(const char *path) {
    static const char statically[] = "has WebGPU linked statically, so gpulap can see its work "
                                     "only through Vulkan. On another backend, " LINK_ADVICE;
    static const char rust[] = "uses Rust's wgpu, which gpulap can see only through Vulkan. Try "
                               "setting WGPU_BACKEND=vulkan.";
    static const char browser[] = "is a browser. Give the page to gpulap's npm package: npx gpulap "
                                  "record URL, or npx gpulap bench OLD NEW.";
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

static bool explain_by_contents(const notes *all, const char *opening) {
    char own[PATH_MAX] = "";
    bool knows_own = realpath("/proc/self/exe", own) != NULL;
    /* A library is noted after its program, and a program after its launcher. */
    for (size_t index = all->count; index-- > 0;) {
        const char *path = all->items[index] + 1;
        bool other_program = path[-1] == LAP_NOTE_PROGRAM && !(knows_own && strcmp(path, own) == 0);
        const char *meaning = other_program ? built_in_webgpu(path) : NULL;
        if (meaning)
            return lap_complain(true, "%s%s %s", opening, path, meaning);
    }
    return false;
}

/* How far the program got, if the hooks or the layer saw it at all. */
static const char *explain_by_progress(const notes *all) {
    if (find(all, LAP_NOTE_PASSES))
        return "the program submitted passes, but no frame came back. Either the program ended "
               "during the frames that --skip leaves out, or it ended abruptly before its first "
               "results.";
    if (find(all, LAP_NOTE_MESSAGE))
        return "see above.";
    if (find(all, LAP_NOTE_DEVICE))
        return "the program created a WebGPU device, but submitted no compute or render pass.";
    if (find(all, LAP_NOTE_VULKAN_DEVICE))
        return "the program created a Vulkan device, but submitted no dispatch or render pass.";
    if (find(all, LAP_NOTE_UNHOOKED))
        return "see above.";
    if (find(all, LAP_NOTE_CALLED))
        return "the program called WebGPU, but got no device. Check that it finds an adapter.";
    if (find(all, LAP_NOTE_VULKAN_INSTANCE))
        return "the program started Vulkan, but created no Vulkan device. Check that it finds a "
               "GPU, "
               "and does not choose the CPU or another backend.";
    return NULL;
}

static void explain_nothing(const notes *all, bool failed) {
    const char *opened = find(all, LAP_NOTE_OPENED), *why = explain_by_progress(all);
    if (!why && !opened && find(all, LAP_NOTE_LINKED))
        why = "the program links WebGPU, but made no WebGPU calls. Check its arguments.";
    else if (!why && !find(all, LAP_NOTE_PROGRAM))
        why = "the capture library was not loaded. The program is statically linked, set-user-ID, "
              "or built for another system. If it is statically linked, " LINK_ADVICE;

    if (why)
        lap_complain(0, "nothing was captured: %s", why);
    else if (opened)
        lap_complain(0,
                     "nothing was captured: the program opened %s, but gpulap saw no call to that "
                     "library. If the program does call it, the calls bypass gpulap's dlsym hook. "
                     "Give the library's path to --drop-in, "
                     "and have the program open $WGPU_LIB_PATH.",
                     opened);
    else if (!explain_by_contents(all, "nothing was captured: "))
        lap_complain(
            0, "nothing was captured: no WebGPU or Vulkan calls were seen%s",
            failed ? " before the program failed."
                   : ". Check that the program uses one of those APIs, and that no launcher or "
                     "script clears LD_PRELOAD, XDG_CONFIG_DIRS or " LAP_FOLDER_VARIABLE ".");
    /* A built-in WebGPU may have tried Vulkan, and then gone another way. */
    bool built_in = !opened && !find(all, LAP_NOTE_LINKED) && !find(all, LAP_NOTE_CALLED);
    if (built_in && find(all, LAP_NOTE_VULKAN_INSTANCE) && !find(all, LAP_NOTE_PASSES))
        explain_by_contents(all, "");
}

bool lap_explain(const char *folder, lap_watched_api api, bool captured, bool failed) {
    notes all = {0};
    read_notes(&all, folder);
    for (size_t index = 0; index < all.count; index++) {
        const char *text = all.items[index] + 1;
        bool unhooked = text[-1] == LAP_NOTE_UNHOOKED;
        if (unhooked || text[-1] == LAP_NOTE_MESSAGE)
            lap_complain(0, "%s%s", text,
                         unhooked && fell_to_layer(&all, text)
                             ? " It was timed through Vulkan instead."
                             : "");
    }
    if (!captured)
        explain_nothing(&all, failed);
    if (!captured && api != LAP_EITHER_API)
        lap_complain(0, "--api kept %s from being watched",
                     api == LAP_WEBGPU_ALONE ? "Vulkan" : "WebGPU");
    if (!captured && api != LAP_WEBGPU_ALONE && !lap_has_layer())
        lap_complain(0, "this gpulap lacks its Vulkan layer, so it can see only WebGPU calls");
    bool made_device = find(&all, LAP_NOTE_DEVICE) || find(&all, LAP_NOTE_VULKAN_DEVICE);
    free_notes(&all);
    return made_device;
}
