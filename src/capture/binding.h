/* Joins the program's calls to the hooks, or straight to its own WebGPU. */
#ifndef LAP_BINDING_H
#define LAP_BINDING_H

#include "capture/functions.h"

typedef void (*lap_function)(void);

/* Where each entry point jumps, in the order of LAP_HOOKED_FUNCTIONS; NULL until it is bound. */
extern _Atomic(lap_function) lap_targets[];

/* Called by an entry point that has no target. Returns where it is to go. */
lap_function lap_bind_entry(_Atomic(lap_function) *target);

/* As lap_flush_devices, if the program is being watched. */
void lap_flush_if_watched(void);

/* The preloaded and the linked library each define these two. */

/* The program's own function of this name, or NULL. */
lap_function lap_find_real(const char *name);
/* Called once, as the program first calls WebGPU. Returns whether this library is to watch it. */
bool lap_take_charge(void);

/* The preloaded library's, for the linked one to call: a program with both is watched once. */
GPULAP_API void gpulap_capture_stand_down(void);

#endif
