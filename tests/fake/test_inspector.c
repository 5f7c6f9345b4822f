/* Observers, counters, snapshots and timing reports. */
#include "graphs.h"
#include "harness.h"

static const script two_nodes = {.gpu_ns = {2 * MS, MS}};

static const gpulap_graph_summary *graph(size_t index) {
    const gpulap_graph_summary *found = gpulap_summary_graph(live(), index);
    assert_non_null(found);
    return found;
}

/* The inspector then holds the only reference. */
static gpulap_observer observe(const gpulap_plan *plan) {
    gpulap_observer observer = gpulap_observe(gpulap_profiler_inspector(profiler), plan);
    lap_plan_release(plan);
    return observer;
}

static gpulap_status count_hits(gpulap_observer observer, double hits) {
    return gpulap_record_counters(observer, &(gpulap_counter){"hits", hits}, 1, NULL);
}

TEST(a_timing_report_has_each_node_their_sum_and_the_span) {
    fake.backend.encoder_stamps = false;
    start((gpulap_options){0});
    const gpulap_plan *plan = make_plan("g", "AKB", 0);
    gpulap_observer observer = observe(plan);
    gpulap_encoding_id encoding =
        run_graph(observer, plan, (script){.gpu_ns = {2 * MS, 3 * MS, 500 * US}});
    const gpulap_timings *early = gpulap_read_timings(observer, encoding);
    assert_true(early->pending && early->sum_ns == GPULAP_NO_TIME);
    gpulap_free_timings(early);
    end_and_flush();

    const gpulap_timings *report = gpulap_read_timings(observer, encoding);
    const gpulap_timing *a = gpulap_timings_node(report, 0), *k = gpulap_timings_node(report, 1);
    const gpulap_timing *b = gpulap_timings_node(report, 2);
    assert_true(!report->pending && a->gpu_ns == 2 * MS && b->gpu_ns == 500 * US);
    assert_true(k->gpu_ns == GPULAP_NO_TIME && k->cpu_ns > 0 && !k->skipped);
    assert_reason(k->reason, GPULAP_REASON_NO_ENCODER_STAMPS);
    assert_true(report->sum_ns == 2500 * US && report->whole.gpu_ns == 5500 * US);
    assert_true(b->gpu_begin_ns - report->whole.gpu_begin_ns == 5 * MS &&
                b->cpu_begin_ns > a->cpu_begin_ns);
    assert_true(report->clock.uncertainty_ns > 0);
    assert_null(gpulap_timings_node(report, 3));
    gpulap_free_timings(report);
}

TEST(counters_keep_a_window_and_a_bad_batch_changes_nothing) {
    gpulap_inspector *inspector =
        gpulap_inspector_create(&(gpulap_inspector_options){4, counted_allocator}, NULL);
    const gpulap_plan *plan = make_plan("g", "A", 0);
    gpulap_observer observer = gpulap_observe(inspector, plan);
    lap_plan_release(plan);
    const double hits[] = {90, 7, 3, 9, 5}, bad[] = {-1, NAN, INFINITY};
    for (size_t index = 0; index < LAP_COUNT(hits); index++)
        assert_int_equal(count_hits(observer, hits[index]), GPULAP_OK);
    for (size_t index = 0; index < LAP_COUNT(bad); index++) {
        gpulap_error error;
        const gpulap_counter batch[] = {{"hits", 1}, {"misses", bad[index]}};
        assert_int_equal(gpulap_record_counters(observer, batch, 2, &error), GPULAP_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "misses"));
    }
    const gpulap_summary *snapshot = gpulap_take_snapshot(inspector);
    count_hits(observer, 1000);
    gpulap_inspector_destroy(inspector);

    const gpulap_graph_summary *kept = gpulap_summary_graph(snapshot, 0);
    const gpulap_counter_summary *counter = gpulap_graph_summary_counter(kept, 0);
    assert_true(kept->counter_count == 1 && counter->count == 4 && counter->latest == 5);
    assert_true(counter->p50 == 5 && counter->p95 == 9);
    assert_string_equal(counter->name, "hits");
    assert_string_equal(gpulap_graph_summary_node(kept, 0)->node->id, "A");
    assert_true(kept->cpu.count == 0 && kept->cpu.p50_ns == GPULAP_NO_TIME);
    gpulap_free_snapshot(snapshot);
}

