#include "samples.h"

#include "showcase.h"

#include <stdlib.h>

static const box UNIT = {{-1, -1, -1}, {1, 1, 1}};

float roll(dice *random, float low, float high) {
    return low + (high - low) * (float)erand48(random->state);
}

vec3 roll_point(dice *random, box within) {
    float x = roll(random, within.low.x, within.high.x);
    float y = roll(random, within.low.y, within.high.y);
    return (vec3){x, y, roll(random, within.low.z, within.high.z)};
}

static void add(scene *world, vec3 a, vec3 b, vec3 c) {
    if (!scene_add(world, (triangle){.corners = {a, b, c}}))
        abort();
}

scene sample_showcase(void) {
    scene world;
    if (!showcase_generate(&world))
        abort();
    return world;
}

/* Mostly small, with a few that cross the whole scene. */
scene sample_soup(void) {
    scene world = {0};
    dice random = {{1}};
    for (int i = 0; i < 3000; i++) {
        vec3 corners[3] = {vec3_scale(roll_point(&random, UNIT), 2)};
        for (int corner = 1; corner < 3; corner++)
            corners[corner] =
                vec3_add(corners[0], vec3_scale(roll_point(&random, UNIT), i % 200 ? 0.15f : 3));
        add(&world, corners[0], corners[1], corners[2]);
    }
    return world;
}

scene sample_single(void) {
    scene world = {0};
    add(&world, (vec3){0, 0, 0}, (vec3){1, 0, 0.5f}, (vec3){0, 1, 0.25f});
    return world;
}

/* Every box has no height, and centres lie exactly on the planes that split them. */
scene sample_flat(void) {
    scene world = {0};
    for (int row = -12; row <= 12; row++)
        for (int column = -12; column <= 12; column++) {
            float x = (float)column / 8, z = (float)row / 8;
            add(&world, (vec3){x, 1, z}, (vec3){x + 0.125f, 1, z}, (vec3){x, 1, z + 0.125f});
        }
    return world;
}

scene sample_coincident(void) {
    scene world = sample_single();
    for (int i = 0; i < 2000; i++)
        add(&world, (vec3){0, 0, 1}, (vec3){1, 0, 1}, (vec3){0, 1, 0});
    return world;
}

/* Ever smaller towards one point, which makes the deepest tree. */
scene sample_shrinking(void) {
    scene world = {0};
    for (int i = 0; i < 400; i++) {
        float size = powf(0.8f, (float)i);
        add(&world, (vec3){size, 0, 0}, (vec3){0, size, 0}, (vec3){0, 0, size});
    }
    return world;
}

/* A fan of long, thin triangles, among others that are only a line or a point. */
scene sample_slivers(void) {
    scene world = {0};
    for (int i = 0; i < 300; i++) {
        float from = 2 * PI * (float)i / 300, to = 2 * PI * (float)(i + 1) / 300;
        vec3 tip = {0, 1, 0}, rim = {cosf(from), 0, sinf(from)};
        add(&world, tip, rim, (vec3){cosf(to), 0, sinf(to)});
        add(&world, rim, rim, i % 2 ? rim : tip);
    }
    return world;
}
