/* Which bindings a WGSL shader writes, and how their types lie in memory. */
#include "watch/wgsl_bindings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

/* Such as "0.1=*f 0.2=". */
static const char *written_by(const char *code, const char *entry_point) {
    static char text[2048];
    lap_wgsl_binding bindings[8];
    size_t count = lap_wgsl_written_bindings((lap_label){code, SIZE_MAX},
                                             (lap_label){entry_point, SIZE_MAX}, bindings, 8);
    *text = '\0';
    for (size_t index = 0; index < count; index++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%u.%u=%s", index ? " " : "",
                 bindings[index].group, bindings[index].binding, bindings[index].layout);
    return text;
}

static const char *layout_of(const char *declarations, const char *type) {
    char code[1024];
    snprintf(code, sizeof code,
             "@group(0) @binding(0) var<storage, read_write> out: %s; fn main() { out = v; } %s",
             type, declarations);
    return written_by(code, "main") + strlen("0.0=");
}

static void types_lie_as_wgsl_says(void **state) {
    (void)state;
    assert_string_equal(layout_of("", "array<f32>"), "*f");
    assert_string_equal(layout_of("", "array<atomic<i32>, 16>"), "16i");
    assert_string_equal(layout_of("", "array<vec3<f32>>"), "*(3f4?)");
    assert_string_equal(layout_of("", "array<vec4h,>"), "*(4h)");
    assert_string_equal(layout_of("", "mat2x3f"), "2(3f4?)");
    assert_string_equal(layout_of("const N = 4u; alias T = vec2u;", "array<T, (N << 1) * 2>"),
                        "16(2u)");
    assert_string_equal(layout_of("struct S { count: u32, /* } */ points: array<vec3f>, };", "S"),
                        "u12?*(3f4?)");
    assert_string_equal(
        layout_of("struct A { x: f16, @align(16) @size(8) y: i32 } struct B { a: A, b: f32 }",
                  "array<B>"),
        "*(h14?i4?8?f12?)");
    /* A program may give a built-in type's name to one of its own. */
    assert_string_equal(layout_of("alias f32 = u32;", "array<f32>"), "*u");
}

static void an_uncertain_type_has_no_layout(void **state) {
    (void)state;
    assert_string_equal(layout_of("", "array<Missing>"), "");
    assert_string_equal(layout_of("const N = i32(sqrt(9.0));", "array<f32, N>"), "");
    assert_string_equal(layout_of("struct S { next: S }", "S"), "");
}

static const char *after(const char *statement) {
    char code[1024];
    snprintf(code, sizeof code,
             "@binding(2) @group(1) var<storage, read_write> b: array<vec2f>; fn main() { %s }",
             statement);
    return written_by(code, "main");
}

static void only_a_write_counts(void **state) {
    (void)state;
    const char *writes[] = {"b[0] = v;", "b[a[i]].x += 1;", "(b[0]).y <<= 1;", "let p = &b[0];",
                            "b[0].x = f32(bitcast<vec2u>(n).x + bitcast<u32>(y));"};
    for (size_t index = 0; index < sizeof writes / sizeof *writes; index++)
        assert_string_equal(after(writes[index]), "1.2=*(2f)");
    const char *reads[] = {"v = b[0];",
                           "if b[0].x == 1 || b[1].y <= 2 {}",
                           "n = arrayLength(&b);",
                           "s.b = 1;",
                           "// b[0] = v;\n",
                           "v = b[0] - -1;",
                           "t = u && b[0].x > 0;"};
    for (size_t index = 0; index < sizeof reads / sizeof *reads; index++)
        assert_string_equal(after(reads[index]), "");
    assert_string_equal(after("b[0] = vec2f(x, bitcast<f32>(id));"), "1.2=");
    assert_string_equal(after("let bits = bitcast<vec2f>(ids); b[0] = bits;"), "1.2=~*(2f)");
}

static void an_entry_point_writes_what_its_calls_do(void **state) {
    (void)state;
    const char *code = "@group(0) @binding(0) var<storage, read_write> sums: array<f32>;"
                       "@group(0) @binding(0) var<storage, read_write> counts: array<u32>;"
                       "@group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;"
                       "@group(0) @binding(2) var source: texture_2d<f32>;"
                       "@compute fn add() { store(); } fn store() { sums[0] = 1; }"
                       "@compute fn count() { counts[0]++; textureStore(image, a, load(source)); }";
    assert_string_equal(written_by(code, "add"), "0.0=*f");
    assert_string_equal(written_by(code, "count"), "0.0=*u 0.1=");
    assert_string_equal(written_by(code, ""), "0.0=*f 0.0=*u 0.1=");
}

static uint64_t id_of(const char *size, const char *helper, const char *other) {
    char code[512];
    snprintf(code, sizeof code,
             "@id(0) override size = %s; @compute @workgroup_size%s } fn help() { %s }"
             "@compute @workgroup_size(size) fn main() { help(); }",
             size, other, helper);
    return lap_wgsl_entry_point_id((lap_label){code, SIZE_MAX}, (lap_label){"main", SIZE_MAX});
}

static void an_entry_point_changes_only_with_code_that_it_may_use(void **state) {
    (void)state;
    uint64_t id = id_of("8", "a++;", "(1) fn other() { b++;");
    assert_int_equal(id, id_of("8", "a++; /* More. */", "(2) fn other() { b--;"));
    assert_int_not_equal(id, id_of("8", "a--;", "(1) fn other() { b++;"));
    assert_int_not_equal(id, id_of("9", "a++;", "(1) fn other() { b++;"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_lie_as_wgsl_says), cmocka_unit_test(an_uncertain_type_has_no_layout),
        cmocka_unit_test(only_a_write_counts),
        cmocka_unit_test(an_entry_point_changes_only_with_code_that_it_may_use),
        cmocka_unit_test(an_entry_point_writes_what_its_calls_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
