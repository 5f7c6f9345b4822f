/* Runs the real WGSL walk on the device, against testing every triangle in doubles. */
#include "geometry.h"
#include "samples.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

extern const char probe_wgsl[];

enum {
    RAY_COUNT = 3072
};
static const uint32_t NO_TRIANGLE = UINT32_MAX;

/* These two are laid out as in probe.wgsl. */
typedef struct probe {
    _Alignas(16) vec3 origin;
    float reach;
    vec3 direction;
} probe;

typedef struct answer {
    struct hit {
        float distance;
        uint32_t triangle;
        float weights[2];
    } closest, first;
} answer;

static example_device gpu;

static vec3 point_on(const triangle *face, float second, float third) {
    return vec3_add(
        vec3_scale(face->corners[0], 1 - second - third),
        vec3_add(vec3_scale(face->corners[1], second), vec3_scale(face->corners[2], third)));
}

typedef enum ray_kind {
    FROM_OUTSIDE,
    FROM_INSIDE,
    FROM_AFAR,
    ALONG_AN_AXIS,
    GRAZING,
    BESIDE_A_CORNER, /* Corners are what touch a node's box. */
    SHORT,
    ANYWHERE,
    RAY_KINDS
} ray_kind;

static probe make_ray(dice *random, const scene *world, box bounds, ray_kind kind) {
    static const vec3 axes[6] = {{1, 0, 0},          {0, 1, 0},          {0, 0, 1},
                                 {-1, -0.0f, -0.0f}, {-0.0f, -1, -0.0f}, {0, 0, -1}};
    const triangle *face = &world->triangles[(size_t)roll(random, 0, 1e6f) % world->triangle_count];
    float second = kind == BESIDE_A_CORNER ? 0.004f : roll(random, 0.05f, 0.45f);
    float third = kind == BESIDE_A_CORNER ? 0.004f : roll(random, 0.05f, 0.45f);
    vec3 target = point_on(face, second, third);
    probe ray = {.direction = vec3_unit(roll_point(random, (box){{-1, -1, -1}, {1, 1, 1}})),
                 .reach = kind == SHORT ? roll(random, 0, 1) : 1000};
    if (kind == ALONG_AN_AXIS)
        ray.direction = axes[(int)roll(random, 0, 600) % 6];
    if (kind == GRAZING)
        ray.direction = vec3_unit(vec3_add(vec3_sub(face->corners[1], face->corners[0]),
                                           vec3_scale(ray.direction, 0.004f)));
    float distance = kind == FROM_AFAR                               ? 40
                     : kind == FROM_OUTSIDE || kind == ALONG_AN_AXIS ? 9
                                                                     : 0.5f;
    ray.origin = vec3_sub(target, vec3_scale(ray.direction, distance));
    if (kind == FROM_INSIDE)
        ray.origin = roll_point(random, bounds);
    if (kind == ANYWHERE)
        ray.origin = roll_point(random, (box){{-3, -3, -3}, {3, 3, 3}});
    return ray;
}

typedef struct exact {
    double x, y, z;
} exact;

