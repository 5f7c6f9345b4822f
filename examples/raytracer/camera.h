/* A camera that frames a scene and can swing round it. */
#ifndef DEMO_CAMERA_H
#define DEMO_CAMERA_H

#include "scene.h"

/* Laid out as Camera in frame.wgsl. The picture's corners lie along forward ± right ± up. */
typedef struct camera {
    _Alignas(16) vec3 eye;
    _Alignas(16) vec3 forward;
    _Alignas(16) vec3 right;
    _Alignas(16) vec3 up;
} camera;

typedef struct orbit {
    viewpoint viewpoint;
    vec3 target;
    float distance, aspect;
} orbit;

/* Stands back until the whole scene is in a picture of this width over height. */
orbit orbit_round(const scene *world, float aspect);

/* The camera, swung this many radians from the scene's viewpoint. */
camera orbit_camera(const orbit *path, float yaw);

#endif
