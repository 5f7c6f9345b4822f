// What a ray sees: a triangle, the floor, which is a plane outside the octree, or the sky.

struct Material {
    colour: vec3f,
    roughness: f32,
    metal: f32,
}

struct Surface {
    position: vec3f, // Just clear of it, so that rays from here do not hit it again.
    normal: vec3f,   // On the ray's side.
    material: u32,   // An index, FLOOR or SKY.
}

// Each triangle's three packed normals, then its material.
@group(0) @binding(3) var<storage> shading: array<vec4u>;
@group(0) @binding(4) var<uniform> materials: array<Material, 32>;

const FLOOR = 254u;
const SKY = 255u;
const HORIZON = 200.0;
const CLEARANCE = 5e-4;
const UP = vec3f(0, 1, 0);

fn corner_normal(packed: u32) -> vec3f {
    return vec3f(bitcast<vec3i>(vec3u(packed) << vec3u(22u, 12u, 2u)) >> vec3u(22u)) / 511.0;
}

fn triangle_surface(hit: Hit, direction: vec3f) -> Surface {
    let face = triangles[hit.triangle];
    let packed = shading[hit.triangle];
    let facing = cross(face.edge1, face.edge2);
    let flat = normalize(select(facing, -facing, dot(facing, direction) > 0.0));
    let corners = mat3x3f(corner_normal(packed.x), corner_normal(packed.y), corner_normal(packed.z));
    let normals = corners * select(1.0, -1.0, dot(corners[0], flat) < 0.0);
    let weights = vec3f(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    let offset = hit.weights.x * face.edge1 + hit.weights.y * face.edge2;

    // Rays leave from the curved surface that the normals imply, or facets would shadow each other.
    let depths = -vec3f(dot(offset, normals[0]), dot(offset - face.edge1, normals[1]),
                        dot(offset - face.edge2, normals[2]));
    let bulge = normals * (weights * max(depths, vec3f(0.0)));
    return Surface(face.corner + offset + bulge + CLEARANCE * flat, normalize(normals * weights),
                   packed.w);
}

fn distance_to_floor(origin: vec3f, direction: vec3f) -> f32 {
    return min(max(origin.y, CLEARANCE) / max(-direction.y, 1e-9), HORIZON);
}

// What the ray would see if there were no triangles.
fn backdrop_surface(origin: vec3f, direction: vec3f) -> Surface {
    let distance = distance_to_floor(origin, direction);
    let position = origin + distance * direction;
    if distance < HORIZON {
        return Surface(vec3f(position.x, CLEARANCE, position.z), UP, FLOOR);
    }
    return Surface(position, UP, SKY);
}

fn find_surface(origin: vec3f, direction: vec3f) -> Surface {
    let hit = closest_hit(origin, direction, distance_to_floor(origin, direction));
    if hit.triangle == NO_TRIANGLE {
        return backdrop_surface(origin, direction);
    }
    return triangle_surface(hit, direction);
}

fn floor_material(position: vec3f) -> Material {
    let tile = vec2i(floor(vec2f(position.x + position.z, position.x - position.z) * 0.62));
    // The pattern fades before it is fine enough to shimmer.
    let contrast = 1.0 / (1.0 + 0.012 * dot(position, position));
    let shade = 1.0 + contrast * select(-0.25, 0.25, ((tile.x ^ tile.y) & 1) == 0);
    return Material(shade * vec3f(0.045, 0.06, 0.105), 0.022, 0.0);
}

fn material_of(surface: Surface) -> Material {
    if surface.material >= FLOOR {
        return floor_material(surface.position);
    }
    return materials[surface.material];
}

// Sixteen bytes: the position, then the normal folded onto an octahedron, and the material.
fn pack_surface(surface: Surface) -> vec4u {
    let normal = surface.normal / dot(abs(surface.normal), vec3f(1.0));
    let folded = select(normal.xz, fold(normal.xz), normal.y < 0.0);
    let bits = vec2u(round(folded * 2047.0) + 2047.0);
    return vec4u(bitcast<vec3u>(surface.position), bits.x | (bits.y << 12u) | (surface.material << 24u));
}

fn unpack_surface(packed: vec4u) -> Surface {
    let folded = (vec2f(vec2u(packed.w, packed.w >> 12u) & vec2u(4095u)) - 2047.0) / 2047.0;
    let height = 1.0 - abs(folded.x) - abs(folded.y);
    let level = select(folded, fold(folded), height < 0.0);
    return Surface(bitcast<vec3f>(packed.xyz), normalize(vec3f(level.x, height, level.y)), packed.w >> 24u);
}

fn fold(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2f(1.0), vec2f(-1.0), point < vec2f(0.0));
}
