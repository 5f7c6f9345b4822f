// The render passes: the picture, and text over it.

@group(0) @binding(0) var picture: texture_2d<f32>;

// Set when the target converts to sRGB itself, which the colours here already are.
override target_encodes: bool;

fn for_target(colour: vec4f) -> vec4f {
    if !target_encodes {
        return colour;
    }
    let curved = pow((colour.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curved, colour.rgb / 12.92, colour.rgb < vec3f(0.04045)), colour.a);
}

@vertex
fn cover_target(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn copy_picture(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return for_target(textureLoad(picture, vec2u(position.xy), 0));
}

struct QuadCorner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

// The rectangle is left, top, right and bottom, in clip space.
@vertex
fn place_quad(@builtin(vertex_index) index: u32, @location(0) rectangle: vec4f,
              @location(1) colour: vec4f) -> QuadCorner {
    let corner = select(rectangle.xy, rectangle.zw, vec2((index & 1u) != 0u, index >= 2u));
    return QuadCorner(vec4f(corner, 0.0, 1.0), colour);
}

@fragment
fn fill_quad(corner: QuadCorner) -> @location(0) vec4f {
    return for_target(corner.colour);
}
