/* The rig on Dawn. */
#include "rig.h"

#include <time.h>

/* Dawn offers stamps outside a pass's ends only among its unsafe features. */
void rig_open_adapter(example_device *gpu, rig_stamps stamps) {
    const char *unsafe = "allow_unsafe_apis";
    WGPUDawnTogglesDescriptor toggles = {.chain.sType = WGPUSType_DawnTogglesDescriptor,
                                         .enabledToggleCount = stamps == ALL_STAMPS,
                                         .enabledToggles = &unsafe};
    *gpu = (example_device){
        .instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &toggles.chain})};
    assert_true(gpu->instance && example_open_software_adapter(gpu));
}

void rig_ask_for(rig_stamps stamps, WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                 gpulap_features *storage) {
    static const WGPUFeatureName for_threads = WGPUFeatureName_ImplicitDeviceSynchronization;
    descriptor->requiredFeatures = &for_threads;
    descriptor->requiredFeatureCount = 1;
    if (stamps != NO_STAMPS)
        gpulap_request_timestamps(adapter, descriptor, storage);
}

static void (*awaited_action)(test_rig *);

static void act(WGPUQueueWorkDoneStatus status, WGPUStringView message, void *rig, void *unused) {
    (void)status, (void)message, (void)unused;
    if (rig)
        awaited_action(rig);
}

static WGPUFuture ask_if_done(WGPUQueue queue, WGPUCallbackMode mode, test_rig *acting) {
    return wgpuQueueOnSubmittedWorkDone(
        queue, (WGPUQueueWorkDoneCallbackInfo){.mode = mode, .callback = act, .userdata1 = acting});
}

bool rig_poll(const test_rig *rig, bool wait) {
    WGPUFutureWaitInfo work = {.future =
                                   ask_if_done(rig->gpu.queue, WGPUCallbackMode_WaitAnyOnly, NULL)};
    while (wgpuInstanceWaitAny(rig->gpu.instance, 1, &work, 0) != WGPUWaitStatus_Success && wait)
        nanosleep(&(struct timespec){.tv_nsec = GPULAP_MILLISECOND}, NULL);
    wgpuInstanceProcessEvents(rig->gpu.instance);
    return work.completed;
}

/* Not a spontaneous callback, from which Dawn deadlocks on a submit, with or without gpulap. */
void rig_when_work_is_done(test_rig *rig, void (*action)(test_rig *)) {
    awaited_action = action;
    ask_if_done(rig->gpu.queue, WGPUCallbackMode_AllowProcessEvents, rig);
}
