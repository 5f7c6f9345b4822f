/* Runs passes whose work is 1 : 2 : 4. With "hand" it stamps them itself and prints each one's
 * label and median nanoseconds; without, it is a plain program for gpulap record to time. */
#include "by_hand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wgpu.h>

enum {
    LOADS = 3,
    FRAMES = 40,
    SAMPLES = FRAMES * FRAME_PASSES / LOADS
};

static const char *const labels[LOADS] = {"x1", "x2", "x4"};

static void run_frame(const example_device *gpu, const workload *loads, by_hand *hand) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    for (unsigned pass = 0; pass < FRAME_PASSES; pass++) {
        WGPUComputePassTimestampWrites writes = by_hand_writes(hand, pass);
        WGPUComputePassDescriptor descriptor = {.label = example_text(labels[pass % LOADS]),
                                                .timestampWrites = hand->stamps ? &writes : NULL};
        workload_run(&loads[pass % LOADS],
                     wgpuCommandEncoderBeginComputePass(encoder, &descriptor));
    }
    if (hand->stamps)
        by_hand_resolve(hand, encoder);
    gpulap_finish_and_submit(NULL, gpu->queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    if (hand->stamps)
        by_hand_read(hand);
    wgpuDevicePoll(gpu->device, true, NULL);
}

int main(int argc, char **argv) {
    static example_device gpu;
    static by_hand hand;
    static double times[LOADS][SAMPLES];
    bool stamps = argc == 2 && strcmp(argv[1], "hand") == 0;
    if (!example_open(&gpu, stamps))
        return EXIT_FAILURE;
    if (stamps)
        hand = by_hand_create(&gpu, false);
    workload loads[LOADS];
    for (unsigned load = 0; load < LOADS; load++)
        loads[load] = workload_create(&gpu, 1000U << load);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        run_frame(&gpu, loads, &hand);
        for (size_t pass = 0; pass < FRAME_PASSES; pass++)
            times[pass % LOADS][(frame * FRAME_PASSES + pass) / LOADS] =
                (double)(hand.ticks[2 * pass + 1] - hand.ticks[2 * pass]);
    }
    for (size_t load = 0; load < LOADS; load++) {
        if (stamps)
            printf("%s %.0f\n", labels[load],
                   median(times[load], SAMPLES) * wgpuQueueGetTimestampPeriod(gpu.queue));
        workload_release(&loads[load]);
    }
    if (stamps)
        by_hand_release(&hand);
    example_close(&gpu);
    return gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
