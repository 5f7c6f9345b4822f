// An evening sky with one low sun, and how surfaces answer it.

const SUN = vec3f(-0.7488, 0.6, 0.2816);
const SUN_RADIUS = 0.07;
const SUN_COLOUR = vec3f(2.9, 2.35, 1.75);

fn sky(direction: vec3f) -> vec3f {
    let height = max(direction.y, 0.0);
    let haze = mix(vec3f(0.1, 0.2, 0.5), vec3f(0.95, 0.4, 0.22), smoothstep(-0.55, 0.75, direction.x));
    let dome = mix(vec3f(0.03, 0.06, 0.17), haze, exp2(-9.0 * height));
    // Bright cloud round the sun and overhead gives polished things something to mirror.
    let glow = smoothstep(0.45, 1.0, dot(direction, SUN));
    let cloud = smoothstep(0.7, 0.92, dot(direction, vec3f(0.6, 0.64, 0.48)));
    return dome + glow * vec3f(1.7, 1.4, 1.1) + cloud * vec3f(1.0, 1.2, 1.5);
}

// All but the sun, gathered over the hemisphere round a normal.
fn ambient(normal: vec3f) -> vec3f {
    let from_above = mix(vec3f(0.16, 0.16, 0.2), vec3f(0.34, 0.42, 0.64), 0.5 + 0.5 * normal.y);
    return from_above + max(normal.x, 0.0) * vec3f(0.3, 0.16, 0.1);
}

fn reflectance(surface: Surface, material: Material, direction: vec3f) -> vec3f {
    let glaze = select(0.05, 0.2, surface.material == FLOOR);
    let head_on = mix(vec3f(glaze), material.colour, material.metal);
    let grazing = saturate(1.0 + dot(direction, surface.normal));
    let squared = grazing * grazing;
    return mix(head_on, vec3f(1.0), squared * squared * grazing);
}

// The light that goes back along a ray, given how much of the sun and sky reach the surface, and
// what it mirrors.
fn radiance(surface: Surface, direction: vec3f, sunlight: f32, skylight: vec3f, mirrored: vec3f) -> vec3f {
    let material = material_of(surface);
    let sun = SUN_COLOUR * (sunlight * max(dot(surface.normal, SUN), 0.0));
    let diffuse = material.colour * (1.0 - material.metal) * (sun + skylight * ambient(surface.normal));
    // Reflection rays would find the sun too seldom, so its highlight is a formula.
    let off_sun = 1.0 - dot(reflect(direction, surface.normal), SUN);
    let highlight = 24.0 * sun * exp2(-off_sun / (0.008 + 0.1 * material.roughness));
    let lit = mix(diffuse, mirrored + highlight, reflectance(surface, material, direction));
    let haze = 1.0 - exp2(-0.0012 * max(dot(surface.position, surface.position) - 25.0, 0.0));
    return mix(lit, sky(direction), select(haze, 1.0, surface.material == SKY));
}

// What a ray sees once no more can be traced for it.
fn backdrop_radiance(origin: vec3f, direction: vec3f) -> vec3f {
    let mirrored = sky(reflect(direction, UP));
    return radiance(backdrop_surface(origin, direction), direction, 1.0, vec3f(1.0), mirrored);
}
