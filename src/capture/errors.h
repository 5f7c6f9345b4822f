/* Hears a device's errors and its loss on their way to the program. */
#ifndef LAP_ERRORS_H
#define LAP_ERRORS_H

#include "capture/device.h"

typedef struct lap_listener lap_listener;

/* Puts a listener before the request's callbacks. It is never freed, since any of the device's
 * objects may yet make an error. NULL when out of memory: the request is then as it was. */
lap_listener *lap_listen_to_request(WGPUDeviceDescriptor *descriptor);

/* Once the device is made, and before its channel is opened. The listener may be NULL. */
void lap_listen_to_device(lap_listener *listener, lap_device *device);

/* Counts the errors that this thread has heard of outside any scope. */
extern _Thread_local uint32_t lap_errors_heard;

#endif
