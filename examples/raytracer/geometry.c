#include "geometry.h"

#include "message.h"
#include "octree.h"

#include <stdlib.h>

/* Laid out as Triangle in traversal.wgsl. */
typedef struct device_triangle {
    _Alignas(16) vec3 corner;
    _Alignas(16) vec3 edge1;
    _Alignas(16) vec3 edge2;
} device_triangle;

/* Apart from the corners, so that a ray's search does not drag it through the cache. */
typedef struct device_shading {
    uint32_t normals[3];
    uint32_t material;
} device_shading;

/* Ten signed bits an axis; corner_normal in surface.wgsl undoes it. */
static uint32_t pack_normal(vec3 normal) {
    uint32_t packed = 0;
    for (int axis = 0; axis < 3; axis++)
        packed |= ((uint32_t)lroundf(511 * vec3_axis(normal, axis)) & 1023) << 10 * axis;
    return packed;
}

static bool fits_device(const example_device *gpu, size_t triangle_count, size_t bytes) {
    WGPULimits limits = example_limits(gpu->device);
    uint64_t limit = limits.maxStorageBufferBindingSize < limits.maxBufferSize
                         ? limits.maxStorageBufferBindingSize
                         : limits.maxBufferSize;
    return bytes <= limit ||
           FAIL("%zu triangles need a buffer of %.1f MiB, past this device's limit of %.1f MiB",
                triangle_count, (double)bytes / (1 << 20), (double)limit / (1 << 20));
}

static bool upload_triangles(geometry *buffers, const example_device *gpu, const scene *world) {
    size_t count = world->triangle_count;
    device_triangle *triangles = calloc(count, sizeof *triangles);
    device_shading *shading = calloc(count, sizeof *shading);
    bool allocated = triangles && shading;
    if (allocated) {
        for (size_t i = 0; i < count; i++) {
            const triangle *face = &world->triangles[i];
            triangles[i].corner = face->corners[0];
            triangles[i].edge1 = vec3_sub(face->corners[1], face->corners[0]);
            triangles[i].edge2 = vec3_sub(face->corners[2], face->corners[0]);
            for (int corner = 0; corner < 3; corner++)
                shading[i].normals[corner] = pack_normal(face->normals[corner]);
            shading[i].material = face->material;
        }
        buffers->triangles = make_buffer(gpu, "triangles", WGPUBufferUsage_Storage, triangles,
                                         count * sizeof *triangles);
        buffers->shading =
            make_buffer(gpu, "shading", WGPUBufferUsage_Storage, shading, count * sizeof *shading);
    }
    free(triangles);
    free(shading);
    return allocated || FAIL("out of memory for %zu triangles", count);
}

bool geometry_upload(geometry *buffers, const example_device *gpu, scene *world) {
    *buffers = (geometry){0};
    size_t count = world->triangle_count;
    octree tree;
    if (!fits_device(gpu, count, count * sizeof(device_triangle)) || !octree_build(&tree, world))
        return false;
    size_t node_bytes = 8 * sizeof *tree.nodes * tree.grid.node_count;
    bool uploaded = fits_device(gpu, count, node_bytes) && upload_triangles(buffers, gpu, world);
    if (uploaded) {
        buffers->grid =
            make_buffer(gpu, "grid", WGPUBufferUsage_Uniform, &tree.grid, sizeof tree.grid);
        buffers->nodes = make_buffer(gpu, "nodes", WGPUBufferUsage_Storage, tree.nodes, node_bytes);
        buffers->materials = make_buffer(gpu, "materials", WGPUBufferUsage_Uniform,
                                         world->materials, sizeof world->materials);
    }
    octree_free(&tree);
    return uploaded && (!gpu->errors || FAIL("the device has no room for %zu triangles", count));
}

void geometry_release(geometry *buffers) {
    RELEASE(Buffer, buffers->grid);
    RELEASE(Buffer, buffers->nodes);
    RELEASE(Buffer, buffers->triangles);
    RELEASE(Buffer, buffers->shading);
    RELEASE(Buffer, buffers->materials);
}
