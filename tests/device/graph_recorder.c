/* Records two graphs to the file that it is given, for graph_report.sh to read. With a second
 * argument it times only the first frame, and if that is "long" it records two others. */
#include "device.h"

#include <gpulap/graph.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool every_other(void *user, void *frame) {
    (void)user;
    return *(int *)frame % 2 == 0;
}

/* A writes a, which B reads; and so on to D, whose output nothing needs. */
static gpulap_graph *make_chain(WGPUDevice device, const char *id, bool conditional) {
    static const char *const nodes[] = {"A", "B", "C", "D"}, *const buffers[] = {"a", "b", "c",
                                                                                 "d"};
    gpulap_graph *graph = gpulap_graph_create(device, &(gpulap_graph_options){.id = id}, NULL);
    gpulap_use uses[2] = {{.access = GPULAP_STORAGE_WRITE}, {.access = GPULAP_STORAGE_READ}};
    for (size_t index = 0; index < 4; index++) {
        uses[1].resource = uses[0].resource;
        uses[0].resource = gpulap_graph_add_buffer(
            graph,
            &(gpulap_buffer_descriptor){
                .id = buffers[index], .size = 100 * (index + 1), .usage = WGPUBufferUsage_Storage},
            NULL);
        gpulap_node_descriptor node = {.id = nodes[index],
                                       .uses = uses,
                                       .use_count = index ? 2 : 1,
                                       .group = index ? "\"links\"" : "not UTF-8: \xFF",
                                       .workload.commands = 2,
                                       .keep = index == 2};
        if (conditional && index == 0)
            node.condition = (gpulap_condition){.id = "even", .predicate = every_other};
        gpulap_graph_add_node(graph, &node, NULL);
    }
    /* No error hears that this is refused. */
    if (conditional)
        gpulap_graph_add_node(graph, &(gpulap_node_descriptor){.id = "A"}, NULL);
    gpulap_graph_compile(graph, &(gpulap_compile_options){.cull = conditional}, NULL);
    return graph;
}

/* Two graphs, each with three counters, whose names differ only in their last bytes. */
static void count_under_long_names(WGPUDevice device, gpulap_profiler *lap) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    for (int number = 0; number < 2; number++) {
        char id[256], first[400], second[400];
        snprintf(id, sizeof id, "%0255d", number);
        snprintf(first, sizeof first, "%0399d", 1);
        snprintf(second, sizeof second, "%0399d", 2);
        gpulap_graph *graph = make_chain(device, id, false);
        gpulap_graph_encode(graph, encoder, &(gpulap_encode_options){.profiler = lap}, NULL);
        gpulap_counter counters[] = {{first, 10 + number}, {second, 20 + number}, {"n", number}};
        gpulap_record_counters(gpulap_graph_encoding(graph)->id.observer, counters, 3, NULL);
        gpulap_graph_destroy(graph);
    }
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    gpulap_finish_and_submit(lap, queue, encoder);
    wgpuQueueRelease(queue);
    wgpuCommandEncoderRelease(encoder);
}

int main(int argc, char **argv) {
    example_device gpu;
    if (argc < 2 || !example_open(&gpu, true))
        return EXIT_FAILURE;
    gpulap_profiler *lap =
        gpulap_create(gpu.adapter, gpu.device,
                      &(gpulap_options){.recording = argv[1], .every = argc > 2 ? 1000 : 1}, NULL);
    gpulap_graph *kept = make_chain(gpu.device, "main", false);
    gpulap_observer observer =
        gpulap_observe(gpulap_profiler_inspector(lap), gpulap_graph_plan(kept));
    bool sound = true;
    bool long_names = argc > 2 && strcmp(argv[2], "long") == 0;
    if (long_names)
        count_under_long_names(gpu.device, lap);
    for (int frame = 0; frame < 6 && !long_names; frame++) {
        gpulap_graph *passing = make_chain(gpu.device, "each frame", true);
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
        gpulap_encode_options options = {.profiler = lap, .parameters = &frame};
        sound &= gpulap_graph_encode(kept, encoder, &options, NULL) == GPULAP_OK &&
                 gpulap_graph_encode(passing, encoder, &options, NULL) == GPULAP_OK;
        gpulap_graph_destroy(passing);
        gpulap_finish_and_submit(lap, gpu.queue, encoder);
        wgpuCommandEncoderRelease(encoder);
        gpulap_record_counters(observer, &(gpulap_counter){"overflow", frame}, 1, NULL);
        gpulap_record_counters(observer, &(gpulap_counter){"overflow", frame > 0}, 1, NULL);
        gpulap_end_frame(lap);
    }
    gpulap_graph_destroy(kept);
    sound &= gpulap_destroy(lap, 60 * GPULAP_SECOND) == GPULAP_OK;
    example_close(&gpu);
    return sound && gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
