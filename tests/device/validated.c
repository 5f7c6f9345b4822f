/* Work for the Vulkan validation layers to watch: with any argument profiled, else bare. */
#include "work.h"

static bool profiled;

static void every_method_runs(void **state) {
    for (rig_stamps stamps = NO_STAMPS; stamps <= ALL_STAMPS; stamps++) {
        test_rig *rig = rig_open(state, stamps);
        for (gpulap_detail detail = 0; gpulap_detail_name(detail); detail++) {
            if (profiled)
                rig_profile(rig, (gpulap_options){.detail = detail});
            /* Enough frames for query slots to be reused. */
            for (int frame = 0; frame < 40; frame++) {
                submit_every_kind(rig);
                gpulap_end_frame(rig->lap);
            }
            assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_OK);
        }
        if (profiled) {
            gpulap_completion *completion = gpulap_completion_create(
                rig->gpu.device, &(gpulap_completion_options){.notice = GPULAP_NOTICE_READBACK},
                NULL);
            assert_int_equal(gpulap_wait(completion, gpulap_take_ticket(completion), PATIENCE),
                             GPULAP_WORK_DONE);
            gpulap_completion_destroy(completion);
        }
    }
}

int main(int argc, char **argv) {
    (void)argv;
    profiled = argc > 1;
    const struct CMUnitTest tests[] = {RIG_TEST(every_method_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
