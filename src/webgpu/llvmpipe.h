/* llvmpipe, the rasteriser behind lavapipe, needs help to take a stamp where it was written. Once
 * anything has been rendered, it queues each stamp with the draws, to be taken tile by tile when
 * they are flushed, whereas dispatches and copies run at once. A stamp must therefore be settled,
 * by a flush, before the work that follows it. */
#ifndef LAP_LLVMPIPE_H
#define LAP_LLVMPIPE_H

#include "profiler/hooks.h"
#include "webgpu/backend.h"

/* Goes by the device's name. Without one, the first stamps that come back decide. */
void lap_llvmpipe_identify(lap_webgpu *gpu);
void lap_llvmpipe_see_stamps(lap_webgpu *gpu, const void *ticks);

/* Settles the stamps written so far, in an encoder or a pass. */
void lap_llvmpipe_settle(lap_webgpu *gpu, lap_object type, void *encoder_or_pass);

/* Before a pass begins. Returns the stamps that are left for the pass to write. */
lap_pass_stamps lap_llvmpipe_before_pass(lap_webgpu *gpu, WGPUCommandEncoder encoder,
                                         lap_pass_stamps stamps);

#endif
