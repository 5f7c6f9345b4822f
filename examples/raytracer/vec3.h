/* Points and directions. The floor is y = 0, and y points up. */
#ifndef DEMO_VEC3_H
#define DEMO_VEC3_H

#include <math.h>

#define PI 3.14159265f

typedef struct vec3 {
    float x, y, z;
} vec3;

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 a, float factor) {
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline float vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length(vec3 a) {
    return sqrtf(vec3_dot(a, a));
}

static inline vec3 vec3_unit(vec3 a) {
    return vec3_scale(a, 1 / vec3_length(a));
}

static inline float vec3_largest(vec3 a) {
    return fmaxf(a.x, fmaxf(a.y, a.z));
}

static inline float vec3_axis(vec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

typedef struct box {
    vec3 low, high;
} box;

static inline box box_empty(void) {
    return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline box box_with(box b, vec3 point) {
    return (box){{fminf(b.low.x, point.x), fminf(b.low.y, point.y), fminf(b.low.z, point.z)},
                 {fmaxf(b.high.x, point.x), fmaxf(b.high.y, point.y), fmaxf(b.high.z, point.z)}};
}

static inline vec3 box_size(box b) {
    return vec3_sub(b.high, b.low);
}

static inline vec3 box_centre(box b) {
    return vec3_add(vec3_scale(b.low, 0.5f), vec3_scale(b.high, 0.5f));
}

#endif
