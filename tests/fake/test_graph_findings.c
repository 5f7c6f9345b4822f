/* Each finding about a graph has a workload that triggers it, and a healthy twin that does not. */
#include "graphs.h"
#include "harness.h"

static const gpulap_observer automatic = {0};

static void run_frame(const gpulap_plan *plan, script work) {
    run_graph(automatic, plan, work);
    end_frame();
}

TEST(cpu_time_rises_with_compiles_while_gpu_time_holds) {
    for (int recompiles = 0; recompiles < 2; recompiles++, next_case()) {
        start((gpulap_options){0});
        const gpulap_plan *plan = make_plan("g", "AB", 0);
        for (int number = 0; number < 60; number++) {
            if (recompiles && number >= 30) {
                lap_plan_release(plan);
                plan = make_plan("g", "AB", 0);
            }
            run_frame(plan, (script){.gpu_ns = {MS, MS}, .cpu_ns = number == 55 ? 9 * MS : 0});
        }
        lap_plan_release(plan);
        expect_finding(recompiles, "cpu-rising",
                       "from 0.00 to 1.00, and the node count from 2 to 2");
        assert_int_equal(gpulap_graph_summary_node(gpulap_summary_graph(live(), 0), 0)->gpu.count,
                         60);
    }
}

TEST(a_compile_for_every_encoding) {
    start((gpulap_options){0});
    for (int number = 0; number < 40; number++) {
        const gpulap_plan *plan = make_plan("g", number % 2 ? "AB" : "ABC", 0);
        run_frame(plan, (script){.gpu_ns = {MS, MS, MS}});
        lap_plan_release(plan);
    }
    expect_finding(true, "recompiled", "compiled 1.00 times per encoding");
    assert_int_equal(gpulap_summary_graph(live(), 0)->compiles, 40);
}

TEST(gpu_time_rises_while_output_stays_sparse) {
    for (int sparse = 0; sparse < 2; sparse++, next_case()) {
        start((gpulap_options){0});
        const gpulap_plan *plan = make_plan("g", "AB", 0);
        for (int number = 0; number < 60; number++) {
            int64_t load = number < 30 ? 1 : 4;
            gpulap_count(profiler, "candidates", 1000 * (double)load);
            gpulap_count(profiler, "matches", sparse ? 10 : 600 * (double)load);
            run_frame(plan, (script){.gpu_ns = {MS, load * MS}});
        }
        lap_plan_release(plan);
        expect_finding(
            sparse, "sparse-output",
            "candidates went from 1000 to 4000 and matches from 10 to 10. 'B' grew by 3.00 ms.");
    }
}

TEST(high_transient_memory_names_what_blocks_sharing) {
    for (int high = 0; high < 2; high++, next_case()) {
        start((gpulap_options){0});
        const gpulap_plan *plan = make_plan("g", "AB", 4);
        ((lap_plan *)plan)->public.total.reuse = high ? 0 : 0.5;
        run_frame(plan, (script){.gpu_ns = {MS, MS}});
        lap_plan_release(plan);
        expect_finding(high, "transient-memory", "'q' (8.39 MB) differs from 'p' in format");
        expect_finding(high, "transient-memory",
                       "'r' (8.39 MB) overlaps 'p', which is live from 'A' to 'B'");
    }
}

TEST(graphs_that_take_turns_under_one_id_are_not_recompiled) {
    start((gpulap_options){0});
    const gpulap_plan *plans[] = {make_plan("g", "A", 0), make_plan("g", "A", 0)};
    for (size_t number = 0; number < 60; number++)
        run_frame(plans[number % 2], (script){.gpu_ns = {MS}});
    lap_plan_release(plans[0]);
    lap_plan_release(plans[1]);
    expect_finding(false, "recompiled", "");
    assert_int_equal(gpulap_summary_graph(live(), 0)->compiles, 2);
}

TEST(a_count_hits_its_capacity) {
    for (int full = 0; full < 2; full++, next_case()) {
        start((gpulap_options){0});
        const gpulap_plan *plan = make_plan("g", "A", 0);
        gpulap_observer observer = gpulap_observe(gpulap_profiler_inspector(profiler), plan);
        lap_plan_release(plan);
        for (int number = 0; number < 5; number++) {
            double over = full && number == 3 ? 24 : 0;
            gpulap_record_counters(
                observer, (gpulap_counter[]){{"demand", 1000 + over}, {"overflow", over}}, 2, NULL);
            end_frame();
        }
        expect_finding(full, "capacity",
                       "of 'g' was above 0 in 1 of 5 samples, and reached 24. The counter 'demand' "
                       "reached 1024.");
    }
}
