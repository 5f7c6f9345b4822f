/* Tells the gpulap library, in a program that times itself, what the hooks see of a device. */
#ifndef LAP_CAPTURE_INFORMANT_H
#define LAP_CAPTURE_INFORMANT_H

#include "channel/faults.h"
#include "frames/adoption.h"

/* Stops timing it, and gives its faults, which are still watched. False if it was never seen. */
bool lap_hand_over_device(void *handle, const lap_faults **faults, lap_informant *informant);

#endif
