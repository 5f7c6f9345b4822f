/* The other tests are worth only as much as the fake notices. */
#include "harness.h"

#include "objects.h"

static const lap_backend_operations *call;
static lap_backend *const gpu = &fake.backend;
static void *set, *resolved, *readable, *encoder;
static lap_signals *signals;

static void submit_encoder(void) {
    lap_submit_own(gpu, encoder);
}

static void map_readable(void) {
    lap_signal_arm(signals->items);
    call->map(gpu, readable, 8, signals->items);
}

static void resolve_unwritten(void) {
    call->stamp(gpu, LAP_ENCODER, encoder, set, 0);
    call->resolve(gpu, encoder, set, 0, 2, resolved, 0);
    submit_encoder();
}

static void resolve_at_48(void) {
    call->resolve(gpu, encoder, set, 0, 1, resolved, 48);
}

static void copy_to_pending(void) {
    map_readable();
    call->copy(gpu, encoder, resolved, readable, 8);
    submit_encoder();
}

static void read_after_loss(void) {
    map_readable();
    call->poll(gpu);
    fake.lost = true;
    call->mapped(gpu, readable, 8);
}

static void stamp_without_feature(void) {
    gpu->encoder_stamps = false;
    call->stamp(gpu, LAP_ENCODER, encoder, set, 0);
}

static void stamp_released_set(void) {
    call->release(gpu, LAP_QUERY_SET, set);
    call->stamp(gpu, LAP_ENCODER, encoder, set, 0);
}

TEST(fake_names_each_broken_rule) {
    const struct {
        void (*misuse)(void);
        const char *rule;
    } cases[] = {{resolve_unwritten, "a resolve of an unwritten slot"},
                 {resolve_at_48, "a resolve offset that is no multiple of 256"},
                 {copy_to_pending, "a submit that uses a mapped or map-pending buffer"},
                 {read_after_loss, "a read of a mapped range after loss"},
                 {stamp_without_feature, "a stamp that the device does not support"},
                 {stamp_released_set, "use after release"},
                 {submit_encoder, "a leaked object"}};
    for (size_t index = 0; index < LAP_COUNT(cases); index++, fake_reset()) {
        call = gpu->call;
        set = call->create(gpu, LAP_QUERY_SET, 4);
        resolved = call->create(gpu, LAP_RESOLVE_BUFFER, 256);
        readable = call->create(gpu, LAP_MAP_BUFFER, 256);
        encoder = fake_encoder();
        signals = must(lap_signals_create(1));
        cases[index].misuse();
        fake_close();
        lap_signals_release(signals);
        assert_string_equal(fake.broken_rule ? fake.broken_rule : "none", cases[index].rule);
    }
}
