/* Two checking runs, from a front end's calls to the words of the result. */
#include "outputs/check.h"
#include "outputs/writer.h"
#include "wording/output_words.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

enum {
    OLD,
    NEW,
    RESULT = 1, /* Resources. */
    STAGING,
    TEXTURE
};

static FILE *files[2];
static lap_output_writer *writers[2];
static lap_output_rules rules;
static lap_output_result result;

static bool append(void *file, const void *head, size_t head_size, const void *body, size_t size) {
    return fwrite(head, 1, head_size, file) == head_size && fwrite(body, 1, size, file) == size;
}

static int begin(void **state) {
    (void)state;
    for (int side = OLD; side <= NEW; side++) {
        files[side] = tmpfile();
        writers[side] = lap_output_writer_create((lap_output_sink){append, files[side]}, 7);
    }
    rules = (lap_output_rules){.tolerance = LAP_USUAL_TOLERANCE};
    return 0;
}

static int end(void **state) {
    (void)state;
    for (int side = OLD; side <= NEW; side++) {
        lap_output_writer_destroy(writers[side]);
        fclose(files[side]);
    }
    return 0;
}

static void begin_again(void) {
    lap_output_rules kept = rules;
    end(NULL);
    begin(NULL);
    rules = kept;
}

static void take(lap_gpu_step step) {
    lap_take_steps(writers[OLD], &step, 1);
    lap_take_steps(writers[NEW], &step, 1);
}

static void write_range(uint64_t resource, uint64_t offset, uint64_t size, const char *layout) {
    take((lap_gpu_step){LAP_STEP_WRITE, resource, offset, size, .layout = layout});
}

static void read_named(int side, const char *name, uint64_t frame, const void *bytes, size_t size) {
    lap_write_readback(writers[side], &(lap_output_bytes){name, .frame = frame, .resource = STAGING,
                                                          .bytes = bytes, .size = size});
}

static void read_both(const void *old, const void *new, size_t size) {
    read_named(OLD, "out", 0, old, size);
    read_named(NEW, "out", 0, new, size);
}

static lap_output_verdict check(uint64_t frames) {
    static lap_output_run runs[2];
    for (int side = OLD; side <= NEW; side++)
        lap_read_output_run(&runs[side], files[side]);
    result = lap_check_output_runs(&runs[OLD], &runs[NEW], frames, rules);
    for (int side = OLD; side <= NEW; side++) {
        lap_output_run_free(&runs[side]);
        fseek(files[side], 0, SEEK_END);
    }
    return result.verdict;
}

static lap_output_verdict check_values(const char *layout, const void *old, const void *new,
                                       size_t size) {
    begin_again();
    write_range(STAGING, 0, size, layout);
    read_both(old, new, size);
    return check(0);
}

#define SAME(verdict) assert_int_equal(verdict, LAP_OUTPUTS_SAME)
#define DIFFERENT(verdict) assert_int_equal(verdict, LAP_OUTPUTS_DIFFERENT)
#define UNCHECKED(verdict, why)                                                                    \
    assert_int_equal(verdict, LAP_OUTPUTS_UNCHECKED), assert_int_equal(result.cause, why)
#define SAYS(expected) assert_string_equal(lap_difference_text(&result, 0).text, expected)

/* Beside a value that does not change. */
static lap_output_verdict check_float(float old, float new) {
    return check_values("*f", (float[]){1.5F, old}, (float[]){1.5F, new}, 8);
}

static lap_output_verdict check_bits(const char *layout, uint32_t old, uint32_t new) {
    return check_values(layout, (uint32_t[]){1, old}, (uint32_t[]){1, new}, 8);
}

