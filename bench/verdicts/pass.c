/* Usage: bench-pass [--copy] STEPS FRAMES [REST_MICROSECONDS]
 * A plain program with one pass a frame, for gpulap bench to time or to be disturbed by. With
 * --copy, its first frame also has a small copy. */
#include "workload.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wgpu.h>

static void copy_a_little(WGPUDevice device, WGPUCommandEncoder encoder) {
    WGPUBufferDescriptor descriptor = {.usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst,
                                       .size = 256};
    WGPUBuffer from = wgpuDeviceCreateBuffer(device, &descriptor);
    WGPUBuffer to = wgpuDeviceCreateBuffer(device, &descriptor);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, from, 0, to, 0, descriptor.size);
    wgpuBufferRelease(from);
    wgpuBufferRelease(to);
}

int main(int argc, char **argv) {
    static example_device gpu;
    bool copies = argc > 1 && strcmp(argv[1], "--copy") == 0;
    argc -= copies;
    argv += copies;
    if (argc < 3 || !example_open(&gpu, false))
        return EXIT_FAILURE;
    workload work = workload_create(&gpu, (unsigned)strtoul(argv[1], NULL, 10));
    struct timespec rest = {.tv_nsec = argc > 3 ? 1000 * strtol(argv[3], NULL, 10) : 0};
    for (unsigned long left = strtoul(argv[2], NULL, 10); left > 0; left--) {
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
        if (copies)
            copy_a_little(gpu.device, encoder);
        copies = false;
        WGPUComputePassDescriptor descriptor = {.label = example_text("churn")};
        workload_run(&work, wgpuCommandEncoderBeginComputePass(encoder, &descriptor));
        gpulap_finish_and_submit(NULL, gpu.queue, encoder);
        wgpuCommandEncoderRelease(encoder);
        wgpuDevicePoll(gpu.device, true, NULL);
        if (rest.tv_nsec)
            nanosleep(&rest, NULL);
    }
    workload_release(&work);
    example_close(&gpu);
    return gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
