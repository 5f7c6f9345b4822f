/* A browser's WebGPU, through Emscripten. Nothing can be polled: answers come between tasks. What
 * webgpu.h cannot ask there is learned from the JavaScript objects behind it. */
#include "profiler/pool.h"
#include "webgpu/backend.h"
#include "webgpu/own_work.h"

#include <emscripten/em_js.h>

/* clang-format off */

/* -1 once the device is lost, else a count of the submits that anyone has made to its queue. */
EM_JS(double, lap_watch_device, (WGPUDevice handle), {
    const device = WebGPU.getJsObject ? WebGPU.getJsObject(handle) : WebGPU.mgrDevice.get(handle);
    const watched = lap_watch_device.watched || (lap_watch_device.watched = new WeakMap());
    if (!watched.has(device)) {
        const seen = {submits: 0, lost: false};
        const queue = device.queue;
        const own = Object.hasOwn(queue, "submit") && queue.submit;
        watched.set(device, seen);
        device.lost.then(() => { seen.lost = true; });
        queue.submit = function(commands) {
            seen.submits++;
            return (own || Object.getPrototypeOf(queue).submit).call(this, commands);
        };
    }
    const seen = watched.get(device);
    return seen.lost ? -1 : seen.submits;
})

/* A browser tells of a refused query set only after the commands that use it have been rejected. So
 * each is made ahead, as a spare, and the first before the program gets its device. Given an
 * adapter, this arranges that. Given a device, it has the next createQuerySet return the spare, or
 * returns false if that was refused. */
EM_JS(bool, lap_use_spare_sets, (WGPUAdapter adapterHandle, WGPUDevice deviceHandle, int count), {
    const spares = lap_use_spare_sets.spares || (lap_use_spare_sets.spares = new WeakMap());
    const objectOf = (handle, manager) =>
        WebGPU.getJsObject ? WebGPU.getJsObject(handle) : manager.get(handle);
    /* Until its first call. */
    const shadow = (object, name, replacement) => {
        const own = Object.hasOwn(object, name), original = object[name];
        object[name] = argument => {
            if (own)
                object[name] = original;
            else
                delete object[name];
            return replacement(argument);
        };
    };
    const makeSpare = device => {
        const spare = {};
        spares.set(device, spare);
        device.pushErrorScope("validation");
        device.pushErrorScope("out-of-memory");
        const set = device.createQuerySet({"label": "gpulap", "type": "timestamp", "count": count});
        return Promise.all([device.popErrorScope(), device.popErrorScope()]).then(errors => {
            spare.refused = errors.some(Boolean);
            spare.set = set;
        }, () => {});
    };
    if (adapterHandle) {
        const adapter = objectOf(adapterHandle, WebGPU.mgrAdapter);
        shadow(adapter, "requestDevice", descriptor => adapter.requestDevice(descriptor).then(device =>
            device.features.has("timestamp-query") && !spares.has(device)
                ? makeSpare(device).then(() => device) : device));
        return true;
    }
    const device = objectOf(deviceHandle, WebGPU.mgrDevice);
    const spare = spares.get(device);
    if (spare && spare.refused)
        return false;
    if (!spare || spare.set)
        makeSpare(device);
    if (spare && spare.set)
        shadow(device, "createQuerySet", () => spare.set);
    return true;
})
EM_JS_DEPS(gpulap, "$WebGPU")

/* clang-format on */

static bool is_lost(const lap_api *api, WGPUDevice device) {
    (void)api;
    return lap_watch_device(device) < 0;
}

static bool alive(lap_webgpu *gpu) {
    return !is_lost(gpu->api, gpu->device);
}

static void refine_request(WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                           gpulap_features *storage) {
    (void)descriptor, (void)storage;
    lap_use_spare_sets(adapter, NULL, LAP_SET_SLOTS);
}

static bool before_query_set(lap_webgpu *gpu) {
    return lap_use_spare_sets(NULL, gpu->device, LAP_SET_SLOTS);
}

static bool start(lap_webgpu *gpu) {
    gpu->base.sleep = NULL;
    gpu->base.now_step_ns = lap_now_step();
    /* Emscripten hands on the index that means "none", and the browser rejects the commands. */
    gpu->base.needs_both_stamps = true;
    gpu->probed_submits = -1;
    return lap_start_probing(gpu);
}

/* The queue is empty if a probe has come back, and nothing was submitted after it left. */
static bool poll_device(lap_webgpu *gpu) {
    double submits = lap_watch_device(gpu->device);
    if (submits == gpu->probed_submits && lap_probe_answer(gpu) == LAP_SUCCEEDED)
        return true;
    if (lap_probe_queue(gpu))
        gpu->probed_submits = submits;
    return false;
}

const lap_implementation lap_browser = {.refine_request = refine_request,
                                        .start = start,
                                        .poll = poll_device,
                                        .alive = alive,
                                        .before_query_set = before_query_set,
                                        .is_lost = is_lost};
