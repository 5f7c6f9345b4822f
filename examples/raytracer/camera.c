#include "camera.h"

static const float HALF_HEIGHT = 0.27f; /* Of the picture, one unit from the eye. */

camera orbit_camera(const orbit *path, float yaw) {
    float pitch = path->viewpoint.pitch;
    vec3 back = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    vec3 right = {cosf(yaw), 0, -sinf(yaw)};
    return (camera){.eye = vec3_add(path->target, vec3_scale(back, path->distance)),
                    .forward = vec3_scale(back, -1),
                    .right = vec3_scale(right, HALF_HEIGHT * path->aspect),
                    .up = vec3_scale(vec3_cross(back, right), HALF_HEIGHT)};
}

/* How far in front of the eye a point must be to lie within the picture along one of its sides. */
static float depth_to_show(vec3 offset, vec3 side) {
    return fabsf(vec3_dot(offset, side)) / vec3_dot(side, side);
}

orbit orbit_round(const scene *world, float aspect) {
    box bounds = scene_bounds(world);
    orbit path = {.viewpoint = world->viewpoint, .target = box_centre(bounds), .aspect = aspect};
    path.target.y *= 0.75f; /* Leaves room for the reflection in the floor. */
    camera view = orbit_camera(&path, 0);
    /* Far enough to stay outside the scene however the camera swings. */
    path.distance = 0.75f * vec3_length(box_size(bounds));
    for (size_t i = 0; i < world->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++) {
            vec3 offset = vec3_sub(world->triangles[i].corners[corner], path.target);
            float depth = fmaxf(depth_to_show(offset, view.right), depth_to_show(offset, view.up));
            path.distance =
                fmaxf(path.distance, depth / path.viewpoint.fill - vec3_dot(offset, view.forward));
        }
    return path;
}
