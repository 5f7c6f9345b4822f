#include "webgpu/llvmpipe.h"

#include "base/platform.h"
#include "webgpu/own_work.h"

#include <string.h>

void lap_llvmpipe_identify(lap_webgpu *gpu) {
    if (gpu->base.needs_both_stamps)
        return;
    if (strstr(gpu->base.device, "llvmpipe"))
        gpu->llvmpipe = LAP_IS_LLVMPIPE;
    else if (!gpu->base.device[0] && gpu->base.tick_ns == 1)
        gpu->llvmpipe = LAP_MAYBE_LLVMPIPE;
}

/* llvmpipe's stamps are readings of this process's own clock. */
void lap_llvmpipe_see_stamps(lap_webgpu *gpu, const void *ticks) {
    if (gpu->llvmpipe != LAP_MAYBE_LLVMPIPE)
        return;
    int64_t first;
    memcpy(&first, ticks, sizeof first);
    gpu->llvmpipe =
        gpu->created_ns <= first && first <= lap_now() ? LAP_IS_LLVMPIPE : LAP_NOT_LLVMPIPE;
}

/* A pass has no barrier to offer, but each stamp flushes the one before it. The set is new because
 * a render pass may not write a slot twice. */
static void settle_in_pass(lap_webgpu *gpu, lap_object type, void *pass) {
    WGPUQuerySet set = gpu->base.call->create(&gpu->base, LAP_QUERY_SET, 1);
    if (!set)
        return;
    if (type == LAP_RENDER_PASS) {
        gpu->api->RenderPassEncoderWriteTimestamp(pass, set, 0);
    } else {
        /* Reusing the slot also waits for the flush, which a dispatch would race. */
        gpu->api->ComputePassEncoderWriteTimestamp(pass, set, 0);
        gpu->api->ComputePassEncoderWriteTimestamp(pass, set, 0);
    }
    gpu->api->QuerySetRelease(set);
}

void lap_llvmpipe_settle(lap_webgpu *gpu, lap_object type, void *encoder_or_pass) {
    if (gpu->llvmpipe == LAP_NOT_LLVMPIPE)
        return;
    if (type != LAP_ENCODER) {
        settle_in_pass(gpu, type, encoder_or_pass);
        return;
    }
    /* Two writes to one buffer get a barrier between them, which flushes and waits. */
    for (int write = 0; write < 2; write++)
        gpu->api->CommandEncoderClearBuffer(encoder_or_pass, gpu->scratch, 0, LAP_SCRATCH_BYTES);
}

/* An empty pass takes the begin stamp, so that it can be settled with no native feature. */
lap_pass_stamps lap_llvmpipe_before_pass(lap_webgpu *gpu, WGPUCommandEncoder encoder,
                                         lap_pass_stamps stamps) {
    if (gpu->llvmpipe != LAP_NOT_LLVMPIPE && stamps.set && stamps.begin != LAP_NO_SLOT) {
        lap_encode_empty_pass(gpu->api, encoder,
                              (lap_pass_stamps){stamps.set, stamps.begin, LAP_NO_SLOT});
        stamps.begin = LAP_NO_SLOT;
    }
    lap_llvmpipe_settle(gpu, LAP_ENCODER, encoder);
    return stamps;
}
