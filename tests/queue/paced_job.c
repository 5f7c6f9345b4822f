/* Usage: paced_job FILE
 * Paces frames of 10 ms until the file exists, then prints how often it drained and its frozen
 * milliseconds. It links no WebGPU. */
#include <gpulap/pace.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void count_drain(void *drains) {
    ++*(int *)drains;
}

int main(int argc, char **argv) {
    int drains = 0;
    gpulap_pace *pace = gpulap_pace_create(
        &(gpulap_pace_options){.turn_wall_ns = INT64_MAX, .drain = {count_drain, &drains}}, NULL);
    if (argc != 2 || !pace || !gpulap_in_job())
        return EXIT_FAILURE;
    while (access(argv[1], F_OK) != 0)
        gpulap_pace_after_gpu(pace, GPULAP_NO_TIME, 10 * GPULAP_MILLISECOND);
    gpulap_pace_finish(pace, true);
    printf("%d %" PRId64 "\n", drains, gpulap_frozen_ns() / GPULAP_MILLISECOND);
    return EXIT_SUCCESS;
}
