#include "capture/binding.h"

#include "base/memory.h"
#include "base/platform.h"
#include "capture/session.h"

#include <stdlib.h>
#include <string.h>

enum {
    KNOWN_VERSION = 27
};

#define SPELL(name) "wgpu" #name,
#define HOOK(name) (lap_function) lap_on_##name,
static const char *const names[] = {LAP_HOOKED_FUNCTIONS(SPELL)};
static const lap_function hooks[] = {LAP_HOOKED_FUNCTIONS(HOOK)};

_Atomic(lap_function) lap_targets[LAP_COUNT(names)];
lap_functions lap_real;
lap_api lap_real_api;

/* Returns the name of one that is missing, or NULL. */
static const char *find_functions(void) {
    const char *missing = NULL;
#define FIND(table, name)                                                                          \
    if (!((table).name = (__typeof__((table).name))lap_find_real("wgpu" #name)))                   \
        missing = "wgpu" #name;
#define FIND_HOOKED(name) FIND(lap_real, name)
#define FIND_BACKEND(name) FIND(lap_real_api, name)
    LAP_HOOKED_FUNCTIONS(FIND_HOOKED)
    LAP_STANDARD_FUNCTIONS(FIND_BACKEND)
    LAP_NATIVE_FUNCTIONS(FIND_BACKEND)
    return missing;
}

static bool knows_abi(void) {
    uint32_t (*get_version)(void) = (uint32_t(*)(void))lap_find_real("wgpuGetVersion");
    uint32_t version = get_version ? get_version() : 0;
    const char *promised = getenv("GPULAP_WGPU_VERSION"), *missing = find_functions();
    if (!get_version)
        lap_note_message("its WebGPU has no wgpuGetVersion, so it is not wgpu-native, and was left "
                         "untouched. This gpulap knows the ABI of wgpu-native 27 only.");
    else if (version == 0 && !(promised && strcmp(promised, "27") == 0))
        lap_note_message("its wgpu-native gives no version, as one built from source may not, and "
                         "was left untouched. If it is version 27, set GPULAP_WGPU_VERSION=27.");
    else if (version != 0 && version >> 24 != KNOWN_VERSION)
        lap_note_message(
            "it uses wgpu-native version %u.%u.%u, whose ABI this gpulap does not know, "
            "and was left untouched. Build it against wgpu-native 27.",
            version >> 24, version >> 16 & 0xFF, version >> 8 & 0xFF);
    else if (missing)
        lap_note_message(
            "its wgpu-native version lacks %s, and was left untouched. Build it against "
            "wgpu-native 27.0.4.",
            missing);
    else
        return true;
    return false;
}

/* For a program that found one of these names by searching, with no WebGPU behind it. */
static void *give_nothing(void) {
    return NULL;
}

lap_function lap_bind(_Atomic(lap_function) *target) {
    static lap_mutex mutex = LAP_MUTEX_INITIALIZER;
    static bool decided, watching;
    size_t index = (size_t)(target - lap_targets);
    lap_function real = lap_find_real(names[index]);
    if (!real)
        return (lap_function)give_nothing;
    lap_lock(&mutex);
    if (!decided)
        watching = lap_take_charge() && lap_session_settings() && knows_abi();
    decided = true;
    lap_unlock(&mutex);
    *target = watching ? hooks[index] : real;
    return *target;
}
