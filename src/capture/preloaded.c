/* The way in for a program that links WebGPU dynamically. It also gathers the evidence for why
 * nothing was captured. */
#define LAP_ENTRY_PREFIX "wgpu"
#include "capture/entry_points.h"
#include "capture/exit.h"
#include "capture/session.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic bool called, stood_down;

static lap_function as_function(void *symbol) {
    lap_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

typedef struct loaded_object {
    size_t to_skip;
    char path[PATH_MAX];
} loaded_object;

static int copy_path(struct dl_phdr_info *info, size_t size, void *user) {
    (void)size;
    loaded_object *object = user;
    if (object->to_skip-- > 0)
        return 0;
    snprintf(object->path, sizeof object->path, "%s", info->dlpi_name);
    return 1;
}

/* One at a time, since nothing may be opened while the loader's list is being walked. */
static bool find_object(size_t index, loaded_object *object) {
    object->to_skip = index;
    return dl_iterate_phdr(copy_path, object) != 0;
}

static int close_library(void *library) {
    return ((int (*)(void *))as_function(dlsym(RTLD_NEXT, "dlclose")))(library);
}

/* A plugin's WebGPU is outside the global scope, where RTLD_NEXT looks. The library that is found
 * stays open, since its plugin may be closed before the last frames are read. */
static void *open_webgpu(void) {
    Dl_info ours, theirs;
    dladdr((void *)&called, &ours);
    void *found = dlsym(RTLD_NEXT, "wgpuCreateInstance");
    loaded_object object;
    for (size_t index = 1; !found && find_object(index, &object); index++) {
        void *library = dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        found = dlsym(library, "wgpuCreateInstance");
        if (found && dladdr(found, &theirs) && theirs.dli_fbase == ours.dli_fbase)
            found = NULL;
        close_library(library);
    }
    return found && dladdr(found, &theirs) ? dlopen(theirs.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                                           : NULL;
}

lap_function lap_find_real(const char *name) {
    static _Atomic(void *) webgpu;
    if (!webgpu)
        webgpu = open_webgpu();
    void *symbol = dlsym(webgpu ? webgpu : RTLD_NEXT, name);
    if (!symbol)
        dlerror();
    return as_function(symbol);
}

bool lap_take_charge(void) {
    called = true;
    lap_note(LAP_NOTE_CALLED, "");
    return !stood_down;
}

void gpulap_capture_stand_down(void) {
    called = stood_down = true;
}

static bool is_webgpu(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return strstr(name, "wgpu_native") || strstr(name, "webgpu");
}

static void note_webgpu(lap_note_kind kind) {
    static _Atomic bool noted;
    loaded_object object;
    for (size_t index = 1; !called && !noted && find_object(index, &object); index++) {
        noted = is_webgpu(object.path);
        if (noted)
            lap_note(kind, object.path);
    }
}

__attribute__((constructor)) static void note_start(void) {
    int kept = errno;
    char program[PATH_MAX];
    if (realpath("/proc/self/exe", program))
        lap_note(LAP_NOTE_PROGRAM, program);
    note_webgpu(LAP_NOTE_LINKED);
    errno = kept;
}

__attribute__((destructor)) static void note_end(void) {
    note_webgpu(LAP_NOTE_OPENED);
}

GPULAP_API int
dlclose(void *library) { /* NOLINT(readability-inconsistent-declaration-parameter-name) */
    note_webgpu(LAP_NOTE_OPENED);
    return close_library(library);
}

GPULAP_API void exit(int status) { /* NOLINT(readability-inconsistent-declaration-parameter-name) */
    lap_flush_for_exit();
    ((void (*)(int))as_function(dlsym(RTLD_NEXT, "exit")))(status);
    __builtin_unreachable();
}
