/* A poll of capture's own would run the program's callbacks too soon, or when they would never have
 * run. They are held back instead, until the program makes a call that would have run them. */
#ifndef LAP_CALLBACKS_H
#define LAP_CALLBACKS_H

#include "capture/functions.h"

/* For this thread. */
void lap_hold_callbacks(bool hold);

/* These give what to pass to WebGPU in place of the program's. */
WGPUBufferMapCallbackInfo lap_wrap_map_callback(WGPUBufferMapCallbackInfo info, WGPUBuffer buffer);
WGPUQueueWorkDoneCallbackInfo lap_wrap_work_callback(WGPUQueueWorkDoneCallbackInfo info);

void lap_run_held_callbacks(void);

/* The program gives up on a map that, for all it knows, is still pending. */
void lap_abort_held_map(WGPUBuffer buffer);

#endif
