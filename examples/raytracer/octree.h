/* An octree laid out for the walk in traversal.wgsl.
 *
 * A triangle goes to the one octant that holds its centre, and a node's box is fitted round its
 * triangles. Nothing is split or repeated, so there are always fewer than two nodes a triangle.
 *
 * The nodes are stored depth first, eight times over: once for each octant that a ray can point
 * into, with nearer children first. A ray then needs no stack and no sorting. */
#ifndef DEMO_OCTREE_H
#define DEMO_OCTREE_H

#include "scene.h"

/* traversal.wgsl repeats these. */
#define OCTREE_LEAF 0x80000000u
#define OCTREE_COUNT_BITS 4

typedef struct octree_node {
    /* For each axis, in grid cells: the side that the ray meets first, then the other. */
    uint16_t sides[3][2];
    /* A leaf has OCTREE_LEAF, its first triangle and its count. Any other node has the index to go
     * to when the ray misses it; its children come next. */
    uint32_t link;
} octree_node;

/* Laid out as Grid in traversal.wgsl. */
typedef struct octree_grid {
    vec3 origin;
    float cells_per_unit;
    uint32_t node_count; /* In each of the eight orders. */
    uint32_t padding[3];
} octree_grid;

typedef struct octree {
    octree_grid grid;
    octree_node *nodes;
} octree;

/* Sorts the scene's triangles, of which there must be some, into leaves; or complains. */
bool octree_build(octree *tree, scene *world);

void octree_free(octree *tree);

#endif
