#include "webgpu/answers.h"

#include "base/forks.h"
#include "base/memory.h"
#include "webgpu/calls.h"

static lap_mutex error_scopes = LAP_MUTEX_INITIALIZER;
/* Not a callback's argument, since an answer that comes after its pop must find nothing. */
static _Thread_local lap_caught *listener;

LAP_AFTER_FORK(free_error_scopes) {
    lap_mutex_init(&error_scopes);
}

void lap_copy_string(char *to, size_t size, lap_string text) {
    lap_label label = lap_label_of(text);
    snprintf(to, size, "%.*s", (int)LAP_MIN(label.length, size), label.text ? label.text : "");
}

static void hear_error(WGPUErrorType type, lap_string message) {
    if (!listener || type == WGPUErrorType_NoError)
        return;
    listener->type = type;
    lap_copy_string(listener->message, sizeof listener->message, message);
}

#ifdef LAP_LEGACY_HEADER

#define CALLBACK_TO(Kind, function, user) function, user

static void on_popped(WGPUErrorType type, const char *message, void *unused) {
    (void)unused;
    hear_error(type, message);
}

static void on_mapped(WGPUBufferMapAsyncStatus status, void *signal) {
    lap_signal_answer(signal, status == WGPUBufferMapAsyncStatus_Success, lap_now());
}

static void on_done(WGPUQueueWorkDoneStatus status, void *signal) {
    lap_signal_answer(signal, status == WGPUQueueWorkDoneStatus_Success, lap_now());
}

#else

#define CALLBACK_TO(Kind, function, user)                                                          \
    (WGPU##Kind##CallbackInfo) {                                                                   \
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = (function), .userdata1 = (user)     \
    }

static void on_popped(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                      void *unused, void *also_unused) {
    (void)status, (void)unused, (void)also_unused;
    hear_error(type, message);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *signal,
                      void *unused) {
    (void)message, (void)unused;
    lap_signal_answer(signal, status == WGPUMapAsyncStatus_Success, lap_now());
}

#ifdef LAP_CURRENT_HEADER
static void on_done(WGPUQueueWorkDoneStatus status, WGPUStringView message, void *signal,
                    void *unused) {
    (void)message;
#else
static void on_done(WGPUQueueWorkDoneStatus status, void *signal, void *unused) {
#endif
    (void)unused;
    lap_signal_answer(signal, status == WGPUQueueWorkDoneStatus_Success, lap_now());
}

#endif

void lap_ask_to_map(const lap_api *api, WGPUBuffer buffer, size_t bytes, lap_signal *signal) {
    api->BufferMapAsync(buffer, WGPUMapMode_Read, 0, bytes,
                        CALLBACK_TO(BufferMap, on_mapped, signal));
}

void lap_ask_if_done(const lap_api *api, WGPUQueue queue, lap_signal *signal) {
    api->QueueOnSubmittedWorkDone(queue, CALLBACK_TO(QueueWorkDone, on_done, signal));
}

void lap_catch_errors(const lap_api *api, WGPUDevice device) {
    lap_lock(&error_scopes);
    api->DevicePushErrorScope(device, WGPUErrorFilter_Validation);
    api->DevicePushErrorScope(device, WGPUErrorFilter_OutOfMemory);
}

/* wgpu-native and Dawn answer before the pop returns. */
bool lap_caught_nothing(const lap_api *api, WGPUDevice device, lap_caught *caught_or_null) {
    lap_caught ignored, *caught = caught_or_null ? caught_or_null : &ignored;
    caught->type = WGPUErrorType_NoError;
    caught->message[0] = '\0';
    listener = caught;
    for (int scope = 0; scope < 2; scope++)
        api->DevicePopErrorScope(device, CALLBACK_TO(PopErrorScope, on_popped, NULL));
    listener = NULL;
    lap_unlock(&error_scopes);
    return caught->type == WGPUErrorType_NoError;
}
