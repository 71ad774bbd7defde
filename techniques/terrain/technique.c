// Terrain with levels of detail. A height map has far more triangles than a distant hill needs, so
// it is cut into patches, and each is drawn with every 2nd, 4th or 8th sample. How far that moves
// the ground is measured beforehand. Divided by the distance it is an error in pixels, and each
// frame picks the coarsest patches that keep within the stated error (patches.c).
//
// Where a patch meets a coarser one, its extra vertices would open cracks. Neighbours are kept
// within one level of each other, and the finer gives those vertices up (patch.vert).
#include "terrain.h"

// Rolling ground that rises to mountains at the back. u and v are in [0, 1].
static float landscape(float u, float v) {
    static const float amplitudes[] = {0.66f, 0.28f, 0.08f, 0.015f};
    float sum = 0;
    for (int i = 0; i < GA_COUNT(amplitudes); i++)
        sum += amplitudes[i] * ga_noise(u * (4 << i) + 1.6f + 9 * i, v * (4 << i) + 7.3f, 64);
    return sum * sum * (2.8f - 2 * v);
}

static void make_heights(Ga *ga, Terrain *t) {
    int side = t->cells + 1;
    t->samples = ga_alloc(ga, (size_t)side * (size_t)side, sizeof(vec4s));
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++)
            t->samples[z * side + x].w = landscape((float)x / t->cells, (float)z / t->cells);
    float cell = 2 * HALF_SIDE / t->cells;
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++) {
            int left = x - (x > 0), right = x + (x < t->cells);
            int back = z - (z > 0), front = z + (z < t->cells);
            vec3s normal = ga_vec3(
                (terrain_height(t, left, z) - terrain_height(t, right, z)) / (right - left), cell,
                (terrain_height(t, x, back) - terrain_height(t, x, front)) / (front - back));
            t->samples[z * side + x] =
                glms_vec4(glms_vec3_normalize(normal), terrain_height(t, x, z));
        }
    t->heights = ga_texture(ga, (GaTextureDesc){side, .format = GL_RGBA32F, .filter = GL_NEAREST,
                                                .pixels = t->samples, .pixel_type = GL_FLOAT});
}

// Indices alone: patch.vert has no attributes.
static GLuint make_grid(Ga *ga, int quads) {
    static const uint32_t row = 1 << ROW_BITS;
    const uint32_t corners[] = {0, row, row + 1, 0, row + 1, 1};
    size_t count = 6 * (size_t)quads * (size_t)quads;
    uint32_t *indices = ga_alloc(ga, count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = i / 6 / quads * row + i / 6 % quads + corners[i % 6];
    GLuint array = ga_vertex_array(ga);
    ga_buffer(ga, GL_ELEMENT_ARRAY_BUFFER, count * sizeof *indices, indices, GL_STATIC_DRAW);
    return array;
}

// The camera circles the terrain, a degree every four frames.
static GaCameraDesc flight(float time) {
    float turn = glm_rad(10 + 15 * time);
    return (GaCameraDesc){.eye = {{6.2f * sinf(turn), 3.2f, 6.2f * cosf(turn)}},
                          .target = {{0, 0.2f, 0}}};
}

static void setup(Ga *ga) {
    Terrain *t = ga_state(ga);
    t->cells = 1 << ilogbf(ga_param(ga, "cells"));
    t->stage = ga_stage(ga, flight(0));
    t->stage.floor.mesh = NULL;
    make_heights(ga, t);
    patches_measure(ga, t);
    for (int i = 1; 1 << i <= t->block; i++)
        t->grids[i] = make_grid(ga, 1 << i);
    t->program = ga_program(
        ga, (GaProgramDesc){
                "patch.vert", .geometry = ga_param(ga, "wire") > 0 ? "glassay/wire.geom" : NULL,
                .fragment = "glassay/surface.frag",
                .defines = ga_format(ga, "HALF_SIDE=%f ROW_BITS=%d", HALF_SIDE, ROW_BITS),
                .feedback = GA_SURFACE_FEEDBACK});
}

void terrain_submit(Ga *ga) {
    const Terrain *t = ga_state(ga);
    bool stitch = !ga_mutant(ga, "no_stitches");
    ga_uniform_camera(ga, &t->stage.camera);
    ga_uniform_float(ga, "wire", ga_param(ga, "wire"));
    ga_uniform_texture(ga, "heights", t->heights);
    for (const Patch *p = t->patches; p < t->patches + t->patch_count; p++) {
        int quads = p->size >> p->level;
        glUniform2i(ga_uniform(ga, "origin"), p->x, p->z);
        ga_uniform_int(ga, "spacing", 1 << p->level);
        ga_uniform_int(ga, "quads", quads);
        ga_uniform_int(ga, "stitched", stitch ? p->stitched : 0);
        glBindVertexArray(t->grids[ilogb(quads)]);
        glDrawElements(GL_TRIANGLES, 6 * quads * quads, GL_UNSIGNED_INT, NULL);
    }
}

static void draw(Ga *ga, const GaFrame *frame) {
    Terrain *t = ga_state(ga);
    t->stage.camera = ga_camera(ga, flight(frame->time));
    patches_choose(ga, t);
    ga_pass(ga, (GaPass){"terrain", .clear = t->stage.sky, .depth_test = true});
    ga_use(ga, t->program);
    terrain_submit(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Terrain in geomipmapped or quadtree patches, within an error in pixels",
    .params =
        (const GaParam[]){
            {"lod", GA_CHOICE, "How patches are chosen; `none` draws every sample",
             .choices = "geomipmap quadtree none"},
            {"cells", GA_INT, "Along a side of the height map; rounded down to a power of two",
             .value = 128, .min = 32, .max = 2048},
            {"error", GA_FLOAT, "Pixels that the ground may move by", .value = 6, .min = 0.25,
             .max = 64},
            {"wire", GA_FLOAT, "How dark the triangles' edges are drawn", .value = 0.5, .max = 1},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"no_stitches", "Patches of different levels are simply set side by side"},
            {"first_quad", "A patch's error is taken from one of its quads"},
            {0},
        },
    .invariants = terrain_invariants,
    .state_size = sizeof(Terrain),
    .setup = setup,
    .draw = draw,
};
