// The passes that trace: five rays a pixel at most, one kind to a pass, so neighbours do alike.

@group(0) @binding(10) var surfaces: texture_2d<u32>;
@group(0) @binding(20) var surfaces_out: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(21) var sunlight_out: texture_storage_2d<r32float, write>;
@group(0) @binding(22) var skylight_out: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(23) var reflections_out: texture_storage_2d<rgba16float, write>;

// Occlusion rays scatter, which makes them the dearest, so they are short.
const OCCLUSION_REACH = 1.1;

// The dearer rays serve a block of pixels, one a frame. tracer.c repeats these sizes.
const OCCLUSION_BLOCK = vec2u(2u, 2u);
const REFLECTION_BLOCK = vec2u(2u, 1u);

fn surface_at(pixel: vec2u) -> Surface {
    return unpack_surface(textureLoad(surfaces, pixel, 0));
}

// 1 if one point of the sun's disc lights the surface, else 0. The mean is a soft shadow.
fn sunlight_on(surface: Surface, point: vec2f) -> f32 {
    if (surface.material == SKY) | (dot(surface.normal, SUN) <= 0.0) {
        return 0.0;
    }
    let direction = SUN + SUN_RADIUS * disc_point(SUN, point);
    return f32(any_hit(surface.position, direction, HORIZON).triangle == NO_TRIANGLE);
}

// A thread's pixel, in the block of pixels that take turns at its ray.
struct Turn {
    corner: vec2u,
    pixel: vec2u,
    point: vec2f,
}

// Rows go bottom up. The cheap sky then comes last, and fills the wait for the longest rays.
fn take_turn(id: vec3u, block: vec2u) -> Turn {
    let blocks = (frame.size + block - 1u) / block;
    let row = (frame.first_row + frame.rows - 1u) / block.y - id.y;
    let corner = vec2u(id.x, row) * block;
    let turn = frame.number + blocks.y - 1u - row;
    let pixel = min(corner + vec2u(turn, turn / block.x) % block, frame.size - 1u);
    return Turn(corner, pixel, pixel_point(pixel, frame.number / (block.x * block.y)));
}

// The others of the block keep their last answers. In the first frame they have none, and share.
fn answered_pixel(turn: Turn, block: vec2u, index: u32) -> vec2u {
    let place = vec2u(index, index / block.x) % block;
    return select(turn.pixel, min(turn.corner + place, frame.size - 1u), frame.number == 0u);
}

fn answer_count(block: vec2u) -> u32 {
    return select(1u, block.x * block.y, frame.number == 0u);
}

@compute @workgroup_size(TILE, TILE)
fn trace_primary(@builtin(global_invocation_id) id: vec3u) {
    if outside_band(id.xy) {
        return;
    }
    let pixel = take_turn(id, vec2u(1u)).pixel;
    textureStore(surfaces_out, pixel, pack_surface(find_surface(frame.view.eye, camera_ray(pixel))));
}

@compute @workgroup_size(TILE, TILE)
fn trace_shadows(@builtin(global_invocation_id) id: vec3u) {
    if outside_band(id.xy) {
        return;
    }
    let turn = take_turn(id, vec2u(1u));
    textureStore(sunlight_out, turn.pixel, vec4f(sunlight_on(surface_at(turn.pixel), turn.point)));
}

@compute @workgroup_size(TILE, TILE)
fn trace_occlusion(@builtin(global_invocation_id) id: vec3u) {
    if outside_band(id.xy * OCCLUSION_BLOCK) {
        return;
    }
    let turn = take_turn(id, OCCLUSION_BLOCK);
    let surface = surface_at(turn.pixel);
    let direction = disc_point(surface.normal, turn.point) + sqrt(1.0 - turn.point.x) * surface.normal;
    let reach = min(OCCLUSION_REACH, distance_to_floor(surface.position, direction));
    let hit = any_hit(surface.position, direction, reach);
    // Whatever is in the way lends a little of its colour.
    var skylight = vec3f(reach / OCCLUSION_REACH);
    if hit.triangle != NO_TRIANGLE {
        skylight = 0.4 * materials[shading[hit.triangle].w].colour;
    }
    for (var i = 0u; i < answer_count(OCCLUSION_BLOCK); i++) {
        textureStore(skylight_out, answered_pixel(turn, OCCLUSION_BLOCK, i), vec4f(skylight, 1.0));
    }
}

@compute @workgroup_size(TILE, TILE)
fn trace_reflections(@builtin(global_invocation_id) id: vec3u) {
    if outside_band(id.xy * REFLECTION_BLOCK) {
        return;
    }
    let turn = take_turn(id, REFLECTION_BLOCK);
    let surface = surface_at(turn.pixel);
    var mirrored = vec3f();
    if surface.material != SKY {
        let ideal = reflect(camera_ray(turn.pixel), surface.normal);
        let direction = normalize(ideal + material_of(surface).roughness * disc_point(ideal, turn.point));
        let seen = find_surface(surface.position, direction);
        let beyond = backdrop_radiance(seen.position, reflect(direction, seen.normal));
        // A glaze reflects too faintly for shadows to show in it.
        var sunlight = 1.0;
        if material_of(surface).metal > 0.0 {
            sunlight = sunlight_on(seen, turn.point.yx);
        }
        mirrored = radiance(seen, direction, sunlight, vec3f(0.8), beyond);
    }
    for (var i = 0u; i < answer_count(REFLECTION_BLOCK); i++) {
        textureStore(reflections_out, answered_pixel(turn, REFLECTION_BLOCK, i), vec4f(mirrored, 1.0));
    }
}
