/* The names and sizes of textures. */
#include "base/texels.h"
#include "harness.h"

TEST(names_and_blocks_agree_under_both_headers) {
    for (int current = 0; current <= 1; current++) {
        uint32_t format = 1;
        for (; *lap_name_of_format(format, current); format++) {
            lap_texel_block numbered = lap_block_of_format(format, current);
            lap_texel_block named = lap_block_of_format_named(lap_name_of_format(format, current));
            assert_true(numbered.bytes > 0);
            assert_memory_equal(&numbered, &named, sizeof named);
        }
        assert_int_equal(format - 1, current ? 101 : 95);
        assert_string_equal(lap_name_of_format(0, current), "");
        assert_string_equal(lap_name_of_format(0x00030005, current), "rgba16unorm");
        assert_string_equal(lap_name_of_format(0x00030007, current), "");
    }
    assert_string_equal(lap_name_of_format(0x22, false), "rgba16float");
    assert_string_equal(lap_name_of_format(0x28, true), "rgba16float");
}

/* Its size is width, height, layers, first mip level, levels and samples. */
#define BYTES(format, volume, ...)                                                                 \
    (uint64_t) lap_texture_bytes(                                                                  \
        (lap_texture_shape){lap_block_of_format_named(format), volume, __VA_ARGS__})

TEST(a_texture_has_the_bytes_of_all_its_texels) {
    assert_int_equal(BYTES("rgba8unorm", false, 8, 2, 6, 0, 4, 1), (16 + 4 + 2 + 1) * 6 * 4);
    assert_int_equal(BYTES("r8unorm", true, 4, 4, 4, 0, 3, 1), 64 + 8 + 1);
    assert_int_equal(BYTES("r8unorm", false, 8, 8, 1, 1, 2, 1), 16 + 4);
    assert_int_equal(BYTES("depth32float", false, 10, 10, 1, 0, 1, 4), 1600);
    assert_int_equal(BYTES("bc1-rgba-unorm", false, 12, 4, 1, 0, 4, 1), (3 + 2 + 1 + 1) * 8);
    assert_int_equal(BYTES("nv12", false, 8, 8, 1, 0, 1, 1), 0);
    assert_int_equal(BYTES("r8unorm", false, ~0U, ~0U, ~0U, 0, ~0U, ~0U), 0);
}
