#include "showcase.h"

enum {
    GOLD,
    CHROME,
    COPPER,
    CORAL,
    TEAL,
    IVORY,
    FIRST_BAR,
    BAR_COUNT = 19
};
_Static_assert(FIRST_BAR + BAR_COUNT <= MAX_MATERIALS, "each bar has a material");

typedef struct vertex {
    vec3 position, normal;
} vertex;

/* A surface, sampled on a grid of columns + 1 by rows + 1 vertices. */
typedef struct shape {
    vertex (*vertex_at)(const struct shape *form, int column, int row);
    int columns, rows;
    vec3 centre;
    float radius;
    float stretch; /* Height of the straight part between a capsule's caps. */
    uint32_t material;
} shape;

static float angle_of(int step, int steps) {
    /* The seam's two sides must be the same numbers, or rays leak through it. */
    return 2 * PI * (float)(step % steps) / (float)steps;
}

/* Rows must be odd: the middle one is the straight part, which a ball lacks. */
static vertex capsule_vertex(const shape *form, int column, int row) {
    bool upper = row > form->rows / 2;
    float around = angle_of(column, form->columns);
    float from_bottom = PI * (float)(row - upper) / (float)(form->rows - 1);
    float ring = row == form->rows ? 0 : sinf(from_bottom);
    vec3 normal = {ring * cosf(around), -cosf(from_bottom), ring * sinf(around)};
    vec3 position = vec3_add(form->centre, vec3_scale(normal, form->radius));
    position.y += upper ? form->stretch : 0;
    return (vertex){position, normal};
}

/* An upright torus knot: twice round the ring, five times through it. */
static vertex knot_path(float angle) {
    vec3 outwards = {sinf(2 * angle), cosf(2 * angle), 0};
    vec3 normal = vec3_add(vec3_scale(outwards, cosf(5 * angle)), (vec3){0, 0, sinf(5 * angle)});
    return (vertex){vec3_add(vec3_scale(outwards, 0.84f), vec3_scale(normal, 0.33f)), normal};
}

static vertex knot_vertex(const shape *form, int column, int row) {
    float along = angle_of(column, form->columns), around = angle_of(row, form->rows);
    vertex spine = knot_path(along);
    vec3 tangent = vec3_sub(knot_path(along + 0.01f).position, knot_path(along - 0.01f).position);
    vec3 side = vec3_unit(vec3_cross(tangent, spine.normal));
    vec3 normal = vec3_add(vec3_scale(spine.normal, cosf(around)), vec3_scale(side, sinf(around)));
    vec3 centre = vec3_add(form->centre, spine.position);
    return (vertex){vec3_add(centre, vec3_scale(normal, form->radius)), normal};
}

static bool add_triangle(scene *world, vertex a, vertex b, vertex c, uint32_t material_index) {
    vec3 area = vec3_cross(vec3_sub(b.position, a.position), vec3_sub(c.position, a.position));
    if (vec3_length(area) < 1e-7f) /* At a pole, or round a ball's middle. */
        return true;
    return scene_add(world, (triangle){{a.position, b.position, c.position},
                                       {a.normal, b.normal, c.normal},
                                       material_index});
}

static bool add_shape(scene *world, const shape *form) {
    for (int column = 0; column < form->columns; column++)
        for (int row = 0; row < form->rows; row++) {
            vertex a = form->vertex_at(form, column, row);
            vertex b = form->vertex_at(form, column + 1, row);
            vertex c = form->vertex_at(form, column + 1, row + 1);
            vertex d = form->vertex_at(form, column, row + 1);
            if (!add_triangle(world, a, b, c, form->material) ||
                !add_triangle(world, a, c, d, form->material))
                return false;
        }
    return true;
}

static bool add_balls(scene *world) {
    static const struct {
        float x, z, radius;
        uint32_t material;
    } balls[] = {
        {-1.85f, 0.75f, 0.56f, CHROME}, {1.75f, 0.85f, 0.44f, TEAL}, {-0.95f, 1.7f, 0.23f, CORAL},
        {1.05f, 1.75f, 0.17f, IVORY},   {2.5f, 1.3f, 0.21f, COPPER}, {-2.6f, 1.45f, 0.14f, IVORY},
    };
    for (size_t i = 0; i < sizeof balls / sizeof *balls; i++) {
        bool large = balls[i].radius > 0.3f;
        shape ball = {.vertex_at = capsule_vertex,
                      .columns = large ? 56 : 32,
                      .rows = large ? 29 : 17,
                      .centre = {balls[i].x, balls[i].radius, balls[i].z},
                      .radius = balls[i].radius,
                      .material = balls[i].material};
        if (!add_shape(world, &ball))
            return false;
    }
    return true;
}

/* From cool to hot, as `along` goes from 0 to 1. */
static vec3 bar_colour(float along) {
    static const vec3 stops[] = {{0.01f, 0.5f, 0.45f},
                                 {0.015f, 0.17f, 0.7f},
                                 {0.2f, 0.04f, 0.55f},
                                 {0.8f, 0.04f, 0.14f},
                                 {0.95f, 0.33f, 0.02f}};
    int stop = (int)fminf(4 * along, 3);
    float blend = 4 * along - (float)stop;
    return vec3_add(vec3_scale(stops[stop], 1 - blend), vec3_scale(stops[stop + 1], blend));
}

static bool add_bars(scene *world) {
    for (int i = 0; i < BAR_COUNT; i++) {
        float along = (float)i / (BAR_COUNT - 1), angle = 2.3f * (along - 0.5f);
        shape bar = {.vertex_at = capsule_vertex,
                     .columns = 24,
                     .rows = 13,
                     .centre = {3.7f * sinf(angle), 0.17f, 0.5f - 2.9f * cosf(angle)},
                     .radius = 0.17f,
                     .stretch = 0.75f + 0.45f * along + 0.42f * sinf(9 * along - 0.4f),
                     .material = FIRST_BAR + i};
        world->materials[bar.material] =
            (material){.colour = bar_colour(along), .roughness = 0.04f};
        if (!add_shape(world, &bar))
            return false;
    }
    return true;
}

bool showcase_generate(scene *world) {
    *world = (scene){
        .materials = {[GOLD] = {.colour = {1, 0.6f, 0.18f}, .roughness = 0.05f, .metal = 1},
                      [CHROME] = {.colour = {0.88f, 0.9f, 0.93f}, .metal = 1},
                      [COPPER] = {.colour = {0.95f, 0.5f, 0.35f}, .roughness = 0.08f, .metal = 1},
                      [CORAL] = {.colour = {0.85f, 0.06f, 0.04f}, .roughness = 0.02f},
                      [TEAL] = {.colour = {0.01f, 0.33f, 0.36f}, .roughness = 0.01f},
                      [IVORY] = {.colour = {0.85f, 0.82f, 0.76f}, .roughness = 0.03f}},
        .viewpoint = {.pitch = 0.2f, .fill = 0.9f}};
    shape knot = {.vertex_at = knot_vertex,
                  .columns = 320,
                  .rows = 24,
                  .centre = {0, 1.175f, 0.2f},
                  .radius = 0.145f,
                  .material = GOLD};
    return add_shape(world, &knot) && add_balls(world) && add_bars(world);
}
