/* The way in for a program that links WebGPU statically: the linker's --wrap sends its calls here.
 */
#define LAP_ENTRY_PREFIX "__wrap_wgpu"
#include "base/memory.h"
#include "capture/entry_points.h"
#include "capture/exit.h"
#include "capture/session.h"

#include <string.h>

#pragma weak gpulap_capture_stand_down

#define DECLARE_REAL(name) void lap_real_##name(void) __asm__("__real_wgpu" #name);
LAP_HOOKED_FUNCTIONS(DECLARE_REAL)

lap_function lap_find_real(const char *name) {
#define WRAPPED(name) {"wgpu" #name, lap_real_##name},
#define PLAIN(name) {"wgpu" #name, (lap_function)wgpu##name},
    /* The first match counts: the plain name of a wrapped function leads back to its hook. */
    static const struct {
        const char *name;
        lap_function function;
    } all[] = {LAP_HOOKED_FUNCTIONS(WRAPPED) LAP_STANDARD_FUNCTIONS(PLAIN)
                   LAP_NATIVE_FUNCTIONS(PLAIN) PLAIN(GetVersion)};
    for (size_t index = 0; index < LAP_COUNT(all); index++)
        if (strcmp(name, all[index].name) == 0)
            return all[index].function;
    return NULL;
}

bool lap_take_charge(void) {
    if (gpulap_capture_stand_down)
        gpulap_capture_stand_down();
    lap_note(LAP_NOTE_CALLED, "");
    return true;
}

void lap_real_exit(int status) __asm__("__real_exit");
void lap_on_exit(int status) __asm__("__wrap_exit");

void lap_on_exit(int status) {
    lap_flush_for_exit();
    lap_real_exit(status);
}
