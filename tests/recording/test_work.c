/* What spans ran and what a program held, from a front end's calls to the reader. */
#include "collecting.h"

#include "frames/ledger.h"
#include "objects.h"
#include "watch/bound_set.h"

#include <stdlib.h>

static lap_catalog *catalog(void) {
    return &profiler->frames.catalog;
}

static lap_ledger *ledger(void) {
    return &profiler->frames.ledger;
}

static void begin(gpulap_options options, lap_window window) {
    start_collector((lap_collector_hooks){0});
    watch(sink_of(add_device("program")), options, window, LAP_BY_WAIT);
    ledger()->totals.watched = true;
}

static const read_back *end(void) {
    stop_watching();
    return finish_collector((lap_program_end){0});
}

static const lap_entry *make_pipeline(const char *name, const char *code, uint32_t width) {
    const lap_entry *shader = lap_catalog_add_shader(catalog(), "module", "wgsl", label(code));
    const lap_entry *stage = lap_catalog_add(catalog(), &(lap_entry){.kind = LAP_ENTRY_STAGE,
                                                                     .name = "main",
                                                                     .type = "compute",
                                                                     .code = "n=4",
                                                                     .registers = 32,
                                                                     .part_count = 1,
                                                                     .parts = &shader});
    return lap_catalog_add(catalog(), &(lap_entry){.kind = LAP_ENTRY_PIPELINE,
                                                   .name = name,
                                                   .size = {width, 1, 1},
                                                   .part_count = 1,
                                                   .parts = &stage});
}

static const lap_entry *setup_of(const lap_entry *const *parts, size_t count) {
    lap_open_setup setup = {0};
    for (size_t index = 0; index < count; index++)
        lap_add_to_setup(&setup, parts[index]);
    return lap_close_setup(catalog(), &setup);
}

static void run_frame(const lap_entry *pipeline, const uint32_t *workgroups) {
    lap_workload work = {.setup = setup_of(&pipeline, 1)};
    lap_count_dispatch(&work, pipeline, workgroups);
    void *encoder = fake_encoder();
    begin_pass(encoder, GPULAP_KIND_COMPUTE, "work", false);
    fake_work(encoder, MS, NULL);
    lap_describe_pass(profiler, encoder, &work);
    end_pass(encoder);
    lap_watcher_count_work(&watcher, (lap_work_counts){.passes = 1, .dispatches = 1});
    submit(encoder);
    lap_framing_saw_submit(&watcher.framing, 1);
    wait_for_queue();
}

static void run_bare_frames(int count) {
    while (count-- > 0)
        run_frame(NULL, NULL);
}

static const lap_account *account_of(const read_back *got, const char *name) {
    for (size_t index = 0; index < got->accounts.count; index++)
        if (strcmp(got->accounts.items[index].label, name) == 0)
            return &got->accounts.items[index];
    fail_msg("no account is called %s", name);
    return NULL;
}

TEST(a_shader_reaches_the_reader_once_and_as_it_was_written) {
    const char *code = "// \"é\" \\\r\n\t@compute fn main() {}\n";
    begin(WITHOUT_PROBES, (lap_window){0});
    uint64_t id = make_pipeline("blur", code, 64)->id;
    for (int frames = 0; frames < 3; frames++)
        run_frame(make_pipeline("blur", code, 64), (uint32_t[]){5, 2, 1});
    run_frame(make_pipeline("sharpen", code, 64), NULL);
    const read_back *got = end();
    const lap_workload *work = &got->frames.items[2].work, *indirect = &got->frames.items[3].work;
    assert_true(work->amounts[LAP_WORKGROUPS] == 10 && work->amounts[LAP_INVOCATIONS] == 640);
    assert_int_equal(work->unknown, 0);
    assert_int_equal(indirect->unknown, LAP_BIT(LAP_WORKGROUPS) | LAP_BIT(LAP_INVOCATIONS));
    const lap_entry *pipeline = work->setup->parts[0], *other = indirect->setup->parts[0];
    assert_string_equal(pipeline->name, "blur");
    assert_string_equal(other->name, "sharpen");
    assert_true(pipeline->id == id && other->id == id && pipeline->size[0] == 64);
    const lap_entry *stage = pipeline->parts[0];
    assert_true(stage == other->parts[0] && stage->registers == 32);
    assert_string_equal(stage->code, "n=4");
    assert_string_equal(stage->parts[0]->code, code);
    assert_int_equal(got->entry_events, 6);
}

TEST(without_source_a_shader_keeps_its_id) {
    begin(WITHOUT_PROBES, (lap_window){0});
    collector.catalog.omits_source = true;
    const lap_entry *pipeline = make_pipeline("blur", "secret", 1);
    uint64_t id = pipeline->parts[0]->parts[0]->id;
    run_frame(pipeline, NULL);
    const lap_entry *shader = end()->frames.items[0].work.setup->parts[0]->parts[0]->parts[0];
    assert_true(shader->id == id && !*shader->code);
}