static void floats_have_a_relative_tolerance(void **state) {
    (void)state;
    SAME(check_float(1000.5F, 1000.5625F));
    SAYS("In buffer 'out' of frame 0, 1 of 2 values differs, but only within the tolerance. The "
         "largest difference is 0.0625, at index 1, where 1000.5 became 1000.56.");
    DIFFERENT(check_float(1000.5F, 1000.75F));
    SAYS("In buffer 'out' of frame 0, 1 of 2 values differs. The largest difference is 0.25, at "
         "index 1, where 1000.5 became 1000.75.");
    DIFFERENT(check_float(1e-20F, 2e-20F));
    SAME(check_float(0.0F, -0.0F));
    SAME(check_float(NAN, -NAN));
    DIFFERENT(check_float(1, NAN));
    DIFFERENT(check_float(INFINITY, -INFINITY));
    DIFFERENT(check_float(3.4e38F, INFINITY));
    SAME(check_bits("*h", 0x3C01, 0x3C03));
    DIFFERENT(check_bits("*h", 0x3C01, 0x3C09));
    SAME(check_values("*d", (double[]){0.1}, (double[]){0.100001}, 8));
    DIFFERENT(check_values("*d", (double[]){0.1}, (double[]){0.101}, 8));
    rules.tolerance = 0;
    DIFFERENT(check_float(0.0F, -0.0F));
    DIFFERENT(check_bits("*h", 0x3C01, 0x3C02));
}

static void sums_may_be_taken_in_another_order(void **state) {
    (void)state;
    static float terms[1024], sums[2][4096];
    uint64_t random = 1;
    for (size_t sum = 0; sum < LAP_COUNT(*sums); sum++) {
        for (size_t index = 0; index < LAP_COUNT(terms); index++)
            sums[OLD][sum] += terms[index] = (float)lap_random(&random) / 0x1p30F - 1;
        for (size_t index = LAP_COUNT(terms); index-- > 0;)
            sums[NEW][sum] += terms[index];
    }
    SAME(check_values("*f", sums[OLD], sums[NEW], sizeof *sums));
    /* One term is left out of one sum. */
    sums[NEW][100] -= 0.01F;
    DIFFERENT(check_values("*f", sums[OLD], sums[NEW], sizeof *sums));
    assert_int_equal(result.differences->differing, 1);
}

static void large_values_hide_no_error_in_small_ones(void **state) {
    (void)state;
    DIFFERENT(check_values("*f", (float[]){1e30F, 1e30F, 1e30F, 0.5F},
                           (float[]){1e30F, 1e30F, 1e30F, 0.7F}, 16));
    DIFFERENT(check_values("*(4f)", (float[]){9000.5F, 9000.5F, 9000.5F, 0.01F},
                           (float[]){9000.6F, 9000.6F, 9000.6F, 0.02F}, 16));
}

static void integers_get_no_tolerance_however_they_are_kept(void **state) {
    (void)state;
    DIFFERENT(check_bits("*u", 0x40490FDB, 0x40490FDC));
    DIFFERENT(check_bits("*i", (uint32_t)-5, (uint32_t)-4));
    SAYS("In buffer 'out' of frame 0, 1 of 2 values differs. The largest difference is 1, at "
         "index 1, where -5 became -4.");
    DIFFERENT(check_float(1000000, 1000001));
    DIFFERENT(check_bits("*f", 1000000, 1000001));
    DIFFERENT(check_bits("*f", (uint32_t)-1, (uint32_t)-2));
    UNCHECKED(check_bits("~*f", 0x40490FDB, 0x40490FDC), LAP_CHECK_CONTESTED);
    DIFFERENT(check_bits(NULL, 0x40490FDB, 0x40490FDC));
    assert_non_null(strstr(lap_difference_text(&result, 0).text, "--output-type"));
    rules.letter = 'f';
    SAME(check(0));
    DIFFERENT(check_bits("*u", 0x40490FDB, 0x40490FDC));
}

static void a_lone_value_is_not_counted(void **state) {
    (void)state;
    DIFFERENT(check_values("*f", (float[]){1.5F}, (float[]){2.5F}, 4));
    SAYS("In buffer 'out' of frame 0, the only value differs: 1.5 became 2.5.");
}

static void changes_of_sign_do_not_cancel(void **state) {
    (void)state;
    float old[8] = {1, 2, 3, 4, 5, 6, 7, 8}, new[8];
    for (unsigned signs = 1; signs < 256; signs++) {
        for (unsigned index = 0; index < 8; index++)
            new[index] = signs >> index & 1 ? -old[index] : old[index];
        DIFFERENT(check_values("*f", old, new, sizeof old));
    }
}

