#include "scene.h"

#include "message.h"

#include <stdlib.h>

bool scene_add(scene *world, triangle face) {
    if (world->triangle_count == world->capacity) {
        size_t capacity = world->capacity ? 2 * world->capacity : 1024;
        triangle *grown = realloc(world->triangles, capacity * sizeof *grown);
        if (!grown)
            return FAIL("out of memory after %zu triangles", world->triangle_count);
        world->triangles = grown;
        world->capacity = capacity;
    }
    world->triangles[world->triangle_count++] = face;
    return true;
}

box scene_bounds(const scene *world) {
    box bounds = box_empty();
    for (size_t i = 0; i < world->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            bounds = box_with(bounds, world->triangles[i].corners[corner]);
    return bounds;
}

static int compare_corners(const void *left, const void *right) {
    const triangle *a = left, *b = right;
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 3; axis++) {
            float from_a = vec3_axis(a->corners[corner], axis);
            float from_b = vec3_axis(b->corners[corner], axis);
            if (from_a != from_b)
                return from_a < from_b ? -1 : 1;
        }
    return 0;
}

void scene_drop_repeats(scene *world) {
    if (world->triangle_count == 0)
        return;
    qsort(world->triangles, world->triangle_count, sizeof *world->triangles, compare_corners);
    size_t kept = 1;
    for (size_t i = 1; i < world->triangle_count; i++)
        if (compare_corners(&world->triangles[kept - 1], &world->triangles[i]) != 0)
            world->triangles[kept++] = world->triangles[i];
    world->triangle_count = kept;
}

void scene_free(scene *world) {
    free(world->triangles);
    *world = (scene){0};
}
