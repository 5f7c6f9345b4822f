/* A scene and its octree in device memory. */
#ifndef DEMO_GEOMETRY_H
#define DEMO_GEOMETRY_H

#include "resources.h"
#include "scene.h"

typedef struct geometry {
    WGPUBuffer grid, nodes, triangles; /* For traversal.wgsl. */
    WGPUBuffer shading, materials;     /* For surface.wgsl. */
} geometry;

/* Builds the octree, which reorders the scene's triangles, and uploads both; or complains. Either
 * way the caller releases the geometry. */
bool geometry_upload(geometry *buffers, const example_device *gpu, scene *world);

void geometry_release(geometry *buffers);

#endif
