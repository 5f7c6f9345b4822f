/* Times one shape of graph on the stub device, and prints medians in milliseconds as JSON. */
#include "median.h"
#include "random_graph.h"
#include "stub.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    COMPILES = 9,
    ENCODINGS = 31,
    SAMPLES = 120,
    SNAPSHOTS = 9,
    LAYERS = 256
};

static long allocations;

static void *count_allocation(void *user, void *block, size_t size) {
    (void)user;
    if (size) {
        allocations++;
        return realloc(block, size);
    }
    free(block);
    return NULL;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static gpulap_error error;

static void require_success(void) {
    if (error.status != GPULAP_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static bool dispatch_once(gpulap_node_context *node) {
    gpulap_node_dispatch(node, 1, 1, 1);
    return true;
}

static void add_node(gpulap_graph *graph, const char *id, const gpulap_use *uses, size_t count) {
    gpulap_node_descriptor node = {
        .id = id, .uses = uses, .use_count = count, .encode = dispatch_once};
    gpulap_graph_add_node(graph, &node, &error);
    require_success();
}

/* Node i writes a transient of its own, and reads that of node 4 * floor((i - 1) / 4). */
static void declare_baseline(gpulap_graph *graph, uint32_t count) {
    gpulap_resource source = {0};
    for (uint32_t index = 0; index < count; index++) {
        char id[16];
        snprintf(id, sizeof id, "n%u", index);
        gpulap_buffer_descriptor buffer = {
            .id = id, .size = UINT64_C(1024) * (1 + index % 7), .usage = WGPUBufferUsage_Storage};
        gpulap_use uses[] = {{gpulap_graph_add_buffer(graph, &buffer, NULL), GPULAP_STORAGE_WRITE},
                             {source, GPULAP_STORAGE_READ}};
        add_node(graph, id, uses, index ? 2 : 1);
        if (index % 4 == 0)
            source = uses[0].resource;
    }
}

/* Many buffers are live at once, in sizes that all differ. */
static void declare_random(gpulap_graph *graph, uint32_t count) {
    random_graph made = random_graph_make(0, count);
    random_graph_declare(&made, graph);
    random_graph_free(&made);
}

/* Every node updates a layer of one array, and writes a texture in one of many sizes. */
static void declare_textures(gpulap_graph *graph, uint32_t count) {
    gpulap_texture_descriptor texture = {.id = "array",
                                         .format = WGPUTextureFormat_RGBA8Unorm,
                                         .width = 1,
                                         .height = 1,
                                         .layers = LAYERS,
                                         .usage = WGPUTextureUsage_StorageBinding};
    gpulap_texture_view_descriptor layer = {
        .texture = gpulap_graph_add_texture(graph, &texture, NULL), .layer_count = 1};
    gpulap_resource previous = {0};
    for (uint32_t index = 0; index < count; index++) {
        char id[16];
        snprintf(id, sizeof id, "n%u", index);
        texture.id = id;
        texture.width = 1 + index % (1 + count / 20);
        texture.layers = 1;
        layer.first_layer = index % LAYERS;
        gpulap_use uses[] = {
            {gpulap_graph_add_texture(graph, &texture, NULL), GPULAP_STORAGE_WRITE},
            {gpulap_graph_view_texture(graph, &layer, NULL), GPULAP_STORAGE_WRITE},
            {previous, GPULAP_STORAGE_READ}};
        add_node(graph, id, uses, index % 8 ? 3 : 2);
        previous = uses[0].resource;
    }
}

static double time_encodings(gpulap_graph *graph, gpulap_encode_options options) {
    double times[ENCODINGS];
    for (size_t run = 0; run < ENCODINGS; run++) {
        double began = milliseconds();
        gpulap_graph_encode(graph, stub_encoder(), &options, &error);
        times[run] = milliseconds() - began;
        require_success();
    }
    return median(times, ENCODINGS);
}

/* Each follows a new encoding, so that nothing can be left over from the one before. */
static double time_snapshots(gpulap_graph *graph, gpulap_encode_options observed) {
    double times[SNAPSHOTS];
    for (size_t run = 0; run < SNAPSHOTS; run++) {
        gpulap_graph_encode(graph, stub_encoder(), &observed, &error);
        require_success();
        double began = milliseconds();
        const gpulap_summary *snapshot = gpulap_take_snapshot(observed.observer.inspector);
        times[run] = milliseconds() - began;
        const gpulap_graph_summary *summary = gpulap_summary_graph(snapshot, 0);
        if (!summary || gpulap_graph_summary_node(summary, 0)->cpu.count != SAMPLES) {
            fputs("The snapshot lacks samples.\n", stderr);
            exit(1);
        }
        gpulap_free_snapshot(snapshot);
    }
    return median(times, SNAPSHOTS);
}

int main(int argc, char **argv) {
    uint32_t count = argc == 3 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;
    if (!count) {
        fputs("Usage: bench-graph-speed baseline|random|textures NODES\n", stderr);
        return 2;
    }
    void (*declare)(gpulap_graph *, uint32_t) = strcmp(argv[1], "baseline") == 0 ? declare_baseline
                                                : strcmp(argv[1], "random") == 0 ? declare_random
                                                                                 : declare_textures;
    gpulap_graph *graph = NULL;
    double declaring[COMPILES], compiling[COMPILES];
    for (size_t run = 0; run < COMPILES; run++) {
        gpulap_graph_destroy(graph);
        double began = milliseconds();
        graph = gpulap_graph_create(
            stub_device(), &(gpulap_graph_options){.allocator.reallocate = count_allocation}, NULL);
        declare(graph, count);
        double declared = milliseconds();
        gpulap_graph_compile(graph, NULL, &error);
        compiling[run] = milliseconds() - declared;
        declaring[run] = declared - began;
        require_success();
    }
    gpulap_inspector *inspector = gpulap_inspector_create(
        &(gpulap_inspector_options){SAMPLES, {.reallocate = count_allocation}}, &error);
    require_success();
    gpulap_encode_options observed = {.observer =
                                          gpulap_observe(inspector, gpulap_graph_plan(graph))};
    for (size_t filled = 0; filled < SAMPLES; filled += ENCODINGS)
        time_encodings(graph, observed);

    allocations = 0;
    double encode = time_encodings(graph, (gpulap_encode_options){0});
    double observed_encode = time_encodings(graph, observed);
    long steady_allocations = allocations;
    printf("{\"declare\": %f, \"compile\": %f, \"encode\": %f, \"observed\": %f, "
           "\"snapshot\": %f, \"allocations\": %ld, \"bytes\": %.0f}\n",
           median(declaring, COMPILES), median(compiling, COMPILES), encode, observed_encode,
           time_snapshots(graph, observed), steady_allocations,
           (double)gpulap_graph_plan(graph)->total.physical_bytes);
    gpulap_inspector_destroy(inspector);
    gpulap_graph_destroy(graph);
    return 0;
}
