/* For a program that no preloaded library reaches, but that can be told which WebGPU to open. */
#ifndef LAP_DROP_IN_H
#define LAP_DROP_IN_H

#include <stdbool.h>

/* Writes into the folder a library that is the real one with capture in front, and names it in
 * WGPU_LIB_PATH. Complains on failure. */
bool lap_offer_drop_in(const char *folder, const char *real);

#endif
