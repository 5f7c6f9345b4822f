// Finds where a ray meets the triangles. octree.h describes the nodes.

struct Grid {
    origin: vec3f,
    cells_per_unit: f32,
    node_count: u32,
}

struct Triangle {
    corner: vec3f,
    edge1: vec3f,
    edge2: vec3f,
}

struct Hit {
    distance: f32,
    triangle: u32,  // Or NO_TRIANGLE, and distance is then the ray's reach.
    weights: vec2f, // Of the second and third corners.
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage> nodes: array<vec4u>;
@group(0) @binding(2) var<storage> triangles: array<Triangle>;

const NO_TRIANGLE = 0xffffffffu;
const LEAF = 0x80000000u;
const COUNT_BITS = 4u;

// Neighbours overlap by this share of an edge, so that rounding opens no crack between them.
const EDGE_SLACK = 1e-4;

// An integer in the low bits of this float adds to it exactly, which is cheaper than converting.
const CELL_BIAS = 8388608.0;

fn biased_cells(cells: vec3u) -> vec3f {
    return bitcast<vec3f>(cells | vec3u(0x4b000000u));
}

// The nearer of the hit so far and this triangle, from either side (Moller and Trumbore's test).
fn try_triangle(origin: vec3f, direction: vec3f, index: u32, best: Hit) -> Hit {
    let face = triangles[index];
    let across = cross(direction, face.edge2);
    let determinant = dot(face.edge1, across);
    let offset = origin - face.corner;
    let along = cross(offset, face.edge1);
    let solved = vec3f(dot(offset, across), dot(direction, along), dot(face.edge2, along)) *
        (1.0 / determinant);
    let inside = min(min(solved.x, solved.y), 1.0 - solved.x - solved.y) >= -EDGE_SLACK;
    if (abs(determinant) > 1e-20) & inside & (solved.z > 0.0) & (solved.z < best.distance) {
        return Hit(solved.z, index, solved.xy);
    }
    return best;
}

fn walk_octree(origin: vec3f, direction: vec3f, reach: f32, stop_at_first: bool) -> Hit {
    let backwards = direction < vec3f(0.0);
    let heading = dot(vec3u(backwards), vec3u(1u, 2u, 4u));
    // The least speed keeps a ray that is parallel to an axis clear of infinities.
    let speed = max(abs(direction), vec3f(1e-12)) * grid.cells_per_unit;
    let per_cell = 1.0 / select(speed, -speed, backwards);
    let to_cell_zero = -((origin - grid.origin) * grid.cells_per_unit + CELL_BIAS) * per_cell;

    var best = Hit(reach, NO_TRIANGLE, vec2f());
    var index = heading * grid.node_count;
    let end = index + grid.node_count;
    while index < end {
        // Each ray finds its next leaf before any tests triangles, so neighbours stay in step.
        var leaf = 0u;
        loop {
            let node = nodes[index];
            let near = fma(biased_cells(node.xyz & vec3u(0xffffu)), per_cell, to_cell_zero);
            let far = fma(biased_cells(node.xyz >> vec3u(16u)), per_cell, to_cell_zero);
            let entered = max(max(near.x, near.y), max(near.z, 0.0)) <=
                min(min(far.x, far.y), min(far.z, best.distance));
            let is_leaf = node.w >= LEAF;
            index = select(node.w, index + 1u, entered | is_leaf);
            leaf = select(0u, node.w - LEAF, entered & is_leaf);
            if (leaf != 0u) | (index >= end) {
                break;
            }
        }
        let first = leaf >> COUNT_BITS;
        let last = first + (leaf & ((1u << COUNT_BITS) - 1u));
        for (var i = first; i < last; i++) {
            best = try_triangle(origin, direction, i, best);
        }
        if stop_at_first & (best.triangle != NO_TRIANGLE) {
            break;
        }
    }
    return best;
}

fn closest_hit(origin: vec3f, direction: vec3f, reach: f32) -> Hit {
    return walk_octree(origin, direction, reach, false);
}

fn any_hit(origin: vec3f, direction: vec3f, reach: f32) -> Hit {
    return walk_octree(origin, direction, reach, true);
}
