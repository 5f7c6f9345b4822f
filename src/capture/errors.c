#include "capture/errors.h"

#include "capture/swaps.h"
#include "channel/session.h"
#include "webgpu/answers.h"

#include <stdlib.h>
#include <string.h>

struct lap_listener {
    WGPUUncapturedErrorCallbackInfo their_error;
    WGPUDeviceLostCallbackInfo their_loss;
    _Atomic(lap_device *) device;
    lap_listener *next;
};

_Thread_local uint32_t lap_errors_heard;

/* NULL once the program has destroyed the device: what fails after that is no fault of its work. */
static lap_faults *faults_of(lap_device *device) {
    return LAP_OWN(device) && !device->destroyed ? device->faults : NULL;
}

/* A program's own gpulap library opens scopes too, around objects that bear its label. */
static void count_error(lap_device *device, WGPUErrorType type, WGPUStringView message,
                        bool in_scope) {
    lap_faults *faults = faults_of(device);
    if (!faults || type == WGPUErrorType_NoError)
        return;
    char text[4096];
    lap_copy_string(text, sizeof text, message);
    if (in_scope && lap_is_own_error(text))
        return;
    /* A scope does not say which object was refused, and the ledger has taken it for made. */
    if (in_scope && (strstr(text, "CreateBuffer") || strstr(text, "CreateTexture")))
        lap_ledger_give_up(&device->ledger);
    /* wgpu-native gives this one as a validation error. */
    bool of_memory = type == WGPUErrorType_OutOfMemory || strstr(text, "Not enough memory left");
    lap_add_error(faults, of_memory, text);
    if (!of_memory)
        lap_suspect_edits(text);
}

/* As wgpu-native would have, had capture not listened for the errors of edited shaders. */
static void abort_on_unheard_error(WGPUStringView message) {
    char text[800];
    lap_copy_string(text, sizeof text, message);
    lap_note_message("it has no callback for this WebGPU error, and so aborted: %s", text);
    abort();
}

/* wgpu-native reports an error on the thread that made it, which tells capture's own apart. */
static void on_error(const WGPUDevice *handle, WGPUErrorType type, WGPUStringView message,
                     void *user, void *unused) {
    (void)unused;
    const lap_listener *listener = user;
    const WGPUUncapturedErrorCallbackInfo *theirs = &listener->their_error;
    if (!lap_is_dawn() && lap_hear_error(type, message))
        return;
    lap_errors_heard++;
    count_error(listener->device, type, message, false);
    if (theirs->callback)
        theirs->callback(handle, type, message, theirs->userdata1, theirs->userdata2);
    else if (!lap_is_dawn())
        abort_on_unheard_error(message);
}

/* The callback may release the device, or exit. Were the profiler then to ask Dawn whether the
 * device is lost, it would wait for that very callback. */
static void on_lost(const WGPUDevice *handle, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *user, void *unused) {
    (void)unused;
    const lap_listener *listener = user;
    const WGPUDeviceLostCallbackInfo *theirs = &listener->their_loss;
    lap_faults *faults = faults_of(listener->device);
    char text[1024];
    lap_copy_string(text, sizeof text, message);
    /* wgpu-native calls any loss a destruction. */
    if (faults && (reason == WGPUDeviceLostReason_Unknown || strstr(text, "device is lost")))
        faults->lost = true;
    lap_device *device = lap_is_dawn() ? lap_device_acquire(listener->device) : NULL;
    if (device)
        gpulap_completion_lose_device(gpulap_profiler_completion(device->profiler));
    lap_device_release(device);
    theirs->callback(handle, reason, message, theirs->userdata1, theirs->userdata2);
}

/* With no callback, Dawn ignores an error. wgpu-native aborts, and is left to unless an edited
 * shader may be the cause. */
static bool hears_uncaptured(const lap_listener *listener) {
    return listener->their_error.callback || lap_is_dawn() || lap_session_edits().count > 0;
}

lap_listener *lap_listen_to_request(WGPUDeviceDescriptor *descriptor) {
    static _Atomic(lap_listener *) newest;
    lap_listener *listener = calloc(1, sizeof *listener);
    if (!listener)
        return NULL;
    listener->their_error = descriptor->uncapturedErrorCallbackInfo;
    listener->their_loss = descriptor->deviceLostCallbackInfo;
    listener->next = atomic_exchange(&newest, listener);
    if (hears_uncaptured(listener)) {
        descriptor->uncapturedErrorCallbackInfo.callback = on_error;
        descriptor->uncapturedErrorCallbackInfo.userdata1 = listener;
    }
    if (listener->their_loss.callback) {
        descriptor->deviceLostCallbackInfo.callback = on_lost;
        descriptor->deviceLostCallbackInfo.userdata1 = listener;
    }
    return listener;
}

void lap_listen_to_device(lap_listener *listener, lap_device *device) {
    if (!listener)
        return;
    device->faults = lap_session_open_faults();
    if (device->faults)
        device->faults->aborts_unheard = !hears_uncaptured(listener);
    listener->device = device;
}

typedef struct popped_scope {
    lap_device *device;
    WGPUPopErrorScopeCallbackInfo theirs;
} popped_scope;

static void on_popped(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                      void *user, void *unused) {
    (void)unused;
    popped_scope scope = *(popped_scope *)user;
    free(user);
    if (status == WGPUPopErrorScopeStatus_Success)
        count_error(scope.device, type, message, true);
    scope.theirs.callback(status, type, message, scope.theirs.userdata1, scope.theirs.userdata2);
}

WGPUFuture lap_on_DevicePopErrorScope(WGPUDevice device, WGPUPopErrorScopeCallbackInfo callback) {
    popped_scope *scope = callback.callback ? malloc(sizeof *scope) : NULL;
    if (scope) {
        *scope = (popped_scope){lap_device_of(device), callback};
        callback.callback = on_popped;
        callback.userdata1 = scope;
    }
    return lap_real.DevicePopErrorScope(device, callback);
}
