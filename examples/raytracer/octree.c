#include "octree.h"

#include "message.h"

#include <stdlib.h>

enum {
    LEAF_TRIANGLES = 8,
    MAX_TRIANGLES = 1 << 26, /* So that any index fits in a link. */
    BOX_MARGIN = 2,          /* Cells. Covers the rounding in the shader's box test. */
    GRID_BORDER = 8,
    GRID_CELLS = UINT16_MAX - 2 * GRID_BORDER
};
_Static_assert(LEAF_TRIANGLES < 1 << OCTREE_COUNT_BITS, "a leaf's count must fit in its link");

typedef struct branch {
    box bounds;
    uint32_t first, count; /* Of the triangles below it. */
    uint32_t children[8];  /* 0, which is the root, stands for none. */
} branch;

typedef struct builder {
    triangle *triangles;
    branch *branches;
    octree *tree;
} builder;

static box with_triangle(box bounds, const triangle *face) {
    for (int corner = 0; corner < 3; corner++)
        bounds = box_with(bounds, face->corners[corner]);
    return bounds;
}

static vec3 centre_of(const triangle *face) {
    return box_centre(with_triangle(box_empty(), face));
}

/* Moves the triangles below the plane to the front, and returns where the rest begin. */
static uint32_t partition(triangle *triangles, uint32_t begin, uint32_t end, int axis,
                          float plane) {
    for (uint32_t i = begin; i < end; i++)
        if (vec3_axis(centre_of(&triangles[i]), axis) < plane) {
            triangle below = triangles[i];
            triangles[i] = triangles[begin];
            triangles[begin++] = below;
        }
    return begin;
}

/* Given starts[0] and starts[8], sorts those triangles so that octant i begins at starts[i]. */
static void split(const builder *build, box centres, uint32_t starts[9]) {
    vec3 size = box_size(centres);
    bool coincident = vec3_largest(size) * build->tree->grid.cells_per_unit < 1;
    for (int axis = 2; axis >= 0; axis--) {
        int half = 1 << axis;
        /* Cutting a thin side would only make children that overlap. */
        bool thin = vec3_axis(size, axis) < 0.5f * vec3_largest(size);
        for (int octant = 0; octant < 8; octant += 2 * half) {
            uint32_t begin = starts[octant], end = starts[octant + 2 * half];
            starts[octant + half] = coincident ? begin + (end - begin) / 2
                                    : thin     ? end
                                               : partition(build->triangles, begin, end, axis,
                                                           vec3_axis(box_centre(centres), axis));
        }
    }
}

static uint32_t grow(const builder *build, uint32_t begin, uint32_t end) {
    uint32_t index = build->tree->grid.node_count++;
    branch *node = &build->branches[index];
    *node = (branch){.bounds = box_empty(), .first = begin, .count = end - begin};
    box centres = box_empty();
    for (uint32_t i = begin; i < end; i++) {
        node->bounds = with_triangle(node->bounds, &build->triangles[i]);
        centres = box_with(centres, centre_of(&build->triangles[i]));
    }
    if (node->count <= LEAF_TRIANGLES)
        return index;
    uint32_t starts[9] = {[0] = begin, [8] = end};
    split(build, centres, starts);
    for (int octant = 0; octant < 8; octant++)
        if (starts[octant] < starts[octant + 1])
            node->children[octant] = grow(build, starts[octant], starts[octant + 1]);
    return index;
}

/* Writes a subtree at index, for rays that run backwards along the axes in the bits of heading.
 * Returns the index after it. */
static uint32_t lay_out(const builder *build, const branch *from, int heading, uint32_t index) {
    const octree_grid *grid = &build->tree->grid;
    octree_node *node = &build->tree->nodes[index++];
    vec3 low = vec3_scale(vec3_sub(from->bounds.low, grid->origin), grid->cells_per_unit);
    vec3 high = vec3_scale(vec3_sub(from->bounds.high, grid->origin), grid->cells_per_unit);
    for (int axis = 0; axis < 3; axis++) {
        int backwards = heading >> axis & 1;
        node->sides[axis][backwards] = (uint16_t)(floorf(vec3_axis(low, axis)) - BOX_MARGIN);
        node->sides[axis][!backwards] = (uint16_t)(ceilf(vec3_axis(high, axis)) + BOX_MARGIN);
    }
    if (from->count <= LEAF_TRIANGLES) {
        node->link = OCTREE_LEAF | from->first << OCTREE_COUNT_BITS | from->count;
        return index;
    }
    for (int turn = 0; turn < 8; turn++) {
        uint32_t child = from->children[turn ^ heading];
        if (child)
            index = lay_out(build, &build->branches[child], heading, index);
    }
    node->link = index;
    return index;
}

static octree_grid grid_round(box bounds) {
    /* A cell must be wider than the gaps between floats, or a split might separate nothing. */
    float reach = fmaxf(vec3_largest(bounds.high), vec3_largest(vec3_scale(bounds.low, -1)));
    float cell = fmaxf(vec3_largest(box_size(bounds)), fmaxf(reach / 16, 1e-3f)) / GRID_CELLS;
    vec3 border = vec3_scale((vec3){cell, cell, cell}, GRID_BORDER);
    return (octree_grid){.origin = vec3_sub(bounds.low, border), .cells_per_unit = 1 / cell};
}

bool octree_build(octree *tree, scene *world) {
    size_t count = world->triangle_count;
    *tree = (octree){.grid = grid_round(scene_bounds(world))};
    if (count > MAX_TRIANGLES)
        return FAIL("%zu triangles are too many: the limit is %d", count, MAX_TRIANGLES);
    builder build = {world->triangles, malloc(2 * count * sizeof(branch)), tree};
    if (build.branches) {
        grow(&build, 0, (uint32_t)count);
        tree->nodes = malloc(8 * sizeof *tree->nodes * tree->grid.node_count);
    }
    for (int heading = 0; build.branches && tree->nodes && heading < 8; heading++)
        lay_out(&build, &build.branches[0], heading, heading * tree->grid.node_count);
    free(build.branches);
    return tree->nodes || FAIL("out of memory for an octree of %zu triangles", count);
}

void octree_free(octree *tree) {
    free(tree->nodes);
    *tree = (octree){0};
}
