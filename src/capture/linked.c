/* The way in for a program that links WebGPU statically: the linker's --wrap sends its calls here.
 */
#define LAP_ENTRY_PREFIX "__wrap_wgpu"
#include "base/memory.h"
#include "capture/check_hooks.h"
#include "capture/entry_points.h"
#include "channel/session.h"

#include <string.h>

#pragma weak gpulap_capture_stand_down

/* Nothing is declared with its type, which is each implementation's own. What one of them may lack
 * is weak; the options file has the linker look for it. */
#define WRAPPED(name) "__real_wgpu" #name
#define PLAIN(name) "wgpu" #name
#define DECLARE_STANDARD(name) void lap_real_##name(void) __asm__(WRAPPED(name));
#define DECLARE_OPTIONAL(name)                                                                     \
    __attribute__((weak)) void lap_real_##name(void) __asm__(WRAPPED(name));
#define DECLARE_PLAIN(name) __attribute__((weak)) void lap_plain_##name(void) __asm__(PLAIN(name));
LAP_STANDARD_HOOKS(DECLARE_STANDARD)
LAP_MULTI_DRAW_HOOKS(DECLARE_OPTIONAL)
LAP_NATIVE_HOOKS(DECLARE_OPTIONAL)
LAP_DAWN_HOOKS(DECLARE_OPTIONAL)
LAP_IMMEDIATE_HOOKS(DECLARE_OPTIONAL)

#define OTHER_FUNCTIONS(X)                                                                         \
    LAP_STANDARD_FUNCTIONS(X)                                                                      \
    LAP_NATIVE_FUNCTIONS(X)                                                                        \
    LAP_CHECKING_FUNCTIONS(X)                                                                      \
    LAP_DAWN_FUNCTIONS(X) X(GetVersion) X(TextureGetTextureBindingViewDimension)
OTHER_FUNCTIONS(DECLARE_PLAIN)

lap_function lap_find_real(const char *name) {
#define WRAPPED_ROW(name) {PLAIN(name), lap_real_##name},
#define PLAIN_ROW(name) {PLAIN(name), lap_plain_##name},
    /* The first match counts: the plain name of a wrapped function leads back to its hook. */
    static const struct {
        const char *name;
        lap_function function;
    } all[] = {LAP_HOOKED_FUNCTIONS(WRAPPED_ROW) OTHER_FUNCTIONS(PLAIN_ROW)};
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
    lap_flush_if_watched();
    lap_real_exit(status);
}
