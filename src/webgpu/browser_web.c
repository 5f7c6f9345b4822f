/* A browser's WebGPU, through Emscripten. Nothing can be polled: answers come between tasks. What
 * webgpu.h cannot ask there is learned from the JavaScript objects behind it. */
#include "webgpu/backend.h"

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
EM_JS_DEPS(gpulap, "$WebGPU")

/* clang-format on */

static bool is_lost(const lap_api *api, WGPUDevice device) {
    (void)api;
    return lap_watch_device(device) < 0;
}

static bool alive(lap_webgpu *gpu) {
    return !is_lost(gpu->api, gpu->device);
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

const lap_implementation lap_browser = {
    .start = start, .poll = poll_device, .alive = alive, .is_lost = is_lost};