static exact between(vec3 from, vec3 to) {
    return (exact){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static double dot(exact a, exact b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static exact cross(exact a, exact b) {
    return (exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Floats cannot decide a ray within rounding of an edge, so such a hit is allowed but not owed. */
typedef struct crossing {
    bool allowed, owed;
    double distance, tolerance;
} crossing;

/* By the signed volumes that the ray makes with each edge, which is not the shader's method. */
static crossing cross_triangle(const probe *ray, const triangle *face) {
    exact direction = between((vec3){0}, ray->direction);
    exact a = between(ray->origin, face->corners[0]), b = between(ray->origin, face->corners[1]),
          c = between(ray->origin, face->corners[2]);
    exact edge1 = between(face->corners[0], face->corners[1]);
    exact edge2 = between(face->corners[0], face->corners[2]);
    exact normal = cross(edge1, edge2);
    double facing = dot(direction, normal);
    if (fabs(facing) < 1e-18)
        return (crossing){.allowed = true, .tolerance = INFINITY};
    double weights[3] = {dot(direction, cross(b, c)) / facing, dot(direction, cross(c, a)) / facing,
                         dot(direction, cross(a, b)) / facing};
    double least = weights[0] < weights[1] ? weights[0] : weights[1];
    least = least < weights[2] ? least : weights[2];
    double size = sqrt(dot(edge1, edge1) + dot(edge2, edge2));
    double rounding = 5e-7 * (sqrt(dot(a, a)) + size) * size / fabs(facing);
    crossing met = {.distance = dot(a, normal) / facing};
    met.tolerance = rounding * size + 1e-5 * fabs(met.distance) + 1e-6;
    met.allowed = least > -rounding - 2e-4 && met.distance > -met.tolerance &&
                  met.distance < ray->reach + met.tolerance;
    met.owed = least > rounding && met.distance > met.tolerance &&
               met.distance < ray->reach - met.tolerance;
    return met;
}

/* The farthest that the closest hit may be, or infinity if the ray may miss. */
static double brute_force(const probe *ray, const scene *world) {
    double farthest = INFINITY;
    for (size_t i = 0; i < world->triangle_count; i++) {
        crossing met = cross_triangle(ray, &world->triangles[i]);
        if (met.owed)
            farthest = fmin(farthest, met.distance + met.tolerance);
    }
    return farthest;
}

static void check_hit(const probe *ray, const scene *world, struct hit found) {
    if (found.triangle == NO_TRIANGLE)
        return;
    assert_in_range(found.triangle, 0, world->triangle_count - 1);
    const triangle *face = &world->triangles[found.triangle];
    crossing met = cross_triangle(ray, face);
    assert_true(met.allowed);
    assert_true(fabs(found.distance - met.distance) <= met.tolerance);
    vec3 along_ray = vec3_add(ray->origin, vec3_scale(ray->direction, found.distance));
    vec3 on_face = point_on(face, found.weights[0], found.weights[1]);
    assert_true(vec3_length(vec3_sub(along_ray, on_face)) <= 4 * met.tolerance);
}

static void trace_on_device(scene *world, const probe *rays, answer *answers) {
    geometry buffers;
    assert_true(geometry_upload(&buffers, &gpu, world));
    size_t size = RAY_COUNT * sizeof *answers;
    WGPUBuffer asked =
        make_buffer(&gpu, "probes", WGPUBufferUsage_Storage, rays, RAY_COUNT * sizeof *rays);
    WGPUBuffer answered =
        make_buffer(&gpu, "answers", WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc, NULL, size);
    WGPUBuffer readable = make_buffer(&gpu, "readable", WGPUBufferUsage_MapRead, NULL, size);
    WGPUShaderModule module = example_shader(&gpu, probe_wgsl);
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        gpu.device, &(WGPUComputePipelineDescriptor){
                        .compute = {.module = module, .entryPoint = example_text("answer")}});
    WGPUBindGroupEntry entries[] = {bind_buffer(0, buffers.grid), bind_buffer(1, buffers.nodes),
                                    bind_buffer(2, buffers.triangles), bind_buffer(3, asked),
                                    bind_buffer(4, answered)};
    WGPUBindGroup group =
        make_bind_group(&gpu, wgpuComputePipelineGetBindGroupLayout(pipeline, 0), entries, 5);

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, RAY_COUNT / 64, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, answered, 0, readable, 0, size);
    const answer *mapped = submit_and_read(&gpu, encoder, readable);
    assert_non_null(mapped);
    for (int i = 0; mapped && i < RAY_COUNT; i++)
        answers[i] = mapped[i];

    wgpuBindGroupRelease(group);
    wgpuComputePipelineRelease(pipeline);
    wgpuShaderModuleRelease(module);
    wgpuBufferRelease(readable);
    wgpuBufferRelease(answered);
    wgpuBufferRelease(asked);
    geometry_release(&buffers);
}

static void agrees_with_brute_force(scene world) {
    static probe rays[RAY_COUNT];
    static answer answers[RAY_COUNT];
    dice random = {{7}};
    box bounds = scene_bounds(&world);
    for (int i = 0; i < RAY_COUNT; i++)
        rays[i] = make_ray(&random, &world, bounds, i % RAY_KINDS);
    trace_on_device(&world, rays, answers);

    int owed = 0, missed = 0;
    for (int i = 0; i < RAY_COUNT; i++) {
        struct hit closest = answers[i].closest, first = answers[i].first;
        double farthest = brute_force(&rays[i], &world);
        if (isfinite(farthest) && (closest.triangle == NO_TRIANGLE || closest.distance > farthest))
            fail_msg("ray %d, of kind %d, went to %g, past a triangle at %g", i, i % RAY_KINDS,
                     closest.distance, farthest);
        assert_int_equal(first.triangle == NO_TRIANGLE, closest.triangle == NO_TRIANGLE);
        check_hit(&rays[i], &world, closest);
        check_hit(&rays[i], &world, first);
        owed += isfinite(farthest);
        missed += closest.triangle == NO_TRIANGLE;
    }
    /* Otherwise the tolerances, or the rays, have left nothing to check. */
    assert_in_range(owed, RAY_COUNT / 5, RAY_COUNT);
    assert_in_range(missed, RAY_COUNT / 20, RAY_COUNT);
    scene_free(&world);
}

#define TEST_OF(sample)                                                                            \
    static void sample(void **state) {                                                             \
        (void)state;                                                                               \
        agrees_with_brute_force(sample_##sample());                                                \
    }
TEST_OF(showcase)
TEST_OF(soup)
TEST_OF(single)
TEST_OF(flat)
TEST_OF(coincident)
TEST_OF(shrinking)
TEST_OF(slivers)

static bool uploads_within(uint64_t buffer_limit, scene world) {
    example_device small;
    assert_true(example_open_instance(&small) && example_open_adapter(&small, NULL));
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(small.adapter, &limits);
    limits.maxStorageBufferBindingSize = buffer_limit;
    assert_true(example_open_device(&small, (WGPUDeviceDescriptor){.requiredLimits = &limits}));
    geometry buffers;
    bool uploaded = geometry_upload(&buffers, &small, &world);
    assert_int_equal(small.errors, 0);
    geometry_release(&buffers);
    scene_free(&world);
    example_close(&small);
    return uploaded;
}

static void scenes_past_the_device_limit_are_refused(void **state) {
    (void)state;
    assert_false(uploads_within(100000, sample_soup())); /* Too small for the triangles. */
    assert_false(uploads_within(100, sample_single()));  /* Too small for the nodes. */
    assert_true(uploads_within(1000000, sample_soup()));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(showcase),   cmocka_unit_test(soup),
        cmocka_unit_test(single),     cmocka_unit_test(flat),
        cmocka_unit_test(coincident), cmocka_unit_test(shrinking),
        cmocka_unit_test(slivers),    cmocka_unit_test(scenes_past_the_device_limit_are_refused)};
    if (!example_open(&gpu, false))
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    example_close(&gpu);
    return failures;
}
