/* Which calls share a row: counters in labels, and the sizes of render passes. */
#include "harness.h"

#include "base/error.h"
#include "base/random.h"
#include "timeline/renames.h"

#include <inttypes.h>

LAP_PRINTF(1) static const char *text(const char *format, ...) {
    static char made[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made, sizeof made, format, arguments);
    va_end(arguments);
    return made;
}

/* The live rows must be these, in order, each as "name=calls". */
static void expect_rows(const char *expected) {
    char rows[2000] = "";
    flush();
    const gpulap_summary *summary = live();
    for (size_t index = 0, used = 0; index < summary->scope_count && used < 1500; index++) {
        const gpulap_scope_summary *row = gpulap_summary_scope(summary, index);
        used += (size_t)snprintf(rows + used, sizeof rows - used, "%s%s=%" PRIu64,
                                 index ? "; " : "", row->name, row->calls);
    }
    assert_string_equal(rows, expected);
}

static const char *label_in_form(int form, unsigned number) {
    uint64_t seed = number, id = lap_hash_word(lap_hash_word(1, lap_random(&seed)), number);
    switch (form) {
    case 0:
        return text("[%u|%u] - RTT - RenderPass", number, 4 + number % 3);
    case 1:
        return text("frame%05u blur", 990 + number);
    case 2:
        return text("blur %x", 0xf0 + number);
    case 3:
        return text("blur (0x%08X)", number * 4096);
    case 4:
        return text("%u: blur of frame %u, mip 2", 7 * number, number);
    case 5:
        return text("blur t=%.3fs", number / 60.0);
    case 6:
        return text("2026-12-30T12:%02u:%02u.%03uZ blur", number / 3600, number / 60 % 60,
                    number % 60 * 16);
    case 7:
        return text("blur %08x-%04x-4%03x-a000-00000000%04x", (unsigned)id, number & 1,
                    (unsigned)(id >> 52), number & 3);
    default:
        return text("%0300u", number);
    }
}

TEST(a_counter_in_any_form_leaves_one_row) {
    static const char *const names[] = {
        "[#] - RTT - RenderPass",    "frame# blur", "blur #",  "blur (#)",
        "#: blur of frame #, mip 2", "blur t=#s",   "#Z blur", "blur #"};
    static const unsigned lengths[] = {12, 70, 300};
    for (int form = 0; form < (int)LAP_COUNT(names); form++)
        for (size_t length = 0; length < LAP_COUNT(lengths); length++, next_case()) {
            start((gpulap_options){0});
            for (unsigned number = 0; number < lengths[length]; number++) {
                run_pass(label_in_form(form, number), MS);
                end_frame();
                if (form % 2)
                    live();
            }
            expect_rows(text("%s=%u", names[form], lengths[length]));
            assert_int_equal(scope(names[form])->gpu.count, LAP_MIN(lengths[length], 120));
            assert_int_equal(scope(names[form])->recent_calls, LAP_MIN(lengths[length], 120));
        }
}

TEST(a_label_that_is_cut_short_still_loses_its_counter) {
    start((gpulap_options){0});
    for (unsigned number = 0; number < 300; number++, end_frame())
        run_pass(label_in_form(8, number), MS);
    flush();
    assert_int_equal(live()->scope_count, 1);
}

