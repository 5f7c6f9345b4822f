/* What is read of a WGSL shader's source. */
#include "harness.h"
#include "watch/wgsl.h"

static lap_label whole(const char *text) {
    return (lap_label){text, SIZE_MAX};
}

static void expect_size(const char *expected, const char *declarations, const char *size,
                        const char *overrides) {
    char code[2000], found[40] = "unknown";
    snprintf(code, sizeof code,
             "@compute @workgroup_size(7) fn other() { const n = 9; { let m = 3; } }\n"
             "@workgroup_size(%s) @compute fn main(@builtin(workgroup_id) id: vec3u) {}\n%s",
             size, declarations);
    uint32_t read[3];
    if (lap_wgsl_workgroup_size(whole(code), whole("main"), whole(overrides), read))
        snprintf(found, sizeof found, "%ux%ux%u", read[0], read[1], read[2]);
    else
        assert_int_equal(read[0] | read[1] | read[2], 0);
    if (strcmp(found, expected) != 0)
        fail_msg("%s, not %s, for:\n%s", found, expected, code);
}

TEST(sizes_are_read_in_every_spelling) {
    expect_size("64x1x1", "", "64", NULL);
    expect_size("8x4x2", "", " 8u , 0x4u,0X2i, ", NULL);
    expect_size("31x1x1", "", "0x1f", NULL);
    expect_size("8x2x1", "", "8 /* , /* 3 */ 5 */ , // 4,\r 2", NULL);
    expect_size("14x3x16", "", "2 + 3 * 4, (20 - 4 - 6) / 3 % 4, 1 << 4", NULL);
    expect_size("4x9x2", "", "min(4, 9), max(4, 9,), u32(i32(16 >> 3))", NULL);
}

TEST(constants_are_the_modules_own) {
    expect_size("32x4x1", "// const n = 1;\nconst n: u32 = m * 8; const m = 4;", "n, m", NULL);
    expect_size("4x1x1", "const n = 4;", "n", "n=8");
    expect_size("unknown", "", "n", NULL);
}

TEST(overrides_take_the_pipelines_values) {
    const char *declared = "@id(0x10) override a = 2; override b: u32 = 3; override c = b * 2;";
    expect_size("2x3x6", declared, "a, b, c", "");
    expect_size("5x4x8", declared, "a, b, c", "1=9, 16=5, b=4, bb=1, gain=-0.5");
    expect_size("128x1x1", "override n: u32;", "n", "n=128");
    expect_size("unknown", "override n: u32;", "n", "");
    expect_size("unknown", "override n: u32;", "n", "n=8.5");
}

TEST(what_is_not_certain_is_unknown) {
    expect_size("unknown", "const n: f32 = 5;", "u32(n / 2 * 4)", NULL);
    expect_size("unknown", "override n = 1.0;", "u32(n / 2 * 4)", "n=5");
    expect_size("unknown", "override n = true;", "u32(n)", "n=5");
    expect_size("unknown", "alias u32 = f32;", "i32(u32(5) / 2 * 4)", NULL);
    expect_size("unknown", "const n = vec2(8, 4);", "n.x", NULL);
    expect_size("unknown", "const a = b; const b = a;", "a", NULL);
    expect_size("unknown", "", "1 + 1 << 3", NULL);
    expect_size("unknown", "", "1 << 2 + 1", NULL);
    expect_size("unknown", "", "1 << 2 * 3", NULL);
    const char *sizes[] = {"",      "0",     "1, 1, 1, 1",     "u32(1e1)", "u32(4f)", "1 / 0",
                           "1 - 2", "6 & 3", "65536 * 65536u", "abs(3)",   "1 << 32"};
    for (size_t index = 0; index < LAP_COUNT(sizes); index++)
        expect_size("unknown", "", sizes[index], NULL);
}

TEST(the_default_entry_point_is_the_stages_only_one) {
    lap_label code = whole("fn helper() {} /* @vertex fn no() {} */ @vertex fn shape() {}\n"
                           "@compute @workgroup_size(1) fn a() {} @compute fn b() {}");
    lap_label name = lap_wgsl_entry_point(code, "vertex");
    assert_int_equal(name.length, 5);
    assert_memory_equal(name.text, "shape", 5);
    assert_int_equal(lap_wgsl_entry_point(code, "compute").length, 0);
    assert_int_equal(lap_wgsl_entry_point(code, "fragment").length, 0);
}
