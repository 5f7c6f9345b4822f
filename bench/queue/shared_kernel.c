/* Times one kernel, and prints what gpulap_time_kernel says of sharing. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

static void encode(void *work, WGPUComputePassEncoder pass) {
    workload_dispatch(work, pass);
}

int main(void) {
    static example_device gpu;
    if (!example_open(&gpu, true))
        return EXIT_FAILURE;
    workload work = workload_create(&gpu, 2000);
    gpulap_kernel_time time;
    gpulap_kernel_options options = {.max_time_ns = GPULAP_SECOND / 4};
    gpulap_status status =
        gpulap_time_kernel(gpu.adapter, gpu.device, encode, &work, &options, &time, NULL);
    puts(gpulap_sharing_name(time.sharing));
    workload_release(&work);
    example_close(&gpu);
    return status == GPULAP_OK && gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
