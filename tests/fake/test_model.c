/* Random programs on random devices. Each time must be the truth, or absent with a reason; and on
 * a healthy device, present. */
#include "harness.h"

#include <stdlib.h>

enum {
    SEEDS = 240,
    STEPS = 700,
    ENCODERS = 3,
    MAX_ITEMS = 4 * STEPS
};

/* A pass, copy, group, in-pass scope or encoder, named by its index. It covers all that is encoded
 * while it is open. */
typedef struct item {
    gpulap_kind kind;
    int parent, encoder; /* Items; 0 is none. */
    int64_t ns, began_ns;
    uint64_t frame;
    uint32_t submit; /* Of an encoder; 0 if it is never submitted. */
    bool delivered;
} item;

typedef struct open_encoder {
    void *handle;
    int root, innermost;
} open_encoder;

typedef struct model {
    uint64_t seed, random, frame;
    uint32_t submits;
    bool faulty;
    int count;
    item items[MAX_ITEMS];
    open_encoder encoders[ENCODERS];
} model;

static model run;

#define expect(condition)                                                                          \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("seed %d: %s", (int)run.seed, #condition);                                    \
    } while (0)

static int below(int limit) {
    run.random = run.random * 6364136223846793005U + 1442695040888963407U;
    return (int)(run.random >> 33) % limit;
}

static const char *open_item(open_encoder *in, gpulap_kind kind) {
    int index = ++run.count;
    in->root = in->root ? in->root : index;
    run.items[index] = (item){.kind = kind, .parent = in->innermost, .encoder = in->root};
    in->innermost = index;
    return numbered("", index);
}

static void close_item(open_encoder *in) {
    in->innermost = run.items[in->innermost].parent;
}

static void add_work(open_encoder *in) {
    int64_t ns = 1 + below(200000);
    fake_work(in->handle, ns, &run.items[in->root].began_ns);
    for (int index = in->innermost; index; index = run.items[index].parent)
        run.items[index].ns += ns;
}

static void add_pass(open_encoder *in) {
    gpulap_kind kind = below(2) ? GPULAP_KIND_COMPUTE : GPULAP_KIND_RENDER;
    void *pass = begin_pass(in->handle, kind, open_item(in, kind), run.faulty && !below(30));
    add_work(in);
    if (!below(4)) {
        kind = kind == GPULAP_KIND_RENDER ? GPULAP_KIND_DRAWS : GPULAP_KIND_DISPATCHES;
        lap_begin_scope(profiler, in->handle, pass, kind, label(open_item(in, kind)));
        add_work(in);
        expect(lap_end_scope(profiler, in->handle, pass, kind) == GPULAP_OK);
        close_item(in);
    }
    below(2) ? end_pass(in->handle) : fake_end_pass(in->handle);
    close_item(in);
}

static void add_copy(open_encoder *in) {
    begin_scope(in->handle, GPULAP_KIND_COPY, open_item(in, GPULAP_KIND_COPY));
    add_work(in);
    expect(end_scope(in->handle, GPULAP_KIND_COPY) == GPULAP_OK);
    close_item(in);
}

static void end_group(open_encoder *in) {
    expect(end_scope(in->handle, GPULAP_KIND_GROUP) == GPULAP_OK);
    close_item(in);
}

static void choose_faults(void) {
    fake.rejects_submits = !below(12);
    fake.skips_stamps = !below(12);
    fake.fails_maps = !below(12);
    fake.refuses = below(12) ? 0 : 1U << below(LAP_ENCODER + 1);
    /* A fence cannot tell a slow notice from slow work. */
    fake.map_delay_ns = below(4) || fake.work_done == WORK_DONE_FAILS ? 0 : below(40) * MS;
}

static void submit_encoder(open_encoder *in) {
    while (in->innermost != in->root)
        end_group(in);
    run.items[in->root].frame = run.frame;
    run.items[in->root].submit = ++run.submits;
    if (run.faulty)
        choose_faults();
    submit_commands(1, (void *[]){finish(in->handle, numbered("", in->root))});
    *in = (open_encoder){0};
}

static void drop_encoder(open_encoder *in) {
    if (below(2))
        lap_discard(profiler, in->handle);
    fake_release(in->handle);
    *in = (open_encoder){0};
}

