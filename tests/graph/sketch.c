#include "sketch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OBJECTS = 64
};

gpulap_graph *graph;
gpulap_error error;
heap_state heap;

static WGPUBuffer buffers[MAX_OBJECTS];
static WGPUTexture textures[MAX_OBJECTS];
static size_t buffer_count, texture_count;

static void *reallocate(void *user, void *block, size_t size) {
    (void)user;
    if (size == 0) {
        heap.live--;
        free(block);
        return NULL;
    }
    if (++heap.requests == heap.refused_request)
        return NULL;
    heap.live += !block;
    return realloc(block, size);
}

const gpulap_allocator counting_allocator = {reallocate, NULL};

static void clear_away(void) {
    gpulap_graph_destroy(graph);
    graph = NULL;
    while (buffer_count)
        wgpuBufferRelease(buffers[--buffer_count]);
    while (texture_count)
        wgpuTextureRelease(textures[--texture_count]);
}

void start_again(void) {
    clear_away();
    OK(graph = gpulap_graph_create(
           stub_device(), &(gpulap_graph_options){.allocator = counting_allocator}, &error));
}

int sketch_set_up(void **state) {
    (void)state;
    stub = (stub_state){.logging = true};
    heap = (heap_state){0};
    start_again();
    return 0;
}

int sketch_tear_down(void **state) {
    (void)state;
    clear_away();
    assert_int_equal(heap.live, 0);
    assert_int_equal(stub.live, 0);
    return 0;
}

WGPUBuffer new_buffer(uint64_t size, WGPUBufferUsage usage) {
    assert_true(buffer_count < MAX_OBJECTS);
    return buffers[buffer_count++] = wgpuDeviceCreateBuffer(
               stub_device(), &(WGPUBufferDescriptor){.size = size, .usage = usage});
}

WGPUTexture new_texture(uint32_t side, WGPUTextureUsage usage) {
    assert_true(texture_count < MAX_OBJECTS);
    WGPUTextureDescriptor descriptor = {.usage = usage,
                                        .dimension = WGPUTextureDimension_2D,
                                        .size = {side, side, 1},
                                        .format = RGBA,
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    return textures[texture_count++] = wgpuDeviceCreateTexture(stub_device(), &descriptor);
}

gpulap_status encode_with(gpulap_encode_options options) {
    stub.log[0] = '\0';
    return gpulap_graph_encode(graph, stub_encoder(), &options, &error);
}

static gpulap_resource accepted(gpulap_resource handle) {
    OK(handle);
    return handle;
}

gpulap_resource imported(const char *id) {
    return accepted(BUFFER(.id = id, .buffer = new_buffer(1024, ANY_BUFFER_USAGE)));
}

gpulap_resource transient(const char *id, uint64_t size) {
    return accepted(BUFFER(.id = id, .size = size, .usage = ANY_BUFFER_USAGE));
}

gpulap_resource image(const char *id, uint32_t side) {
    return accepted(TEXTURE(.id = id, .format = RGBA, .width = side, .height = side,
                            .usage = ANY_TEXTURE_USAGE));
}

gpulap_resource rows(gpulap_resource buffer, uint64_t offset, uint64_t count) {
    return accepted(BUFFER_VIEW(buffer, WGPUVertexFormat_Uint32, .offset = offset, .rows = count));
}

const gpulap_plan *compiled(void) {
    OK(gpulap_graph_compile(graph, NULL, &error));
    return gpulap_graph_plan(graph);
}

static bool has_parameters(void *user, void *parameters) {
    (void)user;
    return parameters != NULL;
}

const gpulap_condition if_asked = {.id = "asked", .predicate = has_parameters};

const char *order(void) {
    static char text[256];
    const gpulap_plan *plan = gpulap_graph_plan(graph);
    assert_non_null(plan);
    text[0] = '\0';
    for (size_t index = 0; index < plan->scheduled_count; index++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", index ? " " : "",
                 gpulap_plan_node_at(plan, index)->id);
    return text;
}

const gpulap_plan_resource *planned(const char *id) {
    const gpulap_plan_resource *resource;
    for (size_t at = 0; (resource = gpulap_plan_resource_at(gpulap_graph_plan(graph), at)); at++)
        if (strcmp(resource->id, id) == 0)
            break;
    assert_non_null(resource);
    return resource;
}

void check_refusal(gpulap_status status, const char *const *words, const char *file, int line) {
    bool right = error.status == status;
    for (; *words; words++)
        right &= strstr(error.message, *words) != NULL;
    if (!right)
        fail_msg("%s:%d: got status %d, \"%s\"", file, line, error.status, error.message);
}