static void types_follow_copies(void **state) {
    (void)state;
    const uint32_t pi = 0x40490FDB, old[] = {pi, pi, pi, pi};
    for (size_t changed = 0; changed < 4; changed++) {
        begin_again();
        write_range(RESULT, 256, 64, "u*(fu)");
        take((lap_gpu_step){LAP_STEP_COPY, STAGING, 4, 12, RESULT, .source_offset = 260});
        take((lap_gpu_step){LAP_STEP_UPLOAD, STAGING, 12, .size = 4});
        uint32_t new[] = {pi, pi, pi, pi};
        new[changed]++;
        read_both(old, new, sizeof old);
        assert_int_equal(check(0), changed == 1 ? LAP_OUTPUTS_SAME : LAP_OUTPUTS_DIFFERENT);
    }
}

static void floats_that_were_written_over_integers_may_not_be_floats(void **state) {
    (void)state;
    write_range(STAGING, 0, 4, "*u");
    write_range(STAGING, 0, 8, "*f");
    read_both((float[]){1.5F, 2.5F}, (float[]){1.5F, 2.50001F}, 8);
    SAME(check(0));
    read_both((float[]){1.5F, 2.5F}, (float[]){1.50001F, 2.5F}, 8);
    UNCHECKED(check(0), LAP_CHECK_CONTESTED);
    rules.letter = 'f';
    SAME(check(0));
}

/* Two rows of two texels, each with one texel of padding. */
static lap_output_verdict check_picture(const char *format, const uint32_t new[6]) {
    begin_again();
    take((lap_gpu_step){LAP_STEP_COPY_PICTURE, STAGING, .source = TEXTURE,
                        .rows = {format, 2, 2, 4, 12}});
    read_both((uint32_t[]){10, 20, 0, 30, 40, 0}, new, 24);
    return check(0);
}

static void pictures_may_differ_by_a_step_in_some_pixels(void **state) {
    (void)state;
    SAME(check_picture("rgba8unorm", (uint32_t[]){10, 20, 99, 30, 40, 99}));
    assert_int_equal(result.rounded, 0);
    SAME(check_picture("bgra8unorm-srgb", (uint32_t[]){11, 20, 0, 30, 39, 0}));
    DIFFERENT(check_picture("rgba8unorm", (uint32_t[]){11, 21, 0, 31, 40, 0}));
    DIFFERENT(check_picture("rgba8uint", (uint32_t[]){11, 20, 0, 30, 40, 0}));
    SAME(check_picture("rgb10a2unorm", (uint32_t[]){10 + (1 << 20), 20, 0, 30, 40, 0}));
    DIFFERENT(check_picture("unheard of", (uint32_t[]){11, 20, 0, 30, 40, 0}));
    DIFFERENT(check_picture("rgba8unorm", (uint32_t[]){10, 20, 0, 30 + (2 << 8), 40, 0}));
    SAYS("In buffer 'out' (a 2×2 picture, rgba8unorm) of frame 0, 1 of 4 pixels differs. The "
         "largest difference is 2, at x 0, y 1, where green went from 0 to 2.");
    DIFFERENT(check_picture("bgra8unorm", (uint32_t[]){12, 20, 0, 30, 40, 0}));
    assert_non_null(strstr(lap_difference_text(&result, 0).text, "where blue went from 10 to 12."));
    rules.tolerance = 0.01;
    SAME(check(0));
}

static void a_picture_in_the_padding_of_another_is_compared(void **state) {
    (void)state;
    for (uint64_t offset = 0; offset <= 4; offset += 4)
        take((lap_gpu_step){LAP_STEP_COPY_PICTURE, STAGING, offset, .source = TEXTURE,
                            .rows = {"rgba8unorm", 1, 2, 4, 8}});
    read_both((uint32_t[]){1, 2, 3, 4}, (uint32_t[]){1, 2, 9, 4}, 16);
    DIFFERENT(check(0));
}

