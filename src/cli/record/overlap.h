/* A program that times itself may write its own recording at the command's path. */
#ifndef LAP_RECORD_OVERLAP_H
#define LAP_RECORD_OVERLAP_H

#include "base/destination.h"

/* Lets the command's whole draft replace such a recording, if it holds all that that one does. */
void lap_supersede_own_recording(lap_destination *to);

#endif
