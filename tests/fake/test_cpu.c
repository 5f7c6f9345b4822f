/* CPU scopes and counters. */
#include "harness.h"

#include "frames/cpu_log.h"

#include <float.h>

static void spend(const char *name, int64_t ns) {
    gpulap_cpu_scope begun = gpulap_begin_cpu(profiler, name);
    fake_advance(ns);
    gpulap_end_cpu(profiler, begun);
}

static const char *parent_of(const char *name) {
    int32_t parent = span(0, name)->parent;
    return parent < 0 ? "none" : kept(0)->spans[parent].name;
}

TEST(cpu_scopes_nest_beside_gpu_spans) {
    start((gpulap_options){0});
    spend("before", MS);
    gpulap_cpu_scope outer = gpulap_begin_cpu(profiler, "outer");
    spend("first", MS);
    gpulap_cpu_scope second = gpulap_begin_cpu(profiler, "second");
    spend("leaf", 2 * MS);
    run_pass("pass", 100);
    gpulap_end_cpu(profiler, second);
    gpulap_end_cpu(profiler, outer);
    end_and_flush();
    assert_string_equal(parent_of("before"), "none");
    assert_string_equal(parent_of("first"), "outer");
    assert_string_equal(parent_of("second"), "outer");
    assert_string_equal(parent_of("leaf"), "second");
    assert_in_range(span(0, "outer")->cpu_ns, 3 * MS, 3 * MS + 10 * US);
    assert_untimed(span(0, "outer"), GPULAP_REASON_CPU_ONLY);
    assert_timed(frame(0), 100);
    assert_in_range(frame(0)->cpu_ns, FRAME_NS + 4 * MS, FRAME_NS + 5 * MS);
}

TEST(crossed_or_forgotten_scopes_harm_no_other) {
    start((gpulap_options){0});
    gpulap_begin_cpu(profiler, "forgotten");
    gpulap_cpu_scope a = gpulap_begin_cpu(profiler, "a"), b = gpulap_begin_cpu(profiler, "b");
    gpulap_end_cpu(profiler, a);
    gpulap_end_cpu(profiler, b);
    gpulap_end_cpu(profiler, (gpulap_cpu_scope){0});
    end_and_flush();
    assert_int_equal(frame(0)->span_count, 2);
    assert_string_equal(parent_of("a"), "none");
    assert_string_equal(parent_of("b"), "none");
}

TEST(scope_belongs_to_the_frame_in_which_it_ends) {
    start((gpulap_options){0});
    gpulap_cpu_scope begun = gpulap_begin_cpu(profiler, "long");
    end_frame();
    gpulap_end_cpu(profiler, begun);
    assert_int_equal(stop(0), GPULAP_OK);
    assert_int_equal(frame(0)->span_count, 0);
    assert_true(span(1, "long")->cpu_ns >= FRAME_NS);
}

TEST(counters_add_up_within_each_frame) {
    const size_t sizes[] = {3, 1000, 1000, 40, 2};
    start((gpulap_options){0});
    for (size_t number = 0; number < LAP_COUNT(sizes); number++) {
        size_t size = sizes[number];
        for (size_t index = 0; index < 3 * size; index++)
            gpulap_count(profiler, numbered("c", number + index % size), (double)(index % size));
        end_frame();
        assert_int_equal(frame(number)->counter_count, size);
        for (size_t index = 0; index < size; index++) {
            assert_string_equal(kept(number)->counters[index].name, numbered("c", number + index));
            assert_true(kept(number)->counters[index].value == 3.0 * (double)index);
        }
    }
}

TEST(counters_stay_finite) {
    start((gpulap_options){0});
    assert_int_equal(gpulap_count(profiler, "bytes", NAN), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_count(profiler, "bytes", INFINITY), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_count(profiler, "bytes", -1), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_count(profiler, NULL, 1), GPULAP_ERROR_ARGUMENT);
    for (int time = 0; time < 2; time++)
        assert_int_equal(gpulap_count(profiler, "bytes", DBL_MAX), GPULAP_OK);
    end_frame();
    assert_true(kept(0)->counters[0].value == DBL_MAX);
}

TEST(null_profiler_does_nothing) {
    gpulap_end_cpu(NULL, gpulap_begin_cpu(NULL, "scope"));
    gpulap_end_frame(NULL);
    gpulap_poll(NULL);
    assert_int_equal(gpulap_count(NULL, "bytes", 1), GPULAP_OK);
    assert_int_equal(gpulap_flush(NULL, 0), GPULAP_OK);
    assert_int_equal(gpulap_destroy(NULL, 0), GPULAP_OK);
    assert_null(gpulap_live(NULL));
    assert_null(gpulap_profiler_completion(NULL));
}

TEST(scope_that_outlives_its_profiler_is_left_out) {
    start((gpulap_options){0});
    fake_advance(MS);
    gpulap_cpu_scope old = gpulap_begin_cpu(profiler, "older");
    /* The new profiler's clock is first behind the scope's, and then ahead of it. */
    for (int64_t age = 0; age <= 2 * MS; age += 2 * MS) {
        next_case();
        start((gpulap_options){0});
        spend("newer", age);
        gpulap_end_cpu(profiler, old);
        gpulap_end_activity(profiler, old, GPULAP_ACTIVITY_PIPELINE);
        end_and_flush();
        assert_int_equal(frame(0)->span_count, 1);
        assert_int_equal(seen.messages, 1);
    }
}

static void *count_peak_of_seven(void *unused) {
    lap_count_peak(&profiler->frames, "peak", 7);
    return unused;
}

TEST(peak_is_the_greatest_of_all_threads) {
    start((gpulap_options){0});
    pthread_t thread;
    lap_count_peak(&profiler->frames, "peak", 5);
    gpulap_count(profiler, "sum", 1);
    lap_count_peak(&profiler->frames, "peak", 2);
    assert_int_equal(pthread_create(&thread, NULL, count_peak_of_seven, NULL), 0);
    pthread_join(thread, NULL);
    end_frame();
    assert_int_equal(frame(0)->counter_count, 2);
    for (const gpulap_counter *counter = kept(0)->counters; counter < kept(0)->counters + 2;
         counter++)
        assert_true(counter->value == (strcmp(counter->name, "peak") == 0 ? 7 : 1));
}
