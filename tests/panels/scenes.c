/* Leaves, in the current folder, what the library gives on devices that no test machine has: for
 * each scene its recording, NAME.json, and its panel data, NAME.live and NAME.run. */
#include "graphs.h"
#include "harness.h"

#include <gpulap/panels.h>

static void save(const char *name, const char *ending, const char *text) {
    char path[64];
    snprintf(path, sizeof path, "%s.%s", name, ending);
    FILE *file = fopen(path, "w");
    assert_true(text && file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void begin_scene(gpulap_options options) {
    start(options);
    assert_non_null(gpulap_panel_data(profiler));
    assert_int_equal(gpulap_keep_run(profiler), GPULAP_OK);
}

static void end_scene(const char *name) {
    flush();
    save(name, "live", gpulap_panel_data(profiler));
    save(name, "run", gpulap_run_data(profiler));
    assert_int_equal(stop(GPULAP_SECOND), GPULAP_OK);
}

/* B is skipped in odd frames, and frame 7 is slow. */
TEST(nodes) {
    fake.backend.encoder_stamps = false;
    begin_scene((gpulap_options){.recording = "nodes.json", .window = 20});
    save("nodes", "unbegun", gpulap_panel_data(profiler));
    const gpulap_plan *plan = make_plan("main", "ABKC", 0);
    for (int number = 0; number < 60; number++) {
        int64_t a = number == 7 ? 5 * MS : MS, b = number % 2 ? SKIP : 300 * US;
        run_graph((gpulap_observer){0}, plan, (script){.gpu_ns = {a, b, 50 * US, 2 * MS}});
        end_frame();
        if (number == 11 || number == 25) {
            flush();
            save("nodes", number == 11 ? "early" : "later", gpulap_panel_data(profiler));
        }
    }
    lap_plan_release(plan);
    end_scene("nodes");
}

/* Z never runs. */
TEST(graphs) {
    begin_scene((gpulap_options){.recording = "graphs.json"});
    const gpulap_plan *trace = make_plan("trace", "AB", 0),
                      *develop = make_plan("develop", "SZ", 0);
    for (int number = 0; number < 12; number++) {
        run_graph((gpulap_observer){0}, trace, (script){.gpu_ns = {MS, 2 * MS}});
        run_graph((gpulap_observer){0}, develop, (script){.gpu_ns = {100 * US, SKIP}});
        end_frame();
    }
    lap_plan_release(trace);
    lap_plan_release(develop);
    end_scene("graphs");
}

TEST(fence) {
    fake.backend.pass_stamps = false;
    begin_scene((gpulap_options){.recording = "fence.json"});
    for (int64_t number = 0; number < 40; number++) {
        run_pass("work", 3 * MS + number % 5 * 200 * US);
        run_pass("more", 2 * MS);
        poll_for(8 * MS, 700 * US);
        end_frame();
    }
    end_scene("fence");
}

TEST(sampled) {
    begin_scene((gpulap_options){.recording = "sampled.json", .every = 8});
    run_frames(160, 2 * MS);
    end_scene("sampled");
}

TEST(coarse) {
    fake.step_ns = 65536;
    begin_scene((gpulap_options){.recording = "coarse.json"});
    const gpulap_plan *plan = make_plan("main", "AB", 0);
    for (int64_t number = 0; number < 300; number++) {
        fake_advance(number * number * 7919 % fake.step_ns);
        run_graph((gpulap_observer){0}, plan, (script){.gpu_ns = {20 * US, 150 * US}});
        end_frame();
    }
    lap_plan_release(plan);
    end_scene("coarse");
}

TEST(crowded) {
    begin_scene((gpulap_options){.recording = "crowded.json"});
    for (size_t number = 0; number < 150; number++) {
        void *encoder = fake_encoder();
        for (size_t pass = 0; pass < 100; pass++)
            compute(encoder, numbered("pass", pass), number == 60 ? 90 * US : 10 * US);
        submit(encoder);
        end_frame();
    }
    end_scene("crowded");
}
