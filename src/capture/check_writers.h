/* Each device's writer of outputs, in a checking run. Any thread. */
#ifndef LAP_CAPTURE_CHECK_WRITERS_H
#define LAP_CAPTURE_CHECK_WRITERS_H

#include "capture/device.h"
#include "capture/resources.h"
#include "outputs/writer.h"

/* Blocks until no other thread has a writer. The result is NULL for a NULL device, and must be
 * unlocked all the same. */
lap_output_writer *lap_lock_writer(lap_device *device);
void lap_unlock_writer(void);

/* How many frames it has ended. */
uint64_t lap_frames_ended(lap_device *device);

/* For each new buffer and texture, so that the writer can forget those that are gone. Accepts NULL.
 */
void lap_see_new_resource(const lap_resource *resource);

#endif
