#include "webgpu/answers.h"

#include "base/forks.h"
#include "base/memory.h"
#include "webgpu/calls.h"

#include <string.h>

static lap_mutex error_scopes = LAP_MUTEX_INITIALIZER;
static int open_scopes; /* Under that lock. */
/* Not a callback's argument, since an answer that comes after its pop must find nothing. */
static _Thread_local lap_caught *listener;

typedef struct quiet_map {
    const lap_api *api;
    WGPUDevice device;
    lap_signal *signal;
    bool refused;
} quiet_map;
static _Thread_local quiet_map *being_asked;

LAP_AFTER_FORK(free_error_scopes) {
    lap_mutex_init(&error_scopes);
}

void lap_copy_string(char *to, size_t size, lap_string text) {
    lap_label label = lap_label_of(text);
    snprintf(to, size, "%.*s", (int)LAP_MIN(label.length, size), label.text ? label.text : "");
}

void lap_listen_for_errors(lap_caught *caught_or_null) {
    listener = caught_or_null;
    if (!listener)
        return;
    listener->type = WGPUErrorType_NoError;
    listener->message[0] = '\0';
}

bool lap_hear_error(WGPUErrorType type, lap_string message) {
    if (!listener || type == WGPUErrorType_NoError)
        return false;
    listener->type = type;
    lap_copy_string(listener->message, sizeof listener->message, message);
    return true;
}

/* wgpu-native tells a map's callback of a refusal before it raises the error, so there is still
 * time to open a scope. */
static void answer_map(lap_signal *signal, bool succeeded) {
    if (!succeeded && being_asked && being_asked->signal == signal) {
        being_asked->refused = true;
        lap_catch_errors(being_asked->api, being_asked->device);
    }
    lap_signal_answer(signal, succeeded, lap_now());
}

#ifdef LAP_LEGACY_HEADER

#define CALLBACK_TO(Kind, function, user) function, user

static void on_popped(WGPUErrorType type, const char *message, void *unused) {
    (void)unused;
    lap_hear_error(type, message);
}

static void on_mapped(WGPUBufferMapAsyncStatus status, void *signal) {
    answer_map(signal, status == WGPUBufferMapAsyncStatus_Success);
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
    lap_hear_error(type, message);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *signal,
                      void *unused) {
    (void)message, (void)unused;
    answer_map(signal, status == WGPUMapAsyncStatus_Success);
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

bool lap_ask_to_map_quietly(const lap_api *api, WGPUDevice device, WGPUBuffer buffer, size_t bytes,
                            lap_signal *signal) {
    quiet_map asked = {api, device, signal, false};
    being_asked = &asked;
    lap_ask_to_map(api, buffer, bytes, signal);
    being_asked = NULL;
    lap_caught caught;
    if (asked.refused && !lap_caught_nothing(api, device, &caught))
        lap_return_stray_error(api, device, &caught, "wgpuBufferMapAsync");
    return !asked.refused;
}

void lap_ask_if_done(const lap_api *api, WGPUQueue queue, lap_signal *signal) {
    api->QueueOnSubmittedWorkDone(queue, CALLBACK_TO(QueueWorkDone, on_done, signal));
}

void lap_catch_memory_errors(const lap_api *api, WGPUDevice device) {
    lap_lock(&error_scopes);
    api->DevicePushErrorScope(device, WGPUErrorFilter_OutOfMemory);
    open_scopes = 1;
}

void lap_catch_errors(const lap_api *api, WGPUDevice device) {
    lap_catch_memory_errors(api, device);
    api->DevicePushErrorScope(device, WGPUErrorFilter_Validation);
    open_scopes++;
}

/* wgpu-native and Dawn answer before the pop returns. */
bool lap_caught_nothing(const lap_api *api, WGPUDevice device, lap_caught *caught_or_null) {
    lap_caught ignored, *caught = caught_or_null ? caught_or_null : &ignored;
    lap_listen_for_errors(caught);
    for (; open_scopes > 0; open_scopes--)
        api->DevicePopErrorScope(device, CALLBACK_TO(PopErrorScope, on_popped, NULL));
    lap_listen_for_errors(NULL);
    lap_unlock(&error_scopes);
    return caught->type == WGPUErrorType_NoError;
}

bool lap_return_stray_error(const lap_api *api, WGPUDevice device, const lap_caught *caught,
                            const char *own_mark) {
    if (!strstr(caught->message, "In wgpu") || strstr(caught->message, own_mark))
        return false;
    /* A buffer with no usage is refused, and the error quotes its label. */
    WGPUBuffer refused = api->DeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.label = lap_text_of(caught->message)});
    if (refused)
        api->BufferRelease(refused);
    return true;
}
