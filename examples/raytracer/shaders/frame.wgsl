// What changes from frame to frame: the camera, and the numbers that scatter the rays.

struct Camera {
    eye: vec3f,
    forward: vec3f,
    right: vec3f,
    up: vec3f,
}

struct Frame {
    view: Camera,
    previous_view: Camera,
    size: vec2u,
    number: u32,
    moving: u32,
    weight: f32, // Of this frame in the mean.
    first_row: u32, // Of the band that is being drawn, which is mostly the whole picture.
    rows: u32,
}

@group(0) @binding(5) var<uniform> frame: Frame;

const TILE = 8;
const PI = 3.14159265;

fn outside_band(offset: vec2u) -> bool {
    return any(offset >= vec2u(frame.size.x, frame.rows));
}

// Points that cover the unit square evenly however many are taken: steps of 1/g and 1/g^2, for the
// plastic number g, in fixed point so that they stay exact.
fn even_point(index: u32, start: vec2u) -> vec2f {
    return vec2f((start + index * vec2u(0xc13fa9a9u, 0x91e10da5u)) >> vec2u(8u)) / 16777216.0;
}

// A pixel's nth point. Neighbours start far apart, which makes the noise fine-grained.
fn pixel_point(pixel: vec2u, index: u32) -> vec2f {
    let start = pixel.x * vec2u(0x9e3779b9u, 0xc13fa9a9u) + pixel.y * vec2u(0x6a09e667u, 0x3c6ef372u);
    return even_point(index, start);
}

// A point on the unit disc, at right angles to a unit axis.
fn disc_point(axis: vec3f, point: vec2f) -> vec3f {
    let side = normalize(cross(axis, select(vec3f(0, 1, 0), vec3f(1, 0, 0), abs(axis.y) > 0.9)));
    let angle = 2.0 * PI * point.y;
    return sqrt(point.x) * (cos(angle) * side + sin(angle) * cross(axis, side));
}

// Where this frame samples each pixel. Frames differ, so their mean is anti-aliased.
fn jitter() -> vec2f {
    // Another sequence than pixel_point's, or a place in the pixel would always get the same light.
    let steps = frame.number * vec2u(0x6a09e667u, 0xbb67ae85u) + vec2u(0x80000000u);
    return vec2f(steps >> vec2u(8u)) / 16777216.0;
}

fn camera_ray(pixel: vec2u) -> vec3f {
    let place = 2.0 * (vec2f(pixel) + jitter()) / vec2f(frame.size) - 1.0;
    return normalize(frame.view.forward + place.x * frame.view.right - place.y * frame.view.up);
}

// Undoes camera_ray, in pixels, for a point in front of the camera.
fn project(view: Camera, position: vec3f) -> vec2f {
    let offset = position - view.eye;
    let place = vec2f(dot(offset, view.right) / dot(view.right, view.right),
                      -dot(offset, view.up) / dot(view.up, view.up));
    return (0.5 * place / max(dot(offset, view.forward), 1e-6) + 0.5) * vec2f(frame.size);
}