static void take_step(void) {
    open_encoder *in = &run.encoders[below(ENCODERS)];
    int choice = below(20);
    if (!in->handle) {
        in->handle = fake_encoder();
        open_item(in, GPULAP_KIND_ENCODER);
        add_pass(in);
    } else if (choice < 3) {
        add_pass(in);
    } else if (choice < 5 && fake.backend.encoder_stamps) {
        add_copy(in);
    } else if (choice < 7) {
        begin_scope(in->handle, GPULAP_KIND_GROUP, open_item(in, GPULAP_KIND_GROUP));
    } else if (choice < 9 && in->innermost != in->root) {
        end_group(in);
    } else if (choice < 15) {
        submit_encoder(in);
    } else if (choice < 16) {
        drop_encoder(in);
    } else if (choice < 18) {
        poll_for(below(500) * US, 100 * US);
    } else {
        fake_advance(below(3000) * US);
        gpulap_end_frame(profiler);
        run.frame++;
        run.submits = 0;
    }
}

static bool should_be_timed(const item *truth, gpulap_detail detail) {
    if (detail >= GPULAP_DETAIL_FRAME)
        return truth->kind == GPULAP_KIND_ENCODER;
    bool inside = truth->kind == GPULAP_KIND_DISPATCHES || truth->kind == GPULAP_KIND_DRAWS;
    return truth->ns > 0 && (!inside || fake.backend.in_pass_stamps);
}

static int64_t true_ns(const item *truth) {
    return run.items[truth->encoder].began_ns ? truth->ns : 0;
}

static void check_span(const gpulap_frame *view, const gpulap_span *got) {
    if (got->kind == GPULAP_KIND_SUBMIT && got->name[0] == 's')
        return; /* Begun before a fallback to fences, so its label was not kept. */
    item *truth = &run.items[strtol(got->name, NULL, 10)];
    const item *encoder = &run.items[truth->encoder];
    expect(encoder->frame == view->number && encoder->submit == got->submit);
    expect(!truth->delivered || truth == encoder);
    truth->delivered = true;
    if (got->gpu.high_ns != GPULAP_NO_TIME)
        expect(got->gpu.low_ns <= true_ns(truth) && true_ns(truth) <= got->gpu.high_ns);
    else
        expect(run.faulty || !should_be_timed(truth, view->detail) ||
               got->reason == GPULAP_REASON_REFERENCE);
}

/* Finished work that reads zero cannot be told from an empty pass, which a frame time leaves out.
 */
static bool has_zeros(const kept_frame *got) {
    for (size_t index = 0; index < got->view.span_count; index++)
        if (got->spans[index].reason == GPULAP_REASON_ZERO_STAMPS)
            return true;
    return false;
}

static void check_frame(const kept_frame *got) {
    int64_t ns = 0;
    for (const item *truth = run.items; truth <= run.items + run.count; truth++)
        if (truth->submit && truth->frame == got->view.number)
            ns += true_ns(truth);
    if (got->view.reason == GPULAP_MEASURED)
        expect(got->view.gpu.low_ns <= ns && (ns <= got->view.gpu.high_ns || has_zeros(got)));
    else
        expect(run.faulty || ns == 0 || got->view.reason == GPULAP_REASON_BELOW_FENCE_FLOOR);
    for (size_t index = 0; index < got->view.span_count; index++)
        check_span(&got->view, &got->spans[index]);
}

static void choose_device(void) {
    run.faulty = below(3);
    fake.backend.encoder_stamps = below(4);
    fake.backend.in_pass_stamps = below(4);
    fake.backend.submit_checks_device = below(2);
    fake.answers_at_once = below(2);
    fake.tick_origin = run.random;
    if (run.faulty) {
        fake.resolves_too_soon = !below(3);
        fake.copy_overtakes = !below(3);
        fake.work_done = below(3) ? WORK_DONE_ANSWERS : WORK_DONE_FAILS;
        fake.max_sets = 1 + below(3);
    }
}

TEST(every_time_is_true_or_absent_with_a_reason) {
    for (uint64_t seed = 0; seed < SEEDS; seed++, next_case()) {
        run = (model){.seed = seed, .random = seed};
        choose_device();
        start((gpulap_options){
            .detail = seed % 4, .max_readbacks = run.faulty && below(2) ? 64 : 0, .window = 1});
        for (int step = 0; step < STEPS; step++)
            take_step();
        for (open_encoder *in = run.encoders; in < run.encoders + ENCODERS; in++)
            if (in->handle)
                submit_encoder(in);
        fake.fails_maps = false;
        fake.refuses = 0;
        expect(stop(10 * GPULAP_SECOND) == GPULAP_OK);
        for (size_t index = 0; index < seen.frames.count; index++)
            check_frame(&seen.frames.items[index]);
        for (const item *truth = run.items + 1; truth <= run.items + run.count; truth++)
            expect(truth->delivered || truth->kind == GPULAP_KIND_ENCODER || run.faulty ||
                   !run.items[truth->encoder].submit);
    }
}