TEST(the_catalog_stops_growing_at_its_limits) {
    begin(WITHOUT_PROBES, (lap_window){0});
    size_t size = LAP_MAX_CODE_BYTES / 2;
    char *code = must(calloc(size + 1, 1));
    assert_string_equal(make_pipeline("", memset(code, '\t', size), 1)->parts[0]->parts[0]->code,
                        "");
    memset(code, 'x', size);
    for (uint64_t id = 0; id < LAP_MAX_CATALOG_CODE_BYTES / size * 2; id++)
        lap_catalog_add(catalog(), &(lap_entry){.id = id, .code = code});
    assert_in_range(catalog()->code_bytes, LAP_MAX_CATALOG_CODE_BYTES - size,
                    LAP_MAX_CATALOG_CODE_BYTES);
    free(code);
    const lap_entry *early = make_pipeline("early", "a", 1);
    run_frame(early, NULL);
    for (uint64_t id = 0; id < LAP_MAX_ENTRIES; id++)
        lap_catalog_add(catalog(), &(lap_entry){.id = id});
    assert_null(make_pipeline("late", "b", 1));
    run_frame(NULL, (uint32_t[]){3, 1, 1});
    run_frame(early, NULL);
    const read_frame *frames = end()->frames.items;
    assert_true(!frames[1].work.setup && frames[1].work.amounts[LAP_WORKGROUPS] == 3);
    assert_false(lap_is_known(&frames[1].work, LAP_INVOCATIONS));
    assert_string_equal(frames[2].work.setup->parts[0]->name, "early");
}

TEST(a_setup_does_not_depend_on_the_order_of_its_pipelines) {
    begin(WITHOUT_PROBES, (lap_window){0});
    const lap_entry *forward[2 * LAP_MAX_ENTRY_PARTS], *backward[LAP_COUNT(forward)];
    for (size_t count = 2; count <= LAP_COUNT(forward); count += 13) {
        for (size_t index = 0; index < count; index++)
            forward[index] = backward[count - 1 - index] =
                make_pipeline("", "a", 1 + (uint32_t)index % 100);
        const lap_entry *setup = setup_of(forward, count);
        assert_ptr_equal(setup, setup_of(backward, count));
        assert_int_equal(setup->part_count, LAP_MIN(count, LAP_MAX_ENTRY_PARTS));
        assert_int_equal(setup->incomplete, count > LAP_MAX_ENTRY_PARTS);
    }
    end();
}

TEST(an_amount_that_overflows_is_unknown) {
    lap_workload work = {0};
    lap_count_draw(&work, LAP_TRIANGLE_STRIP, 6, 10);
    lap_count_draw(&work, LAP_TRIANGLE_LIST, 7, 1);
    assert_true(work.amounts[LAP_TRIANGLES] == 42 && !work.unknown);
    lap_count_dispatch(&work, &(lap_entry){.size = {1, 1, 1}},
                       (uint32_t[]){1U << 31, 1U << 31, 1U << 31});
    assert_int_equal(work.unknown, LAP_BIT(LAP_WORKGROUPS) | LAP_BIT(LAP_INVOCATIONS));
}

TEST(each_binding_counts_once) {
    lap_bound_set set = {0};
    for (int pass = 0; pass < 2; pass++, lap_empty_bound_set(&set)) {
        lap_workload work = {0};
        for (uint64_t index = 0; index < 1000; index++)
            lap_count_bound(&set, &work, (lap_bound){index % 500, 4, index % 500 < 100});
        assert_true(work.amounts[LAP_BUFFER_BYTES] == 1600 &&
                    work.amounts[LAP_TEXTURE_BYTES] == 400);
    }
    lap_bound_set_free(&set);
}

TEST(memory_that_was_taken_before_the_window_is_in_its_first_frame) {
    begin((gpulap_options){.every = 2}, (lap_window){.skip = 3});
    lap_holding scratch = lap_ledger_add(ledger(), LAP_OBJECT_BUFFER, label("scratch"), 500);
    lap_holding mesh = lap_ledger_add(ledger(), LAP_OBJECT_BUFFER, label(""), 100);
    lap_holding sky = lap_ledger_add(ledger(), LAP_OBJECT_TEXTURE, label("sky"), 40);
    lap_ledger_relabel(ledger(), &mesh, label("mesh"));
    lap_ledger_remove(ledger(), &scratch);
    lap_ledger_remove(ledger(), &scratch);
    run_bare_frames(5);
    lap_ledger_drop(ledger(), &sky);
    lap_ledger_count(ledger(), LAP_OBJECT_BIND_GROUP, 2);
    run_bare_frames(2);
    const read_back *got = end();
    const lap_holdings *first = &got->frames.items[0].holdings,
                       *third = &got->frames.items[2].holdings;
    assert_true(first->watched && first->bytes == 140 && first->peak_bytes == 640);
    assert_true(third->bytes == 140 && third->dropped_bytes == 40);
    assert_int_equal(third->created[LAP_OBJECT_BIND_GROUP], 2);
    assert_true(account_of(got, "mesh")->bytes == 100 && account_of(got, "")->created == 0);
    assert_true(account_of(got, "scratch")->bytes == 0 && account_of(got, "scratch")->created == 1);
    assert_int_equal(account_of(got, "sky")->dropped_bytes, 40);
}

TEST(ever_new_labels_share_accounts) {
    begin(WITHOUT_PROBES, (lap_window){0});
    char name[64];
    for (unsigned number = 0; number < 30000; number++) {
        snprintf(name, sizeof name, "chunk %u of 5f3a%04x", number, number * 7919 % 65536);
        lap_ledger_add(ledger(), LAP_OBJECT_BUFFER, label(name), 1);
    }
    for (int number = 0; number < 2000; number++)
        lap_ledger_add(ledger(), LAP_OBJECT_TEXTURE,
                       label((char[]){(char)('A' + number / 50), (char)('A' + number % 50), 0}), 1);
    run_bare_frames(1);
    assert_true(profiler->frames.names.count < 2 * (size_t)LAP_MAX_ACCOUNTS);
    const read_back *got = end();
    assert_int_equal(account_of(got, "chunk # of #")->objects, 30000 - 8);
    uint64_t bytes = 0;
    for (size_t index = 0; index < got->accounts.count; index++)
        bytes += got->accounts.items[index].bytes;
    assert_true(bytes == 32000 && account_of(got, "(other labels)")->bytes > 900);
}
