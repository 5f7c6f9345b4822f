/* Stands in for a desktop: runs one small pass about 60 times a second, until it is killed. */
#include "workload.h"

#include <stdlib.h>
#include <time.h>
#include <wgpu.h>

int main(void) {
    static example_device gpu;
    if (!example_open(&gpu, false))
        return EXIT_FAILURE;
    workload work = workload_create(&gpu, 800);
    while (gpu.errors == 0) {
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
        workload_run(&work, wgpuCommandEncoderBeginComputePass(encoder, NULL));
        gpulap_finish_and_submit(NULL, gpu.queue, encoder);
        wgpuCommandEncoderRelease(encoder);
        wgpuDevicePoll(gpu.device, true, NULL);
        nanosleep(&(struct timespec){.tv_nsec = 16 * GPULAP_MILLISECOND}, NULL);
    }
    return EXIT_FAILURE;
}
