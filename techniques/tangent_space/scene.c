// Brickwork: its maps, and the meshes that wear it with several layouts of uv.
#include <string.h>

#include "tangent_space.h"

enum { MAP_SIZE = 96, COURSES = 4, BRICKS_PER_COURSE = 2 };

// In bricks. Every other course is shifted, by a third so that a mirror image differs.
static vec2s bond(vec2s uv) {
    float y = uv.y * COURSES;
    return ga_vec2(uv.x * BRICKS_PER_COURSE + ((int)floorf(y) & 1) / 3.0f, y);
}

// 1 on a brick and 0 in the mortar, with a bevel between.
static float brick_face(vec2s uv) {
    vec2s at = bond(uv);
    float x = (0.5f - fabsf(at.x - floorf(at.x) - 0.5f)) / BRICKS_PER_COURSE;
    float y = (0.5f - fabsf(at.y - floorf(at.y) - 0.5f)) / COURSES;
    return glm_smoothstep(0.003f, 0.065f, x) * glm_smoothstep(0.003f, 0.065f, y);
}

float brick_height(vec2s uv) {
    return brick_face(uv) * (0.72f + 0.28f * ga_noise(12 * uv.x, 12 * uv.y, 12));
}

static vec4s albedo_texel(vec2s uv, int layer, const void *data) {
    (void)layer, (void)data;
    vec2s at = bond(uv);
    uint32_t brick = (uint32_t)at.x % BRICKS_PER_COURSE + 7 * (uint32_t)at.y;
    float tone = ga_random_in(&brick, 0.65f, 1);
    return glms_vec4_lerp(ga_vec4(0.4f, 0.4f, 0.4f, 0), ga_vec4(tone, tone, tone, 1),
                          glm_smoothstep(0, 0.4f, brick_face(uv)));
}

typedef struct {
    float height[MAP_SIZE][MAP_SIZE], bump;
} Relief;

// The normal in the frame (along u, along v, out), and the height.
static vec4s relief_texel(vec2s uv, int layer, const void *data) {
    (void)layer;
    const Relief *r = data;
    int x = (int)(uv.x * MAP_SIZE), y = (int)(uv.y * MAP_SIZE), back = MAP_SIZE - 1;
    float du = r->height[y][(x + 1) % MAP_SIZE] - r->height[y][(x + back) % MAP_SIZE];
    float dv = r->height[(y + 1) % MAP_SIZE][x] - r->height[(y + back) % MAP_SIZE][x];
    float slope = r->bump * RELIEF_DEPTH * MAP_SIZE / 2;
    return glms_vec4(glms_vec3_normalize(ga_vec3(-du * slope, -dv * slope, 1)), r->height[y][x]);
}

static void make_maps(Ga *ga, Bricks *b) {
    Relief *relief = ga_alloc(ga, 1, sizeof *relief);
    relief->bump = ga_param(ga, "bump");
    for (int y = 0; y < MAP_SIZE; y++)
        for (int x = 0; x < MAP_SIZE; x++)
            relief->height[y][x] =
                brick_height(ga_vec2((x + 0.5f) / MAP_SIZE, (y + 0.5f) / MAP_SIZE));
    b->albedo =
        ga_texture(ga, (GaTextureDesc){MAP_SIZE, .format = GL_RGBA16F, .texel = albedo_texel});
    // Floats, because no byte decodes to 0: a flat normal map in 8 bits leans a little.
    b->relief = ga_texture(
        ga, (GaTextureDesc){MAP_SIZE, .format = GL_RGBA32F, .texel = relief_texel, .data = relief});
}

// The second half of the surface uses the first half's texture, backwards. Vertices on the fold
// are split, as a modelling tool would split them: their two tangents would cancel.
static GaMesh *mirror_uvs(Ga *ga, const GaMesh *mesh) {
    int count = mesh->vertex_count;
    GaMesh *folded = ga_mesh(ga, 2 * count, mesh->index_count);
    for (int i = 0; i < count; i++) {
        folded->vertices[i] = folded->vertices[count + i] = mesh->vertices[i];
        folded->vertices[count + i].uv.x = 1 - mesh->vertices[i].uv.x;
    }
    for (int i = 0; i < mesh->index_count; i++) {
        const uint32_t *corner = &mesh->indices[i - i % 3];
        float u = 0;
        for (int j = 0; j < 3; j++)
            u += mesh->vertices[corner[j]].uv.x / 3;
        folded->indices[i] = mesh->indices[i] + (u > 0.5f ? (uint32_t)count : 0);
    }
    return folded;
}

static GaMesh *lay_out(Ga *ga, GaMesh *mesh, float across, float up) {
    if (ga_param_is(ga, "uvs", "mirrored"))
        mesh = mirror_uvs(ga, mesh);
    bool collapse = ga_param_is(ga, "uvs", "degenerate");
    for (GaVertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        if (collapse) // a band of triangles with no area in uv
            v->uv.x = fminf(v->uv.x, 0.5f) + fmaxf(v->uv.x - 0.75f, 0);
        v->uv = ga_vec2(v->uv.x * across + 0.2f, v->uv.y * up);
        memset(v->tangent, 0, sizeof v->tangent); // the shape's own are not used
    }
    ga_mesh_compute_tangents(mesh);
    return mesh;
}

void build_scene(Ga *ga, Bricks *b) {
    make_maps(ga, b);
    float stretch = ga_param(ga, "stretch");
    GaPlacement ring = {{{-0.75f, 0.95f, 0.3f}},
                        .yaw = 200,
                        .pitch = -58,
                        .scale = {{0.72f * sqrtf(stretch), 0.72f, 0.72f / stretch}}};
    GaPlacement ball = {{{1.2f, 0.66f * stretch, 0.55f}},
                        .yaw = 170,
                        .scale = {{0.68f / sqrtf(stretch), 0.68f * stretch, 0.68f}}};
    b->objects[FLOOR] =
        (GaObject){lay_out(ga, ga_mesh_plane(ga, 4), 3.5f, 2.5f),
                   ga_place((GaPlacement){{{0, 0, 1.5f}}, .scale = {{4.9f, 1, 3.5f}}}),
                   .color = {{0.36f, 0.36f, 0.38f}}};
    b->objects[WALL] =
        (GaObject){lay_out(ga, ga_mesh_plane(ga, 4), 7, 4),
                   ga_place((GaPlacement){{{0, 2.6f, -1.2f}}, {{4.9f, 1, 2.8f}}, .pitch = 90}),
                   .color = {{0.55f, 0.17f, 0.09f}}};
    b->objects[TORUS] = (GaObject){lay_out(ga, ga_mesh_torus(ga, 0.42f, TORUS_SEGMENTS), 4, 2),
                                   ga_place(ring), .color = {{0.85f, 0.58f, 0.14f}}};
    b->objects[BALL] = (GaObject){lay_out(ga, ga_mesh_sphere(ga, 40), 4, 2), ga_place(ball),
                                  .color = {{0.08f, 0.42f, 0.55f}}};
}