static void timestamps_and_zeros_prove_nothing(void **state) {
    (void)state;
    take((lap_gpu_step){LAP_STEP_TIMESTAMPS, RESULT, 0, .size = 8});
    take((lap_gpu_step){LAP_STEP_COPY, STAGING, 0, 8, .source = RESULT});
    read_both((uint64_t[]){100, 0}, (uint64_t[]){200, 0}, 16);
    UNCHECKED(check(0), LAP_CHECK_NOTHING);
    write_range(STAGING, 8, 8, "*u");
    read_both((uint64_t[]){100, 0}, (uint64_t[]){200, 0}, 16);
    UNCHECKED(check(0), LAP_CHECK_BLANK);
    take((lap_gpu_step){LAP_STEP_COPY_PICTURE, STAGING, .source = TEXTURE,
                        .rows = {"bgra8unorm", 1, 1, 4, 4}});
    read_both((uint32_t[]){0xFF000000}, (uint32_t[]){0xFF000000}, 4);
    UNCHECKED(check(0), LAP_CHECK_BLANK);
    read_both((uint32_t[]){0xFF000001}, (uint32_t[]){0xFF000001}, 4);
    SAME(check(0));
}

static void each_edit_must_reach_an_output(void **state) {
    (void)state;
    lap_write_edit(writers[NEW], 0, "first.wgsl");
    lap_write_edit(writers[NEW], 1, "second.wgsl");
    take((lap_gpu_step){LAP_STEP_SHADER, 1, .edits = lap_edit_bit(1)});
    write_range(TEXTURE, 0, 0, NULL);
    take((lap_gpu_step){.kind = LAP_STEP_WORK});
    take((lap_gpu_step){LAP_STEP_SHADER, 2, .edits = lap_edit_bit(0)});
    write_range(STAGING, 0, 4, "*u");
    read_both("same", "same", 4);
    UNCHECKED(check(0), LAP_CHECK_UNREACHED);
    assert_string_equal(result.text, "second.wgsl");
    take((lap_gpu_step){.kind = LAP_STEP_WORK});
    take((lap_gpu_step){LAP_STEP_READ, .resource = TEXTURE});
    write_range(STAGING, 0, 4, "*u");
    read_both("same", "same", 4);
    SAME(check(0));
}

static void run_shader(int side, uint64_t id, uint64_t target) {
    const lap_gpu_step steps[] = {{.kind = LAP_STEP_WORK},
                                  {LAP_STEP_SHADER, id, .name = "glow"},
                                  {LAP_STEP_WRITE, target, .size = 4, .layout = "*u"}};
    lap_take_steps(writers[side], steps, LAP_COUNT(steps));
}

static void a_shader_that_only_the_new_side_ran_must_reach_an_output(void **state) {
    (void)state;
    for (int side = OLD; side <= NEW; side++) {
        run_shader(side, 1, RESULT);
        for (uint64_t id = 100; id < 300; id++)
            run_shader(side, 2 * id + side, STAGING);
    }
    read_both("same", "same", 4);
    SAME(check(0));
    assert_string_equal(lap_outputs_summary(&result).text,
                        "The only output is identical. The shader 'glow' was not checked, because "
                        "its result is never read back.");
    assert_string_equal(lap_outputs_clause(&result),
                        "what the program read back or presented is the same");
    run_shader(NEW, 2, RESULT);
    UNCHECKED(check(0), LAP_CHECK_UNREACHED);
    assert_string_equal(result.text, "the changed shader 'glow'");
    take((lap_gpu_step){LAP_STEP_COPY, STAGING, 0, 4, .source = RESULT});
    for (int side = OLD; side <= NEW; side++)
        read_named(side, "out", 1, "same", 4);
    SAME(check(0));
    UNCHECKED(check(1), LAP_CHECK_UNREACHED);
    for (int side = OLD; side <= NEW; side++)
        read_named(side, "out", 2, "same", 4);
    run_shader(NEW, 3, RESULT);
    SAME(check(2));
}

