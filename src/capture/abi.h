/* The hooks and the backend are built once for each generation of webgpu.h. Each build is sealed,
 * so that its names are its own, and shows nothing but one of these. */
#ifndef LAP_ABI_H
#define LAP_ABI_H

#include "capture/binding.h"
#include "channel/faults.h"
#include "frames/adoption.h"

typedef struct lap_abi {
    /* Finds the program's own functions. Returns the name of one that is missing, or NULL. */
    const char *(*start)(bool dawn);
    /* What stands in for the function of this name. NULL if it is to be left alone. */
    lap_function (*hook)(WGPUStringView name);
    void (*flush_for_exit)(void);
    /* As lap_hand_over_device. */
    bool (*hand_over)(void *device, const lap_faults **faults, lap_informant *informant);
} lap_abi;

extern const lap_abi lap_abi_27;      /* wgpu-native 27. */
extern const lap_abi lap_abi_current; /* Dawn and wgpu-native 29. */

#endif
