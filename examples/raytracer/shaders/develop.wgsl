// The passes that turn the rays' answers into a picture.

@group(0) @binding(11) var sunlight_in: texture_2d<f32>;
@group(0) @binding(12) var skylight_in: texture_2d<f32>;
@group(0) @binding(13) var reflections_in: texture_2d<f32>;
@group(0) @binding(14) var radiance_in: texture_2d<f32>;
@group(0) @binding(15) var old_mean: texture_2d<f32>;
@group(0) @binding(24) var radiance_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(26) var new_mean: texture_storage_2d<rgba32float, write>;
@group(0) @binding(27) var picture_out: texture_storage_2d<rgba8unorm, write>;

const EXPOSURE = 1.5;

// Brighter samples would outweigh the rest of their pixel, and leave highlights jagged.
const BRIGHTEST = 3.0;

@compute @workgroup_size(TILE, TILE)
fn shade(@builtin(global_invocation_id) id: vec3u) {
    if outside_band(id.xy) {
        return;
    }
    let pixel = id.xy + vec2u(0u, frame.first_row);
    let light = radiance(surface_at(pixel), camera_ray(pixel), textureLoad(sunlight_in, pixel, 0).r,
                         textureLoad(skylight_in, pixel, 0).rgb,
                         textureLoad(reflections_in, pixel, 0).rgb);
    textureStore(radiance_out, pixel, vec4f(clamp(light, vec3f(0.0), vec3f(BRIGHTEST)), 1.0));
}

fn load_clamped(layer: texture_2d<f32>, pixel: vec2i) -> vec3f {
    return textureLoad(layer, clamp(pixel, vec2i(0), vec2i(frame.size) - 1), 0).rgb;
}

// The mean so far of what this pixel shows, from wherever that was in the previous frame.
fn history(pixel: vec2u) -> vec3f {
    let position = surface_at(pixel).position;
    let motion = project(frame.previous_view, position) - project(frame.view, position);
    let place = vec2f(pixel) + motion * f32(frame.moving);
    let corner = vec2i(floor(place));
    let blend = fract(place);
    return mix(mix(load_clamped(old_mean, corner), load_clamped(old_mean, corner + vec2i(1, 0)), blend.x),
               mix(load_clamped(old_mean, corner + vec2i(0, 1)), load_clamped(old_mean, corner + 1), blend.x),
               blend.y);
}

// History unlike anything now round the pixel belongs to something that has moved away.
fn without_ghosts(pixel: vec2i, remembered: vec3f) -> vec3f {
    var low = vec3f(BRIGHTEST);
    var high = vec3f(0.0);
    for (var i = 0; i < 9; i++) {
        let neighbour = load_clamped(radiance_in, pixel + vec2i(i % 3, i / 3) - 1);
        low = min(low, neighbour);
        high = max(high, neighbour);
    }
    return clamp(remembered, low, high);
}

fn tone_map(light: vec3f, pixel: vec2u) -> vec3f {
    let from_centre = vec2f(pixel) / vec2f(frame.size) - 0.5;
    let exposed = light * EXPOSURE * (1.0 - 0.9 * dot(from_centre, from_centre));
    // A shoulder for the highlights and a slight toe, as film has.
    let toned = (1.0 - exp(-exposed)) * (exposed + 0.015) / (exposed + 0.05);
    return select(1.055 * pow(toned, vec3f(1.0 / 2.4)) - 0.055, 12.92 * toned, toned < vec3f(0.0031308));
}

// Also tone-maps: a fragment shader would be slower on cards with few graphics units.
@compute @workgroup_size(TILE, TILE)
fn accumulate(@builtin(global_invocation_id) id: vec3u) {
    if outside_band(id.xy) {
        return;
    }
    let pixel = id.xy + vec2u(0u, frame.first_row);
    let remembered = history(pixel);
    // A still camera does the same work as a moving one, so that their times compare.
    let trusted = mix(remembered, without_ghosts(vec2i(pixel), remembered), f32(frame.moving));
    let mean = mix(trusted, textureLoad(radiance_in, pixel, 0).rgb, frame.weight);
    textureStore(new_mean, pixel, vec4f(mean, 1.0));
    textureStore(picture_out, pixel, vec4f(tone_map(mean, pixel), 1.0));
}