TEST(groups_and_cpu_scopes_lose_theirs_and_what_recurs_stays_apart) {
    for (unsigned every = 1; every <= 7; every += 6, next_case()) {
        start((gpulap_options){.every = every});
        for (unsigned number = 0; number < 30 * every; number++) {
            gpulap_cpu_scope tick = gpulap_begin_cpu(profiler, text("tick %u", number));
            void *encoder = fake_encoder();
            begin_scope(encoder, GPULAP_KIND_GROUP, text("frame %u", number));
            for (unsigned cascade = 0; cascade < 2; cascade++)
                compute(encoder, text("cascade %u of %u", cascade, number), (1 + cascade) * MS);
            compute(encoder, text("ring_%u", number % 3), MS);
            end_scope(encoder, GPULAP_KIND_GROUP);
            submit(encoder);
            gpulap_end_cpu(profiler, tick);
            end_frame();
        }
        flush();
        assert_int_equal(live()->scope_count, 7);
        uint64_t frames = scope("frame #")->calls;
        assert_in_range(frames, 25, 35);
        assert_int_equal(scope("tick #")->calls, frames);
        assert_int_equal(scope("cascade 1 of #")->calls, frames);
        assert_int_equal(scope("cascade 1 of #")->gpu.p50.ns, 2 * MS);
        assert_int_equal(scope("ring_0")->calls + scope("ring_1")->calls + scope("ring_2")->calls,
                         frames);
    }
}

TEST(numbers_that_are_no_counters_stay) {
    start((gpulap_options){0});
    for (unsigned layer = 0; layer < 300; layer++)
        run_pass(text("layer %u", layer), US);
    end_and_flush();
    assert_int_equal(live()->scope_count, 300);

    next_case();
    start((gpulap_options){0});
    for (unsigned number = 0; number < 400; number++, end_frame()) {
        run_pass(text("size %u", 16 * (1 + number / 20)), MS);
        run_pass(text("slot %u", number % 40), MS);
        for (unsigned system = 0; system <= LAP_MIN(number, 9); system++)
            run_pass(text("emitter %u", system), US);
        if (number < 30)
            run_pass(text("scan %ux1x1", number), US);
    }
    flush();
    assert_int_equal(live()->scope_count, 20 + 40 + 10 + 30);
}

TEST(layers_that_take_a_frame_each_stay_apart) {
    start((gpulap_options){.window = 300});
    for (unsigned number = 0; number < 300; number++, end_frame())
        run_pass(text("layer %u", number % 100), MS);
    flush();
    assert_int_equal(live()->scope_count, 100);
    assert_int_equal(scope("layer 0")->calls, 3);
}

TEST(a_ring_that_was_taken_for_a_counter_comes_apart_when_it_wraps) {
    start((gpulap_options){0});
    for (unsigned number = 0; number < 200; number++, end_frame()) {
        run_pass(text("jitter %u", number % 16), MS);
        live();
    }
    flush();
    assert_int_equal(scope("jitter #")->recent_calls, 0);
    assert_in_range(scope("jitter 3")->recent_calls, 7, 8);
}

TEST(ever_new_labels_stop_taking_memory) {
    static const unsigned passes[] = {1, 40, 1500}, frames[] = {100000, 1500, 50};
    for (size_t index = 0; index < LAP_COUNT(passes); index++, next_case()) {
        profiler = lap_library_create(
            fake_open(), (gpulap_options){.allocator = counted_allocator, .window = 4}, NULL);
        size_t requests = 0;
        for (unsigned number = 0; number < frames[index]; number++) {
            void *encoder = fake_encoder();
            for (unsigned pass = 0; pass < passes[index]; pass++)
                compute(encoder, text("[%u|%u] pass %u", number, pass, pass), US);
            submit(encoder);
            end_and_flush();
            fake_free_released();
            requests = number == frames[index] * 2 / 3 ? heap.requests : requests;
        }
        assert_int_equal(heap.requests, requests);
        run_pass("late", MS);
        end_and_flush();
        assert_int_equal(live()->scope_count, passes[index] + 1);
        assert_int_equal(live()->info->names_merged, 0);
        assert_int_equal(scope("[#] pass 0")->calls, frames[index]);
    }
}

/* 20,000 labels without a digit, none of which recurs. */
static void use_ever_new_words(void) {
    for (unsigned number = 0; number < 20000; number++) {
        char word[8] = "";
        for (unsigned at = 0, rest = number; at < 4; at++, rest /= 20)
            word[at] = (char)('g' + rest % 20);
        gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, word));
        if (number % 50 == 49)
            end_frame();
    }
}

