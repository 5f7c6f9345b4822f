#include "capture/abi.h"

#include "capture/check_hooks.h"
#include "capture/device.h"
#include "capture/exit.h"
#include "capture/informant.h"
#include "channel/output_file.h"

#include <string.h>

lap_functions lap_real;
lap_api lap_real_api;

static const char *start(bool dawn) {
    const char *missing = NULL;
#define FIND(table, name) ((table).name = (__typeof__((table).name))lap_find_real("wgpu" #name))
#define NEED(table, name) missing = FIND(table, name) ? missing : "wgpu" #name;
#define NEED_HOOKED(name) NEED(lap_real, name)
#define NEED_FOR_BACKEND(name) NEED(lap_real_api, name)
#define FIND_HOOKED(name) FIND(lap_real, name);
    LAP_STANDARD_HOOKS(NEED_HOOKED)
    LAP_IMMEDIATE_FUNCTIONS(NEED_HOOKED)
    LAP_STANDARD_FUNCTIONS(NEED_FOR_BACKEND)
    LAP_MULTI_DRAW_HOOKS(FIND_HOOKED)
    if (dawn) {
        LAP_DAWN_HOOKS(FIND_HOOKED)
        LAP_DAWN_FUNCTIONS(NEED_FOR_BACKEND)
    } else {
        LAP_NATIVE_HOOKS(FIND_HOOKED)
        LAP_NATIVE_FUNCTIONS(NEED_FOR_BACKEND)
    }
    return missing;
}

static lap_function hook(WGPUStringView name) {
    if (name.length == WGPU_STRLEN)
        name.length = strlen(name.data);
#define ROW(name) {"wgpu" #name, (lap_function)lap_on_##name, lap_real.name != NULL},
#define CHECKING_ROW(name)                                                                         \
    {"wgpu" #name, (lap_function)lap_checked_##name, checks && lap_real.name},
    bool checks = lap_session_checks_outputs();
    const struct {
        const char *name;
        lap_function hook;
        bool found;
    } rows[] = {LAP_CHECKING_HOOKS(CHECKING_ROW) LAP_HOOKS_OF_THIS_ABI(ROW)};
    for (size_t index = 0; index < LAP_COUNT(rows); index++)
        if (rows[index].found && strlen(rows[index].name) == name.length &&
            memcmp(rows[index].name, name.data, name.length) == 0)
            return rows[index].hook;
    return NULL;
}

WGPUProc lap_on_GetProcAddress(WGPUStringView name) {
    WGPUProc real = lap_real.GetProcAddress(name);
    lap_function ours = real ? hook(name) : NULL;
    return ours ? ours : real;
}

const lap_abi LAP_THIS_ABI = {start, hook, lap_flush_devices, lap_hand_over_device};
