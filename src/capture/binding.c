#include "capture/binding.h"

#include "base/forks.h"
#include "base/memory.h"
#include "capture/abi.h"
#include "capture/layer.h"
#include "channel/output_file.h"
#include "channel/session.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SPELL(name) "wgpu" #name,
static const char *const names[] = {LAP_HOOKED_FUNCTIONS(SPELL)};

_Atomic(lap_function) lap_targets[LAP_COUNT(names)];

/* NULL unless the program is being watched. */
static _Atomic(const lap_abi *) chosen;

#define UNWATCHED ", so its WebGPU calls were not watched. "
#define KNOWN                                                                                      \
    "gpulap supports wgpu-native 27, wgpu-native 29.0.1 or later, and Dawn since December 2025."

static const lap_abi *abi_of_wgpu_native(uint32_t version) {
    const char *promised = getenv("GPULAP_WGPU_VERSION");
    if (version == 0 && promised)
        version = strcmp(promised, "27") == 0   ? 27U << 24
                  : strcmp(promised, "29") == 0 ? 29U << 24 | 1 << 8
                                                : 0;
    if (version >> 24 == 27)
        return &lap_abi_27;
    /* 29.0.0 takes the arguments of SetImmediates in another order. */
    if (version >> 24 == 29 && version >> 8 != 29 << 16)
        return &lap_abi_current;
    if (version == 0)
        lap_note_unhooked(
            "its wgpu-native gives no version, which can happen in a build from source" UNWATCHED
            "Set GPULAP_WGPU_VERSION=27 or 29 to say which version it is.");
    else
        lap_note_unhooked(
            "it uses wgpu-native version %u.%u.%u, whose ABI is unknown" UNWATCHED KNOWN,
            version >> 24, version >> 16 & 0xFF, version >> 8 & 0xFF);
    return NULL;
}

/* Dawn gives no version that can be ordered. This function came after its enums were renumbered. */
static const lap_abi *abi_of_dawn(void) {
    if (lap_find_real("wgpuTextureGetTextureBindingViewDimension"))
        return &lap_abi_current;
    lap_note_unhooked("it uses an older Dawn, whose ABI is unknown" UNWATCHED KNOWN);
    return NULL;
}

static const lap_abi *choose_abi(void) {
    uint32_t (*get_version)(void) = (uint32_t(*)(void))lap_find_real("wgpuGetVersion");
    bool dawn = !get_version && lap_find_real("wgpuDeviceTick");
    if (!get_version && !dawn) {
        lap_note_unhooked("its WebGPU is neither wgpu-native nor Dawn" UNWATCHED KNOWN);
        return NULL;
    }
    const lap_abi *abi = dawn ? abi_of_dawn() : abi_of_wgpu_native(get_version());
    const char *missing = abi ? abi->start(dawn) : NULL;
    if (missing)
        lap_note_unhooked("its %s lacks %s" UNWATCHED KNOWN, dawn ? "Dawn" : "wgpu-native",
                          missing);
    return missing ? NULL : abi;
}

/* For a program that found one of these names by searching, with no WebGPU behind it. */
static void *give_nothing(void) {
    return NULL;
}

static lap_mutex mutex = LAP_MUTEX_INITIALIZER;

LAP_AFTER_FORK(free_binding) {
    lap_mutex_init(&mutex);
}

lap_function lap_bind_entry(_Atomic(lap_function) *target) {
    static bool decided;
    const char *name = names[target - lap_targets];
    lap_function real = lap_find_real(name);
    if (!real)
        return (lap_function)give_nothing;
    lap_lock(&mutex);
    if (!decided && lap_take_charge() && lap_session_settings() &&
        lap_session_settings()->api != LAP_VULKAN_ALONE)
        chosen = choose_abi();
    decided = true;
    lap_unlock(&mutex);
    lap_function hook = chosen ? chosen->hook((WGPUStringView){name, WGPU_STRLEN}) : NULL;
    *target = hook ? hook : real;
    return *target;
}

bool gpulap_capture_adopt(void *device, const char *build, lap_sink *sink,
                          lap_informant *informant) {
    lap_informant ours = {0};
    const lap_faults *faults = NULL;
    if (!lap_session_settings())
        return false;
    if (!chosen || !chosen->hand_over(device, &faults, &ours))
        lap_layer()->leave_device_to_library();
    if (strcmp(build, LAP_BUILD) != 0) {
        lap_note_message("it times itself with another release of the gpulap library, so gpulap "
                         "record left it alone. Read the program's own recording.");
        return false;
    }
    lap_note_message(
        "it times itself with the gpulap library, so its own frames, names and options are used, "
        "and no pass is timed twice. Graph plans appear only in the program's own recording.");
    *informant = ours;
    if (!lap_session_open_channel(faults, sink))
        return false;
    lap_count_own_frames(sink);
    return true;
}

void lap_flush_if_watched(void) {
    if (chosen)
        chosen->flush_for_exit();
}

/* The C library's hook for thread_local destructors. */
int lap_at_thread_exit(void (*run)(void *), void *argument,
                       void *library) __asm__("__cxa_thread_atexit_impl");

static void on_main_thread_exit(void *unused) {
    (void)unused;
    lap_flush_if_watched();
}

/* A return from main goes by no exit that can be hooked, but the thread's destructors run before
 * all exit handlers. */
__attribute__((constructor)) static void arrange_main_thread_exit(void) {
    if (getenv(LAP_FOLDER_VARIABLE) && gettid() == getpid())
        lap_at_thread_exit(on_main_thread_exit, NULL, (void *)&chosen);
}
