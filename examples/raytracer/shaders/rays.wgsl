// The passes that trace: five rays a pixel at most, one kind to a pass, so neighbours do alike.

@group(0) @binding(10) var surfaces: texture_2d<u32>;
@group(0) @binding(20) var surfaces_out: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(21) var sunlight_out: texture_storage_2d<r32float, write>;
@group(0) @binding(22) var skylight_out: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(23) var reflections_out: texture_storage_2d<rgba16float, write>;

// Occlusion rays scatter, which makes them the dearest, so they are short.
const OCCLUSION_REACH = 1.1;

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

@compute @workgroup_size(TILE, TILE)
fn trace_primary(@builtin(global_invocation_id) id: vec3u) {
    if outside_picture(id.xy) {
        return;
    }
    textureStore(surfaces_out, id.xy, pack_surface(find_surface(frame.view.eye, camera_ray(id.xy))));
}

@compute @workgroup_size(TILE, TILE)
fn trace_shadows(@builtin(global_invocation_id) id: vec3u) {
    if outside_picture(id.xy) {
        return;
    }
    textureStore(sunlight_out, id.xy, vec4f(sunlight_on(surface_at(id.xy), pixel_point(id.xy))));
}

@compute @workgroup_size(TILE, TILE)
fn trace_occlusion(@builtin(global_invocation_id) id: vec3u) {
    if outside_picture(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    let point = pixel_point(id.xy);
    let direction = disc_point(surface.normal, point) + sqrt(1.0 - point.x) * surface.normal;
    let reach = min(OCCLUSION_REACH, distance_to_floor(surface.position, direction));
    let hit = any_hit(surface.position, direction, reach);
    // Whatever is in the way lends a little of its colour.
    var skylight = vec3f(reach / OCCLUSION_REACH);
    if hit.triangle != NO_TRIANGLE {
        skylight = 0.4 * materials[shading[hit.triangle].w].colour;
    }
    textureStore(skylight_out, id.xy, vec4f(skylight, 1.0));
}

@compute @workgroup_size(TILE, TILE)
fn trace_reflections(@builtin(global_invocation_id) id: vec3u) {
    if outside_picture(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    var mirrored = vec3f();
    if surface.material != SKY {
        let point = pixel_point(id.xy);
        let ideal = reflect(camera_ray(id.xy), surface.normal);
        let direction = normalize(ideal + material_of(surface).roughness * disc_point(ideal, point));
        let seen = find_surface(surface.position, direction);
        let beyond = backdrop_radiance(seen.position, reflect(direction, seen.normal));
        mirrored = radiance(seen, direction, sunlight_on(seen, point.yx), vec3f(0.8), beyond);
    }
    textureStore(reflections_out, id.xy, vec4f(mirrored, 1.0));
}
