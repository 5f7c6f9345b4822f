/* Records 20 frames to the file that it is given, and forks in each, while another thread is inside
 * gpulap. Each child cleans up as its parent would. */
#include "device.h"

#include <gpulap/dispatches.h>
#include <gpulap/graph.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static gpulap_profiler *lap;
static _Atomic bool over;

static void *keep_busy(void *unused) {
    while (!over) {
        gpulap_count(lap, "turns", 1);
        gpulap_live(lap);
        nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    }
    return unused;
}

static bool clean_up_in_child(gpulap_graph *graph, gpulap_completion *completion,
                              WGPUCommandEncoder encoder) {
    pid_t child = fork();
    if (child == 0) {
        alarm(100);
        bool sound = gpulap_end_group(lap, encoder) == GPULAP_OK &&
                     gpulap_begin_copy(lap, encoder, "copy") == GPULAP_OK &&
                     gpulap_graph_encode(graph, encoder, NULL, NULL) == GPULAP_ERROR_DEVICE_LOST;
        gpulap_discard_encoder(lap, encoder);
        gpulap_graph_destroy(graph);
        gpulap_completion_destroy(completion);
        _exit(!sound || gpulap_destroy(lap, INT64_MAX) != GPULAP_OK);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv) {
    example_device gpu;
    if (argc < 2 || !example_open(&gpu, true))
        return EXIT_FAILURE;
    lap = gpulap_create(gpu.adapter, gpu.device, &(gpulap_options){.recording = argv[1]}, NULL);
    gpulap_completion *completion = gpulap_completion_create(gpu.device, NULL, NULL);
    gpulap_graph *graph = gpulap_graph_create(gpu.device, NULL, NULL);
    gpulap_graph_compile(graph, NULL, NULL);
    pthread_t busy;
    pthread_create(&busy, NULL, keep_busy, NULL);
    bool sound = true;
    for (int frame = 0; frame < 20 && sound; frame++) {
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
        gpulap_begin_group(lap, encoder, "group");
        gpulap_pass pass = gpulap_open_compute_pass(lap, encoder, NULL);
        gpulap_close_pass(&pass);
        sound = clean_up_in_child(graph, completion, encoder);
        gpulap_end_group(lap, encoder);
        gpulap_finish_and_submit(lap, gpu.queue, encoder);
        wgpuCommandEncoderRelease(encoder);
        gpulap_take_ticket(completion);
        if (frame == 19) {
            over = true;
            pthread_join(busy, NULL);
        }
        gpulap_end_frame(lap);
    }
    if (!sound)
        _exit(EXIT_FAILURE);
    gpulap_graph_destroy(graph);
    gpulap_completion_destroy(completion);
    sound = gpulap_destroy(lap, 60 * GPULAP_SECOND) == GPULAP_OK;
    example_close(&gpu);
    return sound && gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
