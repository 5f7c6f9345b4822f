/* Usage: bench-pass STEPS FRAMES [REST_MICROSECONDS]
 * A plain program with one pass a frame, for gpulap bench to time or to be disturbed by. */
#include "workload.h"

#include <stdlib.h>
#include <time.h>
#include <wgpu.h>

int main(int argc, char **argv) {
    static example_device gpu;
    if (argc < 3 || !example_open(&gpu, false))
        return EXIT_FAILURE;
    workload work = workload_create(&gpu, (unsigned)strtoul(argv[1], NULL, 10));
    struct timespec rest = {.tv_nsec = argc > 3 ? 1000 * strtol(argv[3], NULL, 10) : 0};
    for (unsigned long left = strtoul(argv[2], NULL, 10); left > 0; left--) {
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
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
