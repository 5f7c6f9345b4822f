/* The way in for a program that links WebGPU dynamically. It also gathers the evidence for why
 * nothing was captured. */
#define LAP_ENTRY_PREFIX "wgpu"
#include "capture/entry_points.h"
#include "capture/loader.h"
#include "channel/session.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static _Atomic bool called, stood_down;

bool lap_take_charge(void) {
    called = true;
    lap_note(LAP_NOTE_CALLED, "");
    return !stood_down;
}

void gpulap_capture_stand_down(void) {
    called = stood_down = true;
}

static bool is_webgpu(const char *name) {
    return strstr(name, "wgpu_native") || strstr(name, "libwebgpu") || strstr(name, "libdawn");
}

static bool may_have_webgpu_built_in(const char *name) {
    return strstr(name, "wgpu") || strstr(name, "webgpu") || strstr(name, "dawn") ||
           strstr(name, "onnxruntime");
}

static void note_webgpu(lap_note_kind kind) {
    static _Atomic bool noted, suspected;
    lap_loaded_object object;
    bool had_suspected = suspected;
    for (size_t index = 1; !called && !noted && lap_find_loaded(index, &object); index++) {
        const char *slash = strrchr(object.path, '/'), *name = slash ? slash + 1 : object.path;
        noted = is_webgpu(name);
        if (noted) {
            lap_note(kind, object.path);
        } else if (!had_suspected && may_have_webgpu_built_in(name)) {
            suspected = true;
            lap_note(LAP_NOTE_PROGRAM, object.path);
        }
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
    return ((int (*)(void *))lap_displaced("dlclose"))(library);
}

GPULAP_API void exit(int status) { /* NOLINT(readability-inconsistent-declaration-parameter-name) */
    lap_flush_if_watched();
    ((void (*)(int))lap_displaced("exit"))(status);
    __builtin_unreachable();
}
