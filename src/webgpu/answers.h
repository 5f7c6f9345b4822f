/* The requests that WebGPU answers through a callback, whose form is each header's own. */
#ifndef LAP_ANSWERS_H
#define LAP_ANSWERS_H

#include "profiler/signal.h"
#include "webgpu/api.h"

/* The signal is armed. */
void lap_ask_to_map(const lap_api *api, WGPUBuffer buffer, size_t bytes, lap_signal *signal);
void lap_ask_if_done(const lap_api *api, WGPUQueue queue, lap_signal *signal);

/* As lap_ask_to_map, on wgpu-native. Returns false if the device refuses, of which the program does
 * not hear. No error scope is opened unless it does. */
bool lap_ask_to_map_quietly(const lap_api *api, WGPUDevice device, WGPUBuffer buffer, size_t bytes,
                            lap_signal *signal);

typedef struct lap_caught {
    WGPUErrorType type;
    char message[1024];
} lap_caught;

/* Between these two, the device's errors are kept from the program. They hold a lock, so no call
 * between them may run the program's callbacks. A browser answers too late for the second to hear
 * of any error.
 *
 * wgpu-native's scopes belong to the device, so they also catch other threads' errors, and keep
 * only the first. Use them there only where nothing else will do. */
void lap_catch_errors(const lap_api *api, WGPUDevice device);
/* In place of that, where only memory can be short. Other threads' validation errors pass it by. */
void lap_catch_memory_errors(const lap_api *api, WGPUDevice device);
bool lap_caught_nothing(const lap_api *api, WGPUDevice device, lap_caught *caught_or_null);

/* If the error is from a call that its message does not show to have this label, or this name,
 * raises another that quotes it and returns true. The program's error callback may run. */
bool lap_return_stray_error(const lap_api *api, WGPUDevice device, const lap_caught *caught,
                            const char *own_mark);

/* Needs no scope, but only capture can use it, as it stands before the program's error callback.
 * Until it is called with NULL, lap_hear_error takes this thread's errors, and returns true. */
void lap_listen_for_errors(lap_caught *caught_or_null);
bool lap_hear_error(WGPUErrorType type, lap_string message);

/* Cuts the text short if need be. */
void lap_copy_string(char *to, size_t size, lap_string text);

#endif