TEST(an_observers_life) {
    start((gpulap_options){0});
    const gpulap_plan *plan = make_plan("g", "AB", 0);
    gpulap_observer first = gpulap_observe(gpulap_profiler_inspector(profiler), plan);
    observe(make_plan("later", "A", 0));
    gpulap_encoding_id read = run_graph(first, plan, two_nodes);
    fake.fails_maps = true;
    gpulap_encoding_id failed = run_graph(first, plan, two_nodes);
    end_and_flush();
    fake.fails_maps = false;
    gpulap_encoding_id pending = run_graph(first, plan, two_nodes);
    for (int twice = 0; twice < 2; twice++) {
        const gpulap_timings *good = gpulap_read_timings(first, read),
                             *bad = gpulap_read_timings(first, failed);
        assert_true(good->sum_ns == 3 * MS && bad->sum_ns == GPULAP_NO_TIME);
        gpulap_free_timings(good);
        gpulap_free_timings(bad);
    }
    assert_true(graph(0)->encodings == 3 && graph(0)->sum.count == 1 && graph(0)->failures == 1);
    assert_reason(graph(0)->failure, GPULAP_REASON_READBACK_FAILED);

    gpulap_observer second = observe(plan);
    run_graph(first, plan, two_nodes);
    count_hits(first, 1);
    gpulap_detach(first);
    end_and_flush();
    assert_string_equal(graph(0)->plan->id, "g");
    assert_true(graph(0)->encodings == 0 && graph(0)->sum.count == 0 && graph(0)->failures == 0);
    assert_int_equal(graph(0)->counter_count, 0);
    assert_true(!gpulap_read_timings(first, pending) && !gpulap_read_timings(second, pending));

    gpulap_detach(second);
    gpulap_detach(second);
    assert_int_equal(live()->graph_count, 1);
    gpulap_inspector_clear(gpulap_profiler_inspector(profiler));
    assert_int_equal(live()->graph_count, 0);
}

TEST(a_skipped_node_adds_no_sample_and_old_reports_expire) {
    start((gpulap_options){.window = 8});
    const gpulap_plan *plan = make_plan("g", "AB", 0);
    gpulap_observer observer = observe(plan);
    gpulap_encoding_id oldest = run_graph(observer, plan, two_nodes);
    for (int number = 1; number < 20; number++)
        run_graph(observer, plan, (script){.gpu_ns = {number < 3 ? 2 * MS : SKIP, MS}});
    end_and_flush();
    const gpulap_node_summary *a = gpulap_graph_summary_node(graph(0), 0);
    assert_true(a->skipped == 17 && a->cpu.count == 3 && a->gpu.count == 3 &&
                a->gpu.p50_ns == 2 * MS);
    assert_true(graph(0)->encodings == 20 && graph(0)->sum.count == 8 && graph(0)->failures == 0);
    assert_null(gpulap_read_timings(observer, oldest));
}

TEST(an_unsampled_encoding_has_cpu_times_and_says_why_it_has_no_others) {
    start((gpulap_options){.every = 100});
    end_frame();
    const gpulap_plan *plan = make_plan("g", "AB", 0);
    gpulap_observer observer = observe(plan);
    const gpulap_timings *report =
        gpulap_read_timings(observer, run_graph(observer, plan, two_nodes));
    assert_false(report->pending);
    assert_reason(report->whole.reason, GPULAP_REASON_NOT_SAMPLED);
    gpulap_free_timings(report);
    assert_true(graph(0)->cpu.count == 1 && graph(0)->span.count == 0 && graph(0)->failures == 0);
}

TEST(a_snapshot_serves_a_profiler_with_no_graph_and_outlasts_it) {
    start((gpulap_options){0});
    run_frames(20, MS);
    const gpulap_summary *snapshot = gpulap_take_snapshot(gpulap_profiler_inspector(profiler));
    run_frames(20, 2 * MS);
    stop(GPULAP_SECOND);
    assert_true(snapshot->graph_count == 0 && snapshot->frames_timed == 20 &&
                snapshot->info->pass_stamps);
    assert_int_equal(gpulap_summary_find(snapshot, "work")->gpu.p95.ns, MS);
    assert_non_null(strstr(gpulap_summary_finds(snapshot, "cpu-bound")->evidence, "16.0 ms"));
    gpulap_free_snapshot(snapshot);
}

TEST(a_steady_observed_encoding_allocates_nothing) {
    start((gpulap_options){0});
    const gpulap_plan *plan = make_plan("g", "AKB", 1);
    gpulap_observer observer = observe(plan);
    size_t requests = 0;
    for (int number = 0; number < 300; number++) {
        requests = number == 50 ? heap.requests : requests;
        run_graph(observer, plan, (script){.gpu_ns = {MS, MS, MS}});
        count_hits(observer, number);
        end_frame();
        live();
    }
    assert_int_equal(heap.requests, requests);
}

TEST(any_allocation_may_fail) {
    for (size_t refused = 0, made = 1; refused < made; refused++, next_case()) {
        start((gpulap_options){.recording = "/dev/null"});
        const gpulap_plan *plan = make_plan("g", "AB", 0);
        size_t before = heap.requests;
        heap.refuse_from = before + refused;
        heap.refuse_until = heap.refuse_from + 1;
        gpulap_observer observer = gpulap_observe(gpulap_profiler_inspector(profiler), plan);
        gpulap_encoding_id encoding = run_graph(observer, plan, two_nodes);
        count_hits(observer, 1);
        end_and_flush();
        const gpulap_timings *report = gpulap_read_timings(observer, encoding);
        assert_true(!report || report->sum_ns == 3 * MS || report->sum_ns == GPULAP_NO_TIME);
        gpulap_free_timings(report);
        gpulap_free_snapshot(gpulap_take_snapshot(gpulap_profiler_inspector(profiler)));
        made = LAP_MAX(made, heap.requests - before);
        lap_plan_release(plan);
    }
}
