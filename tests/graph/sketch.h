/* Shorthand for building a graph on the stub device. Each test gets a new graph, and fails if it
 * leaks memory or a WebGPU object. */
#ifndef GRAPH_SKETCH_H
#define GRAPH_SKETCH_H

#include "stub.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

extern gpulap_graph *graph;
extern gpulap_error error;

typedef struct heap_state {
    long live, requests;
    long refused_request; /* The number of one that fails, or 0. */
} heap_state;

extern heap_state heap;
extern const gpulap_allocator counting_allocator;

int sketch_set_up(void **state);
int sketch_tear_down(void **state);
#define GRAPH_TEST(test) cmocka_unit_test_setup_teardown(test, sketch_set_up, sketch_tear_down)
#define TEST(name) static void name(void **state __attribute__((unused)))
void start_again(void);

#define ANY_BUFFER_USAGE                                                                           \
    (WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst |                 \
     WGPUBufferUsage_Indirect)
#define ANY_TEXTURE_USAGE                                                                          \
    (WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding |                           \
     WGPUTextureUsage_RenderAttachment)
#define RGBA WGPUTextureFormat_RGBA8Unorm

/* These last for the test. */
WGPUBuffer new_buffer(uint64_t size, WGPUBufferUsage usage);
WGPUTexture new_texture(uint32_t side, WGPUTextureUsage usage);

/* The capital forms take a descriptor's fields, and leave any failure in `error`. */
#define BUFFER(...) gpulap_graph_add_buffer(graph, &(gpulap_buffer_descriptor){__VA_ARGS__}, &error)
#define TEXTURE(...)                                                                               \
    gpulap_graph_add_texture(graph, &(gpulap_texture_descriptor){__VA_ARGS__}, &error)
#define BUFFER_VIEW(...)                                                                           \
    gpulap_graph_view_buffer(graph, &(gpulap_buffer_view_descriptor){__VA_ARGS__}, &error)
#define TEXTURE_VIEW(...)                                                                          \
    gpulap_graph_view_texture(graph, &(gpulap_texture_view_descriptor){__VA_ARGS__}, &error)
#define NODE(...) gpulap_graph_add_node(graph, &(gpulap_node_descriptor){__VA_ARGS__}, &error)
#define COMPILE(...) gpulap_graph_compile(graph, &(gpulap_compile_options){__VA_ARGS__}, &error)
#define ENCODE(...) encode_with((gpulap_encode_options){__VA_ARGS__})
/* Clears the stub's log first. */
gpulap_status encode_with(gpulap_encode_options options);

#define LIST(field, count, type, ...)                                                              \
    .field = (type[]){__VA_ARGS__}, .count = sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define USES(...) LIST(uses, use_count, gpulap_use, __VA_ARGS__)
#define AFTER(...) LIST(after, after_count, const char *, __VA_ARGS__)
#define COLORS(...) LIST(colors, color_count, gpulap_color_attachment, __VA_ARGS__)
#define BINDINGS(...) LIST(bindings, binding_count, gpulap_binding, __VA_ARGS__)
#define R(resource) ((gpulap_use){resource, GPULAP_STORAGE_READ})
#define W(resource) ((gpulap_use){resource, GPULAP_STORAGE_WRITE})
#define RW(resource) ((gpulap_use){resource, GPULAP_STORAGE_READ_WRITE})
#define SAMPLES(resource) ((gpulap_use){resource, GPULAP_SAMPLED})

/* These must succeed. An import has 1,024 bytes, and a row 4. */
#define ADD(...) OK(NODE(__VA_ARGS__))
gpulap_resource imported(const char *id);
gpulap_resource transient(const char *id, uint64_t size);
gpulap_resource image(const char *id, uint32_t side);
gpulap_resource rows(gpulap_resource buffer, uint64_t offset, uint64_t count);
const gpulap_plan *compiled(void);

/* Runs a node if the encoding's parameters are not NULL. */
extern const gpulap_condition if_asked;

/* The scheduled ids, joined by spaces. */
const char *order(void);
const gpulap_plan_resource *planned(const char *id);

#define OK(call) ((void)(call), assert_string_equal(error.message, ""))
/* The message must have each of the strings that follow. */
#define REFUSED(call, status, ...)                                                                 \
    ((void)(call), check_refusal(GPULAP_ERROR_##status, (const char *[]){__VA_ARGS__, NULL},       \
                                 __FILE__, __LINE__))
void check_refusal(gpulap_status status, const char *const *words, const char *file, int line);

#endif
