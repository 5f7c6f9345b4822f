/* A poll of capture's own would run the program's callbacks too soon, or when they would never have
 * run. They are held back instead, until the program makes a call that would have run them. */
#ifndef LAP_CALLBACKS_H
#define LAP_CALLBACKS_H

#include "capture/functions.h"

struct lap_device;

/* For this thread. They nest. */
void lap_begin_holding(void);
void lap_end_holding(void);

/* For the thread that exits, around the flush. Work that the flush waits for would have outlived
 * the process, and its callback, on a thread that polls, may belong to an interpreter that has shut
 * down. Such a thread is kept waiting until the exit has had the head start that it lost. */
void lap_suspend_other_threads(void);
void lap_resume_other_threads(void);

/* These give what to pass to WebGPU in place of the program's. The device may be NULL. */
WGPUBufferMapCallbackInfo lap_wrap_map_callback(WGPUBufferMapCallbackInfo info,
                                                const struct lap_device *device, WGPUBuffer buffer);
WGPUQueueWorkDoneCallbackInfo lap_wrap_work_callback(WGPUQueueWorkDoneCallbackInfo info,
                                                     const struct lap_device *device);

/* Follows each call that runs the device's callbacks. Accepts NULL. */
void lap_run_held_callbacks(const struct lap_device *device);

/* The program gives up on a map that, for all it knows, is still pending. */
void lap_abort_held_map(WGPUBuffer buffer, bool by_unmap);

/* As Dawn does once a device is destroyed: they run, and the maps fail. */
void lap_end_held_callbacks(const struct lap_device *device);

#endif
