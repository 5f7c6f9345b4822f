/* What needs no device: the scene, the octree's size, the camera and the readout. */
#include "camera.h"
#include "octree.h"
#include "readout.h"
#include "samples.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void showcase_has_16000_distinct_triangles(void **state) {
    (void)state;
    scene world = sample_showcase();
    scene_drop_repeats(&world);
    assert_in_range(world.triangle_count, 16000, 100000);
    assert_float_equal(scene_bounds(&world).low.y, 0, 0.005);
    scene_free(&world);
}

static void repeated_triangles_are_dropped(void **state) {
    (void)state;
    scene world = sample_coincident();
    scene_drop_repeats(&world);
    assert_int_equal(world.triangle_count, 2);
    scene_free(&world);
}

static void check_octree_size(scene world) {
    octree tree;
    assert_true(octree_build(&tree, &world));
    assert_in_range(tree.grid.node_count, 1, 2 * world.triangle_count - 1);
    /* With rays running forwards on every axis, the leaves list each triangle once, in order. */
    uint32_t next = 0;
    for (uint32_t i = 0; i < tree.grid.node_count; i++) {
        uint32_t link = tree.nodes[i].link;
        if (link & OCTREE_LEAF) {
            assert_int_equal((link - OCTREE_LEAF) >> OCTREE_COUNT_BITS, next);
            next += link % (1u << OCTREE_COUNT_BITS);
        }
    }
    assert_int_equal(next, world.triangle_count);
    octree_free(&tree);
    scene_free(&world);
}

static void octree_holds_each_triangle_once(void **state) {
    (void)state;
    check_octree_size(sample_showcase());
    check_octree_size(sample_soup());
    check_octree_size(sample_single());
    check_octree_size(sample_flat());
    check_octree_size(sample_coincident());
    check_octree_size(sample_shrinking());
    check_octree_size(sample_slivers());
}

/* How far out the outermost corner is, where the picture's edge is 1. */
static float reach_in_picture(const scene *world, float aspect) {
    orbit path = orbit_round(world, aspect);
    camera view = orbit_camera(&path, 0);
    float reach = 0;
    for (size_t i = 0; i < 3 * world->triangle_count; i++) {
        vec3 offset = vec3_sub(world->triangles[i / 3].corners[i % 3], view.eye);
        vec3 ahead = vec3_scale(offset, 1 / vec3_dot(offset, view.forward));
        reach = fmaxf(reach, fabsf(vec3_dot(ahead, view.right)) / vec3_dot(view.right, view.right));
        reach = fmaxf(reach, fabsf(vec3_dot(ahead, view.up)) / vec3_dot(view.up, view.up));
    }
    return reach;
}

static void camera_frames_tall_and_wide_pictures(void **state) {
    (void)state;
    scene world = sample_showcase();
    assert_float_equal(reach_in_picture(&world, 0.3f), 0.85, 0.12);
    assert_float_equal(reach_in_picture(&world, 2), 0.85, 0.12);
    assert_float_equal(reach_in_picture(&world, 6), 0.85, 0.12);
    scene_free(&world);
}

static void check_readout(gpulap_detail detail, gpulap_time median, double max_fps,
                          const char *time, const char *rate) {
    gpulap_info info = {.detail = detail};
    gpulap_summary live = {.info = &info, .gpu.p50 = median, .max_fps = max_fps};
    readout words = readout_of(&live, "Card", false);
    assert_string_equal(words.time, time);
    assert_string_equal(words.rate, rate);
    assert_string_equal(words.device, "Card");
}

static void readout_says_how_much_is_known(void **state) {
    (void)state;
    check_readout(GPULAP_DETAIL_SPANS, (gpulap_time){512000, 512000, 512000}, 1953.1,
                  "GPU 0.512 ms", "maximum FPS 1953");
    check_readout(GPULAP_DETAIL_FENCE, (gpulap_time){2500000, 2400000, 2600000}, 384.6,
                  "GPU about 2.5 ms (estimate, 2.4 to 2.6)", "maximum FPS at least 384");
    check_readout(GPULAP_DETAIL_FENCE, (gpulap_time){2000000, 0, 4000000}, 250, "GPU at most 4 ms",
                  "maximum FPS at least 250");
    check_readout(GPULAP_DETAIL_FENCE,
                  (gpulap_time){GPULAP_NO_TIME, GPULAP_NO_TIME, GPULAP_NO_TIME}, NAN, "GPU - ms",
                  "maximum FPS -");
    readout words = readout_of(NULL, "Caf\xc3\xa9\n", true);
    assert_string_equal(words.time, "GPU - ms");
    assert_string_equal(words.device, "software device: Caf\?\?\?");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(showcase_has_16000_distinct_triangles),
                                       cmocka_unit_test(repeated_triangles_are_dropped),
                                       cmocka_unit_test(octree_holds_each_triangle_once),
                                       cmocka_unit_test(camera_frames_tall_and_wide_pictures),
                                       cmocka_unit_test(readout_says_how_much_is_known)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
