/* The rig on wgpu-native. */
#include "rig.h"

#include <wgpu.h>

void rig_open_adapter(example_device *gpu, rig_stamps stamps) {
    (void)stamps;
    assert_true(example_open_instance(gpu) && example_open_software_adapter(gpu));
}

void rig_ask_for(rig_stamps stamps, WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                 gpulap_features *storage) {
    static const WGPUFeatureName standard = WGPUFeatureName_TimestampQuery;
    descriptor->requiredFeatures = &standard;
    descriptor->requiredFeatureCount = stamps == PASS_STAMPS;
    if (stamps == ALL_STAMPS)
        gpulap_request_timestamps(adapter, descriptor, storage);
}

bool rig_poll(const test_rig *rig, bool wait) {
    /* Only the low byte of the result is set. */
    return (uint8_t)wgpuDevicePoll(rig->gpu.device, wait, NULL);
}

static void (*awaited_action)(test_rig *);

static void act(WGPUQueueWorkDoneStatus status, void *rig, void *unused) {
    (void)status, (void)unused;
    awaited_action(rig);
}

void rig_when_work_is_done(test_rig *rig, void (*action)(test_rig *)) {
    awaited_action = action;
    wgpuQueueOnSubmittedWorkDone(
        rig->gpu.queue, (WGPUQueueWorkDoneCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                        .callback = act,
                                                        .userdata1 = rig});
}