static void runs_that_gpulap_ends_are_compared_over_the_same_frames(void **state) {
    (void)state;
    for (uint32_t frame = 0; frame < 9; frame++) {
        read_named(OLD, "out", frame, &(uint32_t){frame + 1}, 4);
        if (frame < 6)
            read_named(NEW, "out", frame, &(uint32_t){frame == 5 ? 0 : frame + 1}, 4);
    }
    SAME(check(5));
    assert_string_equal(lap_outputs_summary(&result).text,
                        "All 5 outputs in the first 5 frames are identical.");
    DIFFERENT(check(6));
    /* The program was ended while it wrote. */
    fflush(files[NEW]);
    assert_int_equal(ftruncate(fileno(files[NEW]), ftell(files[NEW]) - 1), 0);
    SAME(check(5));
    UNCHECKED(check(7), LAP_CHECK_FEWER);
    UNCHECKED(check(0), LAP_CHECK_DAMAGED);
}

static void outputs_are_paired_in_order_or_by_name(void **state) {
    (void)state;
    read_named(OLD, "ping", 0, "one", 4);
    read_named(NEW, "pong", 0, "one", 4);
    SAME(check(0));
    begin_again();
    read_named(OLD, "a", 0, "one", 4);
    read_named(OLD, "b", 0, "two", 4);
    read_named(NEW, "b", 0, "two", 4);
    DIFFERENT(check(0));
    read_named(NEW, "a", 0, "one", 4);
    SAME(check(0));
    read_named(NEW, "a", 0, "one", 4);
    DIFFERENT(check(0));
    assert_string_equal(lap_outputs_summary(&result).text,
                        "The old side has 2 outputs, and the new side has 3.");
    read_named(OLD, "a", 0, "on", 2);
    DIFFERENT(check(0));
    SAYS("The size of buffer 'a' of frame 0 went from 2 bytes to 4.");
}

static void a_gap_allows_only_a_difference(void **state) {
    (void)state;
    read_both("same", "same", 4);
    lap_write_output_gap(writers[NEW], 3, "a picture was lost");
    SAME(check(3));
    UNCHECKED(check(0), LAP_CHECK_GAP);
    assert_string_equal(lap_outputs_summary(&result).text,
                        "The outputs could not be checked, since a picture was lost.");
    read_both("this", "that", 4);
    DIFFERENT(check(0));
}

static void past_the_limit_only_identical_outputs_are_the_same(void **state) {
    (void)state;
    size_t size = ((size_t)LAP_MAX_KEPT_MEBIBYTES << 20) + 4;
    float *values = calloc(size, 1);
    assert_non_null(values);
    *values = 1.5F;
    write_range(STAGING, 0, size, "*f");
    read_named(OLD, "out", 0, values, size);
    values[size / 4 - 1] = 9;
    read_named(NEW, "out", 0, values, size);
    free(values);
    UNCHECKED(check(0), LAP_CHECK_NOT_KEPT);
    assert_in_range(ftell(files[OLD]), 1, 4096);
}

static void an_output_that_repeats_is_kept_once(void **state) {
    (void)state;
    static float old[65536] = {1.5F}, new[65536] = {1.50001F};
    write_range(STAGING, 0, sizeof old, "*f");
    for (int frame = 0; frame < 20; frame++)
        read_both(old, new, sizeof old);
    SAME(check(0));
    assert_int_equal(result.rounded, 20);
    assert_in_range(ftell(files[OLD]), sizeof old, 2 * sizeof old);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(floats_have_a_relative_tolerance),
        TEST(sums_may_be_taken_in_another_order),
        TEST(large_values_hide_no_error_in_small_ones),
        TEST(integers_get_no_tolerance_however_they_are_kept),
        TEST(a_lone_value_is_not_counted),
        TEST(changes_of_sign_do_not_cancel),
        TEST(types_follow_copies),
        TEST(floats_that_were_written_over_integers_may_not_be_floats),
        TEST(pictures_may_differ_by_a_step_in_some_pixels),
        TEST(a_picture_in_the_padding_of_another_is_compared),
        TEST(timestamps_and_zeros_prove_nothing),
        TEST(each_edit_must_reach_an_output),
        TEST(a_shader_that_only_the_new_side_ran_must_reach_an_output),
        TEST(runs_that_gpulap_ends_are_compared_over_the_same_frames),
        TEST(outputs_are_paired_in_order_or_by_name),
        TEST(a_gap_allows_only_a_difference),
        TEST(past_the_limit_only_identical_outputs_are_the_same),
        TEST(an_output_that_repeats_is_kept_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
