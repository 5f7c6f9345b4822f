#include "random_program.h"

#include <float.h>

#define ANY_OF(array) (array)[below(LAP_COUNT(array))]

static uint64_t random_state;

size_t below(size_t limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(random_state >> 33) % limit;
}

static const char *any_name(void) {
    static char long_name[400];
    memset(long_name, below(2) ? 0xF0 : '"', sizeof long_name - 1);
    const char *const names[] = {"",           "a",          "\\\n\x01", "\xFF\xC3",
                                 "gpulap_end", "g/overflow", long_name};
    return ANY_OF(names);
}

static uint64_t any_tick(void) {
    const uint64_t now = fake_tick(fake_now());
    const uint64_t ticks[] = {
        0, 1, now, now + 1, now - 1000, now << 20, INT64_MAX, UINT64_MAX - 1, UINT64_MAX};
    return ANY_OF(ticks);
}

/* A scope is a plain value, so it may be an earlier profiler's, or have been written over. */
static void end_any_cpu_scope(void) {
    static gpulap_cpu_scope kept_scopes[4];
    gpulap_cpu_scope *scope = &ANY_OF(kept_scopes);
    gpulap_end_activity(profiler, *scope, (gpulap_activity)below(10));
    *scope = gpulap_begin_cpu(profiler, any_name());
    if (!below(4))
        scope->begin_ns ^= INT64_C(1) << below(58);
}

static void encode_anything(void) {
    void *encoder = fake_encoder();
    for (size_t items = below(5); items > 0; items--) {
        size_t choice = below(8);
        if (choice == 0)
            begin_scope(encoder, GPULAP_KIND_GROUP, any_name());
        else if (choice == 1)
            end_scope(encoder, GPULAP_KIND_GROUP);
        else if (choice == 2)
            copy(encoder, any_name(), (int64_t)below(1000));
        else if (choice == 3)
            compute_with_ticks(encoder, any_name(), any_tick(), any_tick());
        else
            compute(encoder, any_name(), (int64_t)below(100000));
    }
    submit(encoder);
}

static void choose_faults(void) {
    fake.rejects_submits = !below(8);
    fake.skips_stamps = !below(8);
    fake.fails_maps = !below(8);
    fake.lost |= !below(100);
    fake.tick_origin += below(8) ? 0 : any_tick();
    heap.refuse_from = heap.requests + below(4);
    heap.refuse_until = heap.refuse_from + !below(4);
}

void take_step(const gpulap_plan *plan) {
    static const double amounts[] = {0, -0.0, DBL_TRUE_MIN, 0.1, 1e19, DBL_MAX, INFINITY, NAN, -1};
    size_t choice = below(16);
    if (choice < 2) {
        end_any_cpu_scope();
    } else if (choice < 4) {
        gpulap_count(profiler, any_name(), ANY_OF(amounts));
    } else if (choice < 5) {
        run_graph((gpulap_observer){0}, plan, (script){.gpu_ns = {MS, below(2) ? SKIP : 0}});
    } else if (choice < 6) {
        choose_faults();
    } else if (choice < 11) {
        encode_anything();
    } else {
        fake_advance(below(50) ? (int64_t)below(3000) * US : 1000000 * GPULAP_SECOND);
        gpulap_end_frame(profiler);
    }
}

gpulap_options choose_device_and_options(uint64_t seed) {
    static const double tick_lengths[] = {1, 1, 41.67, 1e-9, 1e9};
    random_state = seed;
    fake.backend.encoder_stamps = below(3);
    fake.backend.tick_ns = ANY_OF(tick_lengths);
    fake.step_ns = below(4) ? fake.step_ns : 65536;
    gpulap_options options = {.detail = (gpulap_detail)below(4)};
    options.every = (uint32_t)below(3);
    options.overhead = options.every || below(2) ? 0 : 0.01;
    return options;
}
