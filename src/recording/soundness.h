/* Checks on what another program sent. What passes is safe to total, summarise and write, and the
 * reader accepts the recording that it makes. */
#ifndef LAP_RECORDING_SOUNDNESS_H
#define LAP_RECORDING_SOUNDNESS_H

#include "timeline/frame.h"

bool lap_is_sound_info(const gpulap_info *info);

/* With its spans and counters. The spans' parents are for the caller to check. */
bool lap_is_sound_frame(const lap_frame *frame);

#endif
