/* Enters the objects that a program makes in its device's ledger. Any thread. */
#ifndef LAP_CAPTURE_MEMORY_H
#define LAP_CAPTURE_MEMORY_H

#include "capture/device.h"
#include "capture/resources.h"

/* For an object that holds no memory. Accepts NULL. */
void lap_count_object(lap_device *device, lap_object_kind kind);

/* Whether the gpulap library made it, in a program that uses that. */
bool lap_is_own_label(WGPUStringView label);

/* For a new buffer or texture. Its record is NULL if there was no memory for one. `errors` is what
 * lap_errors_heard was before the call that made it: one that was refused holds nothing. */
void lap_book(lap_device *device, lap_resource *record, lap_object_kind kind, WGPUStringView label,
              uint64_t bytes, uint32_t errors);

void lap_relabel(const void *handle, WGPUStringView label);

#endif
