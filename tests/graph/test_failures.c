/* Failures of memory, of the device and of callbacks, and the cost of a steady encoding. */
#include "sketch.h"

#include <string.h>
#include <time.h>

static char events[32];
static long clock_reads;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
int __real_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    clock_reads++;
    return __real_clock_gettime(clock, time);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* A call that runs out of memory must have changed nothing, so a second try succeeds. */
static long retries;
#define TRY(call)                                                                                  \
    ((void)(call), error.status == GPULAP_ERROR_MEMORY ? (retries++, OK(call)) : OK(0))

static void build_one_of_everything(void) {
    gpulap_resource big, small, next, part, picture, x;
    WGPUBuffer buffer = new_buffer(64, ANY_BUFFER_USAGE);
    TRY(x = BUFFER("x", .buffer = buffer));
    TRY(big = BUFFER("big", 4096, ANY_BUFFER_USAGE));
    TRY(small = BUFFER("small", 256, ANY_BUFFER_USAGE));
    TRY(next = BUFFER("next", 4096, ANY_BUFFER_USAGE));
    TRY(part = BUFFER_VIEW(big, .row_size = 4));
    TRY(picture = TEXTURE("picture", RGBA, .width = 4, 4, .usage = ANY_TEXTURE_USAGE));
    TRY(NODE("A", USES(W(part), W(small)), .condition = if_asked, .group = "first"));
    TRY(NODE("B", USES(R(big), W(x))));
    TRY(NODE("C", USES(W(next), RW(x)), AFTER("A")));
    TRY(NODE("R", GPULAP_KIND_RENDER, COLORS({picture}), .keep = true));
    TRY(COMPILE(.cull = true));
    OK(ENCODE(0));
    assert_string_equal(stub.log, "[B;C;]{R;}");
    assert_int_equal(gpulap_graph_encoding(graph)->stale_read_count, 1);
    assert_int_equal(gpulap_graph_plan(graph)->total.physical_bytes, 4352 + 64);
}

TEST(each_allocation_may_fail) {
    long request = 0;
    do {
        gpulap_graph_destroy(graph);
        assert_int_equal(heap.live, 0);
        heap = (heap_state){.refused_request = ++request};
        retries = 0;
        gpulap_graph_options options = {.allocator = counting_allocator};
        TRY(graph = gpulap_graph_create(stub_device(), &options, &error));
        build_one_of_everything();
        assert_int_equal(retries, heap.requests >= request);
        heap.refused_request = 0;
        start_again();
    } while (retries);
    assert_true(request > 50);
}

TEST(each_buffer_and_texture_may_fail) {
    /* The first two are the import and the test for a lost device. */
    for (long creation = 3; creation <= 5; creation++) {
        start_again();
        stub.creations = retries = 0;
        stub.refused_creation = creation;
        build_one_of_everything();
        assert_int_equal(retries, 1);
    }
}

static bool note_compile(gpulap_node_context *node) {
    events[strlen(events)] = node->id[0];
    node->state = (void *)node->id;
    return !node->user || *(bool *)node->user;
}

static void note_destroy(void *user, void *id) {
    (void)user;
    events[strlen(events)] = (char)(*(char *)id - 'A' + 'a');
}

static bool check_state(gpulap_node_context *node) {
    assert_ptr_equal(node->state, node->id);
    return node->parameters != NULL;
}

TEST(a_failed_callback_undoes_the_compile) {
    bool willing = false;
    gpulap_resource t = transient("t", 4);
    ADD("A", USES(W(t)), .compile = note_compile, check_state, note_destroy);
    ADD("B", .compile = note_compile, .destroy = note_destroy);
    ADD("C", .compile = note_compile, .destroy = note_destroy, .user = &willing);
    long objects = stub.live, blocks = heap.live;
    REFUSED(COMPILE(0), CALLBACK, "compile", "'C'");
    assert_string_equal(events, "ABCba");
    assert_int_equal(stub.live, objects);
    assert_int_equal(heap.live, blocks);
    willing = true;
    compiled();
    REFUSED(ENCODE(0), CALLBACK, "encode", "'A'");
    OK(ENCODE(.parameters = &willing));
    start_again();
    assert_string_equal(events, "ABCbaABCcba");
}

TEST(a_steady_encoding_takes_no_memory_and_no_time) {
    build_one_of_everything();
    long requests = heap.requests, reads = clock_reads, views = stub.views_made;
    OK(ENCODE(.parameters = &requests));
    OK(ENCODE(0));
    assert_int_equal(heap.requests, requests);
    assert_int_equal(stub.views_made, views);
    assert_int_equal(clock_reads, reads);
    OK(ENCODE(.time_cpu = true));
    assert_true(clock_reads > reads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(each_allocation_may_fail),
        GRAPH_TEST(each_buffer_and_texture_may_fail),
        GRAPH_TEST(a_failed_callback_undoes_the_compile),
        GRAPH_TEST(a_steady_encoding_takes_no_memory_and_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
