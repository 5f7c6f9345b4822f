/* Usage: bench-kernel STEPS TRIES
 * Times one kernel by timestamps and by fences alone, in turn, and prints each pair as JSON. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

static void encode(void *work, WGPUComputePassEncoder pass) {
    workload_dispatch(work, pass);
}

/* False only on an error: a busy machine may leave the kernel without a time. */
static bool print_time(const example_device *gpu, workload *work, bool fence) {
    gpulap_kernel_time time;
    gpulap_error error;
    double began = seconds_now();
    if (gpulap_time_kernel(gpu->adapter, gpu->device, encode, work,
                           &(gpulap_kernel_options){.fence = fence}, &time, &error) != GPULAP_OK) {
        fprintf(stderr, "bench-kernel: %s\n", error.message);
        return false;
    }
    if (time.reason != GPULAP_MEASURED)
        printf("\"reason\": \"%s\"", gpulap_reason_text(time.reason));
    else
        printf("\"%s\": {\"ns\": %.1f, \"low\": %.1f, \"high\": %.1f, \"batch\": %u, \"seconds\": "
               "%.3f}",
               gpulap_source_name(time.source), time.ns.value, time.ns.low, time.ns.high,
               time.batch, seconds_now() - began);
    return true;
}

int main(int argc, char **argv) {
    static example_device gpu;
    if (argc != 3 || !example_open(&gpu, true))
        return EXIT_FAILURE;
    workload work = workload_create(&gpu, (unsigned)strtoul(argv[1], NULL, 10));
    bool timed = true;
    for (unsigned long left = strtoul(argv[2], NULL, 10); timed && left > 0; left--) {
        fputs("{", stdout);
        timed = print_time(&gpu, &work, false) && fputs(", ", stdout) >= 0 &&
                print_time(&gpu, &work, true);
        puts("}");
    }
    workload_release(&work);
    example_close(&gpu);
    return timed && gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
