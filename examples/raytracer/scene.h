/* Triangles and their materials, standing on the floor and a few units across. */
#ifndef DEMO_SCENE_H
#define DEMO_SCENE_H

#include "vec3.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_MATERIALS = 32
};

/* Laid out as Material in surface.wgsl. */
typedef struct material {
    vec3 colour; /* Linear. */
    float roughness;
    float metal; /* 0 for a glaze over the colour, 1 for a coloured mirror. */
    float padding[3];
} material;

typedef struct triangle {
    vec3 corners[3];
    vec3 normals[3]; /* Unit length. */
    uint32_t material;
} triangle;

/* How the camera looks at the scene, from the side of +z. */
typedef struct viewpoint {
    float pitch; /* Radians up from the floor. */
    float fill;  /* The share of the picture's width or height that the triangles take. */
} viewpoint;

/* All zeros is an empty scene. */
typedef struct scene {
    triangle *triangles;
    size_t triangle_count, capacity;
    material materials[MAX_MATERIALS];
    viewpoint viewpoint;
} scene;

/* Complains when out of memory. */
bool scene_add(scene *world, triangle face);

box scene_bounds(const scene *world);

/* Keeps one of each set of triangles with the same corners. No tree can separate them, so a ray
 * would have to test them all. */
void scene_drop_repeats(scene *world);

void scene_free(scene *world);

#endif
