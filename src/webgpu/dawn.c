/* Dawn. Its own constants are written out, since capture is built without its header. */
#include "base/memory.h"
#include "webgpu/answers.h"
#include "webgpu/backend.h"
#include "webgpu/own_work.h"

#include <string.h>

enum {
    TOGGLES_TYPE = 0x0005000A,
    /* Offered only under the toggle allow_unsafe_apis, which also allows stamps between passes. */
    IN_PASS_STAMPS = 0x00050003
};

#ifdef LAP_DAWN_HEADER
_Static_assert(TOGGLES_TYPE == (int)WGPUSType_DawnTogglesDescriptor &&
                   IN_PASS_STAMPS ==
                       (int)WGPUFeatureName_ChromiumExperimentalTimestampQueryInsidePasses &&
                   sizeof(struct gpulap_dawn_toggles) == sizeof(WGPUDawnTogglesDescriptor),
               "Dawn has changed");
#endif

static const char quantization[] = "timestamp_quantization";

static bool names_quantization(const char *const *toggles, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (strcmp(toggles[index], quantization) == 0)
            return true;
    return false;
}

/* Dawn rounds stamps to 65,536 ns unless told not to. A request takes one list of toggles, so the
 * program's is replaced by a longer copy. One that is not first in its chain cannot be, and stands.
 */
static void refine_request(WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                           gpulap_features *storage) {
    (void)adapter;
    const WGPUChainedStruct *first = descriptor->nextInChain, *theirs = first;
    while (theirs && (int)theirs->sType != TOGGLES_TYPE)
        theirs = theirs->next;
    struct gpulap_dawn_toggles ours = {
        .chain = {(WGPUChainedStruct *)first, (WGPUSType)TOGGLES_TYPE}};
    if (theirs)
        memcpy(&ours, theirs, sizeof ours);
    if ((theirs && theirs != first) || ours.disabled_count >= LAP_COUNT(storage->disabled) ||
        names_quantization(ours.enabled, ours.enabled_count) ||
        names_quantization(ours.disabled, ours.disabled_count))
        return;
    for (size_t index = 0; index < ours.disabled_count; index++)
        storage->disabled[index] = ours.disabled[index];
    storage->disabled[ours.disabled_count++] = quantization;
    ours.disabled = storage->disabled;
    storage->toggles = ours;
    descriptor->nextInChain = &storage->toggles.chain;
}

static WGPUInstance take_instance(const lap_api *api, WGPUDevice device) {
    WGPUAdapter adapter = api->DeviceGetAdapter(device);
    WGPUInstance instance = api->AdapterGetInstance(adapter);
    api->AdapterRelease(adapter);
    return instance;
}

/* Work seems to go on succeeding on a lost device. Only its future tells. */
static bool has_been_lost(const lap_api *api, WGPUInstance instance, WGPUDevice device) {
    WGPUFutureWaitInfo lost = {.future = api->DeviceGetLostFuture(device)};
    api->InstanceWaitAny(instance, 1, &lost, 0);
    return lost.completed;
}

static bool is_lost(const lap_api *api, WGPUDevice device) {
    WGPUInstance instance = take_instance(api, device);
    bool lost = has_been_lost(api, instance, device);
    api->InstanceRelease(instance);
    return lost;
}

static bool alive(lap_webgpu *gpu) {
    return !has_been_lost(gpu->api, gpu->instance, gpu->device);
}

static bool start(lap_webgpu *gpu) {
    /* Without a reference to it, every callback is cancelled when the program lets go of its own.
     */
    gpu->instance = take_instance(gpu->api, gpu->device);
    return lap_start_probing(gpu);
}

/* A tick runs only spontaneous callbacks. Dawn has no call that says whether the queue is empty,
 * but then it answers a work-done request at once. */
static bool poll_device(lap_webgpu *gpu) {
    gpu->api->DeviceTick(gpu->device);
    if (atomic_exchange(&gpu->probing, true))
        return false;
    bool empty = lap_probe_queue(gpu) && lap_probe_answer(gpu) == LAP_SUCCEEDED;
    gpu->probing = false;
    return empty;
}

const lap_implementation lap_dawn = {.encoder_stamps = (WGPUFeatureName)IN_PASS_STAMPS,
                                     .in_pass_stamps = (WGPUFeatureName)IN_PASS_STAMPS,
                                     .refine_request = refine_request,
                                     .start = start,
                                     .poll = poll_device,
                                     .alive = alive,
                                     .is_lost = is_lost};
