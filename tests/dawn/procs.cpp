// Usage: procs bare|table|installed|late
// Runs five frames through Dawn's procedure table: as it is, wrapped, wrapped and then installed
// behind the wgpu functions, or wrapped after a first call.
#include <cstdio>
#include <dawn/native/DawnNative.h>
#include <gpulap/dawn.h>
#include <string_view>

extern "C" void dawnProcSetProcs(const DawnProcTable *procs);

template <class Status, class Object>
void keep(Status, Object object, WGPUStringView, void *to, void *) {
    *static_cast<Object *>(to) = object;
}

static void note_done(WGPUQueueWorkDoneStatus, WGPUStringView, void *done, void *) {
    *static_cast<bool *>(done) = true;
}

static DawnProcTable install_as_the_manual_does() {
#include "manual.h"
    return procs;
}

int main(int, char **argv) {
    std::string_view mode = argv[1];
    DawnProcTable procs = dawn::native::GetProcs();
    if (mode == "late")
        wgpuInstanceRelease(wgpuCreateInstance(nullptr));
    if (mode != "installed") {
        std::printf("wrapped %d\n", mode != "bare" && gpulap_wrap_procs(procs));
    } else {
        procs = install_as_the_manual_does();
        procs.commandEncoderBeginComputePass = wgpuCommandEncoderBeginComputePass;
        procs.queueSubmit = wgpuQueueSubmit;
    }

    const WGPUCallbackMode at_once = WGPUCallbackMode_AllowSpontaneous;
    WGPUInstance instance = procs.createInstance(nullptr);
    WGPUAdapter adapter = nullptr;
    procs.instanceRequestAdapter(instance, nullptr, {nullptr, at_once, keep, &adapter, nullptr});
    WGPUDevice device = nullptr;
    procs.adapterRequestDevice(adapter, nullptr, {nullptr, at_once, keep, &device, nullptr});
    WGPUQueue queue = procs.deviceGetQueue(device);
    for (int frame = 0; frame < 5; frame++) {
        WGPUCommandEncoder encoder = procs.deviceCreateCommandEncoder(device, nullptr);
        WGPUComputePassDescriptor descriptor = {nullptr, {"mine", WGPU_STRLEN}, nullptr};
        WGPUComputePassEncoder pass = procs.commandEncoderBeginComputePass(encoder, &descriptor);
        procs.computePassEncoderEnd(pass);
        WGPUCommandBuffer commands = procs.commandEncoderFinish(encoder, nullptr);
        procs.queueSubmit(queue, 1, &commands);
        bool done = false;
        procs.queueOnSubmittedWorkDone(
            queue, {nullptr, WGPUCallbackMode_AllowProcessEvents, note_done, &done, nullptr});
        while (!done)
            procs.instanceProcessEvents(instance);
        procs.commandBufferRelease(commands);
        procs.computePassEncoderRelease(pass);
        procs.commandEncoderRelease(encoder);
    }
    procs.queueRelease(queue);
    procs.deviceRelease(device);
    procs.adapterRelease(adapter);
    procs.instanceRelease(instance);
}
