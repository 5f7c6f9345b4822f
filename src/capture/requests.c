/* Hooks that add timestamps to the request for a device, and then hide them from the program. */
#include "capture/errors.h"
#include "capture/layer.h"
#include "capture/memory.h"
#include "channel/session.h"
#include "webgpu/answers.h"

#include <stdlib.h>
#include <string.h>

typedef struct request {
    WGPUAdapter adapter;
    WGPURequestDeviceCallbackInfo theirs;
    WGPUDeviceDescriptor extended;
    gpulap_features storage;
    lap_listener *listener;
    size_t own_count; /* The features after these were added. */
} request;

static void watch(const request *asked, WGPUDevice device) {
    /* Dawn may answer after the program has let go of the adapter. */
    WGPUAdapter adapter = lap_is_dawn() ? lap_real_api.DeviceGetAdapter(device) : asked->adapter;
    size_t added = asked->extended.requiredFeatureCount - asked->own_count;
    lap_watch_device(adapter, device, asked->listener,
                     added ? &asked->storage.names[asked->own_count] : NULL, added);
    if (lap_is_dawn())
        lap_real_api.AdapterRelease(adapter);
}

/* It is hooked so that the first call of any program is seen. */
WGPUInstance lap_on_CreateInstance(const WGPUInstanceDescriptor *descriptor) {
    return lap_real.CreateInstance(descriptor);
}

/* Returns what to ask for in place of the descriptor. */
static const WGPUDeviceDescriptor *extend(request *asked, const WGPUDeviceDescriptor *descriptor) {
    asked->extended = descriptor ? *descriptor : (WGPUDeviceDescriptor){0};
    asked->own_count = asked->extended.requiredFeatureCount;
    asked->listener = lap_listen_to_request(&asked->extended);
    /* If this fails it changes nothing, and the device is timed by fences. */
    if (lap_session_settings()->detail != GPULAP_DETAIL_FENCE)
        lap_add_timestamp_features(&lap_real_api, asked->adapter, &asked->extended,
                                   &asked->storage);
    return &asked->extended;
}

typedef struct answer {
    WGPURequestDeviceStatus status; /* 0 until it has come. */
    WGPUDevice device;
    char message[4096];
} answer;

/* An answer that comes during its request is kept until that returns. Dawn's device is not whole
 * before then, and a refusal by wgpu-native may yet be put right. */
static _Thread_local request *being_made;
static _Thread_local answer *early;

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *user, void *unused) {
    (void)unused;
    request *asked = user;
    if (asked == being_made) {
        *early = (answer){.status = status, .device = device};
        lap_copy_string(early->message, sizeof early->message, message);
        return;
    }
    if (status == WGPURequestDeviceStatus_Success)
        watch(asked, device);
    WGPURequestDeviceCallbackInfo theirs = asked->theirs;
    free(asked);
    theirs.callback(status, device, message, theirs.userdata1, theirs.userdata2);
}

static WGPUFuture ask(request *asked, const WGPUDeviceDescriptor *descriptor, answer *answered) {
    WGPURequestDeviceCallbackInfo callback = asked->theirs;
    callback.callback = on_device;
    callback.userdata1 = being_made = asked;
    early = answered;
    lap_layer()->expect(LAP_HOOKED_DEVICE);
    WGPUFuture future = lap_real.AdapterRequestDevice(asked->adapter, descriptor, callback);
    lap_layer()->expect(LAP_NOTHING_OF_OURS);
    being_made = NULL;
    early = NULL;
    return future;
}

WGPUFuture lap_on_AdapterRequestDevice(WGPUAdapter adapter, const WGPUDeviceDescriptor *descriptor,
                                       WGPURequestDeviceCallbackInfo callback) {
    request *asked = callback.callback ? malloc(sizeof *asked) : NULL;
    if (!asked)
        return lap_real.AdapterRequestDevice(adapter, descriptor, callback);
    *asked = (request){.adapter = adapter, .theirs = callback};
    answer got = {0};
    WGPUFuture future = ask(asked, extend(asked, descriptor), &got);
    /* Dawn has reported the device lost by now, and would do so twice. */
    if (got.status > WGPURequestDeviceStatus_Success && !lap_is_dawn() &&
        asked->extended.requiredFeatureCount > asked->own_count) {
        asked->extended.requiredFeatureCount = asked->own_count;
        future = ask(asked, &asked->extended, &got);
    }
    if (got.status)
        on_device(got.status, got.device,
                  (WGPUStringView){*got.message ? got.message : NULL, strlen(got.message)}, asked,
                  NULL);
    return future;
}

WGPUDevice lap_on_AdapterCreateDevice(WGPUAdapter adapter, const WGPUDeviceDescriptor *descriptor) {
    request asked = {.adapter = adapter};
    const WGPUDeviceDescriptor *extended = extend(&asked, descriptor);
    lap_layer()->expect(LAP_HOOKED_DEVICE);
    WGPUDevice device = lap_real.AdapterCreateDevice(adapter, extended);
    lap_layer()->expect(LAP_NOTHING_OF_OURS);
    if (device)
        watch(&asked, device);
    return device;
}

static bool was_added(WGPUDevice handle, WGPUFeatureName feature) {
    const lap_device *device = lap_device_of(handle);
    for (size_t index = 0; device && index < device->added_count; index++)
        if (device->added_features[index] == feature)
            return true;
    return false;
}

WGPUBool lap_on_DeviceHasFeature(WGPUDevice device, WGPUFeatureName feature) {
    return lap_real.DeviceHasFeature(device, feature) && !was_added(device, feature);
}

/* The list is shortened in place, since freeing it needs no size. wgpu-native does not free one
 * whose count is 0, so an emptied list is freed here. */
void lap_on_DeviceGetFeatures(WGPUDevice device, WGPUSupportedFeatures *features) {
    lap_real.DeviceGetFeatures(device, features);
    WGPUFeatureName *names = (WGPUFeatureName *)features->features;
    size_t kept = 0;
    for (size_t index = 0; index < features->featureCount; index++)
        if (!was_added(device, names[index]))
            names[kept++] = names[index];
    if (kept == 0 && !lap_is_dawn())
        lap_real_api.SupportedFeaturesFreeMembers(*features);
    features->featureCount = kept;
}

/* A program that lacks the feature must still be refused, so it asks for too many queries. */
WGPUQuerySet lap_on_DeviceCreateQuerySet(WGPUDevice device,
                                         const WGPUQuerySetDescriptor *descriptor) {
    if (descriptor && !lap_is_own_label(descriptor->label))
        lap_count_object(lap_device_of(device), LAP_OBJECT_OTHER);
    if (!descriptor || descriptor->type != WGPUQueryType_Timestamp ||
        !was_added(device, WGPUFeatureName_TimestampQuery))
        return lap_real.DeviceCreateQuerySet(device, descriptor);
    WGPUQuerySetDescriptor invalid = *descriptor;
    invalid.count = UINT32_MAX;
    return lap_real.DeviceCreateQuerySet(device, &invalid);
}