TEST(a_rule_keeps_ever_new_labels_out_of_the_table) {
    static lap_renames renames;
    assert_true(lap_add_rename(&renames, "?*=words", NULL));
    start((gpulap_options){.window = 1});
    lap_apply_renames_early(&profiler->frames.names, &renames);
    use_ever_new_words();
    expect_rows("words=20000");
    assert_in_range(profiler->frames.names.count, 1, 10);
}

TEST(labels_that_no_rule_explains_leave_room_for_those_that_recur) {
    start((gpulap_options){.window = 1});
    use_ever_new_words();
    for (int number = 0; number < 5; number++, end_frame())
        run_pass("late", MS);
    flush();
    assert_int_equal(scope("late")->calls, 4);
}

static void render(const char *name, uint32_t width, const char *pipeline, int64_t ns) {
    lap_catalog *catalog = &profiler->frames.catalog;
    const lap_entry *stage =
        lap_catalog_add(catalog, &(lap_entry){.kind = LAP_ENTRY_STAGE, .name = pipeline});
    lap_open_setup setup = {0};
    lap_add_to_setup(&setup, lap_catalog_add(catalog, &(lap_entry){.kind = LAP_ENTRY_ATTACHMENT,
                                                                   .size = {width, width, 1}}));
    lap_add_to_setup(&setup, lap_catalog_add(catalog, &(lap_entry){.kind = LAP_ENTRY_PIPELINE,
                                                                   .part_count = 1,
                                                                   .parts = &stage}));
    void *encoder = fake_encoder();
    begin_pass(encoder, GPULAP_KIND_RENDER, name, false);
    fake_work(encoder, ns, NULL);
    lap_describe_pass(profiler, encoder,
                      &(lap_workload){.setup = lap_close_setup(catalog, &setup)});
    end_pass(encoder);
    submit(encoder);
}

TEST(sizes_within_a_frame_are_rows_of_their_own) {
    start((gpulap_options){0});
    for (unsigned number = 0; number < 20; number++, end_frame()) {
        if (number % 4 == 0)
            render(text("[%u] Depth", number), 512, "shadow", 4 * MS);
        render(text("[%u] Depth", number), 64, "shadow", MS);
        if (number % 4 == 2)
            render(text("[%u] Depth", number), 512, "shadow", 4 * MS);
    }
    expect_rows("[#] Depth (512x512)=10; [#] Depth (64x64)=20");
    assert_int_equal(scope("[#] Depth (512x512)")->gpu.min_ns, 4 * MS);
    assert_int_equal(scope("[#] Depth (64x64)")->gpu.max_ns, MS);
}

TEST(a_resized_pass_keeps_its_row) {
    start((gpulap_options){0});
    render("color 32x32", 32, "bake", MS);
    for (unsigned number = 0; number < 800; number++, end_frame()) {
        uint32_t width = number < 400 ? 800 + 4 * number : number < 600 ? 1024 : 512;
        end_frame();
        render("scene", width, "mesh", MS);
        render(text("color %ux%u", width, width), width, "tone", MS);
        for (unsigned level = 0; level < 3; level++)
            render("bloom", width >> level, "blur", (3 - level) * MS);
        if (number == 620) {
            assert_int_equal(scope("bloom (1024x1024)")->gpu.min_ns, 3 * MS);
            assert_int_equal(scope("bloom (256x256)")->gpu.max_ns, MS);
        }
    }
    expect_rows("color 32x32=1; scene=800; color 512x512=800; bloom (512x512)=800; "
                "bloom (256x256)=800; bloom (128x128)=800");
}

TEST(sizes_past_the_limit_share_a_row) {
    start((gpulap_options){0});
    for (unsigned number = 0; number < 2; number++, end_frame())
        for (uint32_t width = 1; width <= 40; width++)
            render("tile", width, "copy", US);
    flush();
    assert_int_equal(live()->scope_count, 32);
    assert_int_equal(scope("tile (31x31)")->calls, 2);
    assert_int_equal(scope("tile (other sizes)")->calls, 18);
}
