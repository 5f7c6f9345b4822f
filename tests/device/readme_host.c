/* Runs README.md's snippet for ten frames. */
#include "readme_host.h"

#include "work.h"

static test_rig *rig;

bool running(void) {
    static int frames;
    return frames++ < 10;
}

void dispatch_blur(WGPUComputePassEncoder pass) {
    dispatch(rig, pass, 0, 4);
}

static void the_snippet_does_its_work(void **state) {
    rig = rig_open(state, ALL_STAMPS);
    run(rig->gpu.adapter, rig->gpu.device, rig->gpu.queue);
    uint32_t result;
    read_buffer(rig, 0, &result, sizeof result);
    assert_int_not_equal(result, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(the_snippet_does_its_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
