/* The requests that WebGPU answers through a callback, whose form is each header's own. */
#ifndef LAP_ANSWERS_H
#define LAP_ANSWERS_H

#include "profiler/signal.h"
#include "webgpu/api.h"

/* The signal is armed. */
void lap_ask_to_map(const lap_api *api, WGPUBuffer buffer, size_t bytes, lap_signal *signal);
void lap_ask_if_done(const lap_api *api, WGPUQueue queue, lap_signal *signal);

typedef struct lap_caught {
    WGPUErrorType type;
    char message[256];
} lap_caught;

/* Between these two, the device's errors are kept from the program. They hold a lock, since error
 * scopes may belong to the device and not to a thread, so no call between them may run the
 * program's callbacks. A browser answers too late for the second to hear of any error. */
void lap_catch_errors(const lap_api *api, WGPUDevice device);
bool lap_caught_nothing(const lap_api *api, WGPUDevice device, lap_caught *caught_or_null);

/* Cuts the text short if need be. */
void lap_copy_string(char *to, size_t size, lap_string text);

#endif
