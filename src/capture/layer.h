/* Finds the Vulkan layer in this process. */
#ifndef LAP_CAPTURE_LAYER_H
#define LAP_CAPTURE_LAYER_H

#include "channel/layer_calls.h"

/* Until Vulkan has loaded the layer, these calls do nothing. Any thread. */
const lap_layer_calls *lap_layer(void);

#endif
