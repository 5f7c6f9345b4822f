/* Carries one device's frames from a watched program to gpulap record, through a ring in a shared
 * file. What is sent outlives the sender, however that ends. Sending a frame makes no system
 * call; one that finds the ring full is counted as skipped. Shaders' code waits until there is
 * room.
 *
 * This is the program's end, and receiver.h the command's. */
#ifndef LAP_CHANNEL_CHANNEL_H
#define LAP_CHANNEL_CHANNEL_H

#include "channel/faults.h"
#include "frames/adoption.h"
#include "recording/pieces.h"

enum {
    /* Of one frame, as is LAP_MAX_SENT_SPANS. Further ones are counted as skipped spans. */
    LAP_MAX_SENT_COUNTERS = 1024
};

/* Makes their file in the folder. NULL on failure. */
lap_faults *lap_faults_open(const char *folder);

/* Makes a ring in the folder. Returns false, with errno set, on failure. The sink's last settling
 * frees it. */
bool lap_channel_open(const char *folder, const char *program, const lap_faults *faults,
                      lap_sink *sink);

/* Says that passes were submitted. If no frame follows, the command reports a missing device. */
void lap_channel_expect_frames(lap_sink sink);

/* False once gpulap record has stopped reading. */
bool lap_channel_is_heard(lap_sink sink);

#endif
