// Answers a list of rays with traversal.wgsl.

struct Probe {
    origin: vec3f,
    reach: f32,
    direction: vec3f,
}

struct Answer {
    closest: Hit,
    first: Hit,
}

@group(0) @binding(3) var<storage> probes: array<Probe>;
@group(0) @binding(4) var<storage, read_write> answers: array<Answer>;

@compute @workgroup_size(64)
fn answer(@builtin(global_invocation_id) id: vec3u) {
    let ray = probes[id.x];
    answers[id.x] = Answer(closest_hit(ray.origin, ray.direction, ray.reach),
                           any_hit(ray.origin, ray.direction, ray.reach));
}
