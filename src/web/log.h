/* Hands TypeScript a device's messages, which it keeps for the reporting module. It lets the oldest
 * go, so each message stands alone. */
#ifndef LAP_WEB_LOG_H
#define LAP_WEB_LOG_H

#include "recording/frame_codec.h"

/* It adds to the info the frames that found no memory here. */
void lap_log_message(lap_message *message);

#endif
