// Two uses of the geometry shader, which turns one primitive into several.
//
// A distant tree needs only a picture on a quad that faces the eye. The application sends one point
// a tree, and the shader builds the quad: upright, so that it turns only about its trunk, or free
// to lean back as well. The primitive id picks the picture from a texture array, so that one draw
// serves all species. The globe is an icosahedron whose triangles the shader subdivides.
//
// Neither makes anything that the CPU could not have made, and the invariants compare with that.
#include <stdlib.h>

#include "billboards.h"

// How far a point lies inside a species' crown, in sprite heights.
static float crown(int species, float x, float y) {
    float ragged = 0.07f * (ga_noise(14 * x + 9 * species, 14 * y, 64) - 0.5f);
    float tiers = 0.045f * fabsf(2 * fmodf(6 * y, 1) - 1);
    if (species == 0)
        return fminf(0.34f * (0.9f - y) + tiers - fabsf(x), fminf(y - 0.15f, 0.96f - y));
    float wide = species == 2 ? 0.5f : 1, tall = species == 2 ? 1.3f : 1;
    return 0.27f + ragged - hypotf(x / wide, (y - 0.55f) / tall);
}

static vec4s paint(int species, vec2s uv) {
    static const vec3s leaves[SPECIES] = {{{0.1f, 0.36f, 0.22f}},
                                          {{0.33f, 0.56f, 0.16f}},
                                          {{0.55f, 0.62f, 0.18f}},
                                          {{0.85f, 0.42f, 0.12f}}};
    float x = ASPECT * (uv.x - 0.5f), y = uv.y;
    float leaf = glm_clamp_zo(0.5f + 30 * crown(species, x, y));
    float trunk = glm_clamp_zo(0.5f + 30 * fminf(0.03f - fabsf(x), fminf(y - 0.03f, 0.5f - y)));
    float light = 0.5f + 0.9f * x + 0.4f * y + 0.25f * ga_noise(20 * x, 20 * y + species, 64);
    vec4s color = glms_vec4(glms_vec3_clamp(glms_vec3_scale(leaves[species], light), 0, 1), 1);
    return glms_vec4_lerp(glms_vec4_scale(ga_vec4(0.33f, 0.22f, 0.13f, 1), trunk), color, leaf);
}

static void make_sprites(Ga *ga, Billboards *b) {
    uint8_t *bytes = ga_alloc(ga, (size_t)SPECIES * SPRITE_WIDTH * SPRITE_HEIGHT, 4), *out = bytes;
    for (int species = 0; species < SPECIES; species++) {
        b->sprites[species] = ga_image(ga, SPRITE_WIDTH, SPRITE_HEIGHT);
        vec4s *texel = b->sprites[species]->pixels;
        for (int y = 0; y < SPRITE_HEIGHT; y++)
            for (int x = 0; x < SPRITE_WIDTH; x++, texel++) {
                vec4s color =
                    paint(species, ga_vec2((x + 0.5f) / SPRITE_WIDTH, (y + 0.5f) / SPRITE_HEIGHT));
                for (int c = 0; c < 4; c++, out++) {
                    *out = (uint8_t)lrintf(255 * color.raw[c]);
                    texel->raw[c] = *out / 255.0f;
                }
            }
    }
    // Half floats, as a software driver's 8-bit filter rounds differently from one CPU to another.
    b->array =
        ga_texture(ga, (GaTextureDesc){SPRITE_WIDTH, SPRITE_HEIGHT, SPECIES, GL_TEXTURE_2D_ARRAY,
                                       GL_RGBA16F, .wrap = GL_CLAMP_TO_EDGE, .pixels = bytes});
}

static int farthest_first(const void *a, const void *b) {
    float x = ((const Tree *)a)->depth, y = ((const Tree *)b)->depth;
    return (x < y) - (x > y);
}

// On a spiral, so that no two stand in one spot. With the globe, they keep well behind it.
static void plant(Ga *ga, Billboards *b) {
    uint32_t random = ga_frame(ga)->seed;
    bool globe = ga_param_bool(ga, "globe");
    b->trees = ga_alloc(ga, (size_t)b->count, sizeof(Tree));
    for (int i = 0; i < b->count; i++) {
        float part = (i + 0.5f) / b->count, out = globe ? 3 + i % 2 : 4.2f * sqrtf(part);
        float turn =
            globe ? GLM_PIf * (0.55f + 0.9f * part) : (float)fmod(i * 2.3999632, 2 * GLM_PI);
        vec3s foot = ga_vec3(out * sinf(turn), 0.01f, out * cosf(turn));
        b->trees[i] = (Tree){foot, ga_random_in(&random, 1.3f, 2),
                             glms_vec3_distance(foot, b->stage.camera.eye)};
    }
    qsort(b->trees, (size_t)b->count, sizeof(Tree), farthest_first);
}

// From the bearing and the elevation of the eye, where the shader uses cross products.
GaMesh *billboards_quads(Ga *ga) {
    static const uint32_t corners[] = {0, 1, 2, 2, 1, 3};
    const Billboards *b = ga_state(ga);
    GaMesh *mesh = ga_mesh(ga, 4 * b->count, 6 * b->count);
    for (int i = 0; i < b->count; i++) {
        const Tree *tree = &b->trees[i];
        vec3s way = glms_vec3_sub(b->stage.camera.eye, tree->foot);
        float lean = ga_param_is(ga, "axis", "upright") ? 0 : atan2f(way.y, hypotf(way.x, way.z));
        mat4s model =
            ga_place((GaPlacement){tree->foot, .size = tree->height,
                                   .yaw = glm_deg(atan2f(way.x, way.z)), .pitch = -glm_deg(lean)});
        for (int j = 0; j < 4; j++) {
            vec2s uv = ga_vec2(j & 1, j >> 1);
            mesh->vertices[4 * i + j] =
                (GaVertex){ga_transform(model, ga_vec3(ASPECT * (uv.x - 0.5f), uv.y, 0)),
                           .normal = {{i % SPECIES}}, .uv = uv};
        }
        for (int j = 0; j < 6; j++)
            mesh->indices[6 * i + j] = 4 * (uint32_t)i + corners[j];
    }
    return mesh;
}

static void set_up_trees(Ga *ga, Billboards *b) {
    plant(ga, b);
    make_sprites(ga, b);
    if (ga_param_is(ga, "method", "cpu")) {
        b->quads = billboards_quads(ga);
        b->expand = ga_program(ga, (GaProgramDesc){"quad.vert", .fragment = "sprite.frag"});
        return;
    }
    b->points = ga_vertex_array(ga);
    ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)b->count * sizeof(Tree), b->trees, GL_STATIC_DRAW);
    ga_attribute((GaAttribute){0, 4, .stride = sizeof(Tree)});
    b->expand = ga_program(
        ga, (GaProgramDesc){"point.vert", .geometry = "expand.geom", .fragment = "sprite.frag",
                            .defines = ga_format(ga, "ASPECT=%f SPECIES=%d", ASPECT, SPECIES)});
}

static void setup(Ga *ga) {
    Billboards *b = ga_state(ga);
    bool globe = ga_param_bool(ga, "globe");
    float elevation = glm_rad(ga_param(ga, "elevation")), away = globe ? 5 : 7.9f;
    b->stage = ga_stage(
        ga, (GaCameraDesc){.eye = {{0.7f, 1 + away * sinf(elevation), away * cosf(elevation)}},
                           .target = {{0, globe ? 1.2f : 0.4f, globe ? 0 : 1}}});
    b->stage.floor.color = ga_vec3(0.3f, 0.36f, 0.17f);
    b->count = ga_param_int(ga, "trees");
    if (b->count > 0)
        set_up_trees(ga, b);
    if (globe) {
        b->icosahedron = ga_mesh_icosahedron(ga);
        b->subdivide = ga_program(ga, (GaProgramDesc){"point.vert", .geometry = "subdivide.geom",
                                                      .fragment = "glassay/surface.frag",
                                                      .feedback = GA_SURFACE_FEEDBACK});
    }
}

void billboards_submit_globe(Ga *ga) {
    const Billboards *b = ga_state(ga);
    ga_uniform_camera(ga, &b->stage.camera);
    ga_uniform_int(ga, "rows", 1 << ga_param_int(ga, "subdivisions"));
    ga_uniform_vec3(ga, "centre", GLOBE_CENTRE);
    ga_uniform_float(ga, "radius", GLOBE_RADIUS);
    ga_uniform_vec3(ga, "color", GLOBE_COLOR);
    ga_uniform_float(ga, "wire", GLOBE_WIRE);
    ga_uniform_int(ga, "one_strip", ga_mutant(ga, "one_strip"));
    ga_mesh_draw(ga, b->icosahedron);
}

// Back to front and blended, for soft outlines. They test depth, and do not write it.
static void draw_trees(Ga *ga, const Billboards *b) {
    ga_pass(ga, (GaPass){"trees", .keep = true, .depth_test = true});
    glDepthMask(false);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    ga_use(ga, b->expand);
    ga_uniform_camera(ga, &b->stage.camera);
    ga_uniform_texture(ga, "sprites", b->array);
    if (b->quads) {
        ga_mesh_draw(ga, b->quads);
        return;
    }
    ga_uniform_int(ga, "upright", ga_param_is(ga, "axis", "upright"));
    ga_uniform_int(ga, "one_layer", ga_mutant(ga, "one_layer"));
    ga_uniform_int(ga, "mirrored", ga_mutant(ga, "mirrored"));
    glBindVertexArray(b->points);
    glDrawArrays(GL_POINTS, 0, b->count);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Billboards *b = ga_state(ga);
    ga_draw_stage(ga, &b->stage, NULL, NULL, 0);
    if (b->subdivide) {
        ga_pass(ga, (GaPass){"globe", .keep = true, .depth_test = true, .cull = true});
        ga_use(ga, b->subdivide);
        billboards_submit_globe(ga);
    }
    if (b->count > 0)
        draw_trees(ga, b);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Tree billboards and triangle subdivision in the geometry shader",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "Who builds the quads", .choices = "geometry cpu"},
            {"axis", GA_CHOICE, "Trees turn about their trunks, or lean back to face the eye too",
             .choices = "upright free"},
            {"trees", GA_INT, "Billboards", .value = 32, .max = 65536},
            {"elevation", GA_FLOAT, "Of the camera, in degrees", .value = 14, .min = 5, .max = 60},
            {"globe", GA_BOOL, "A subdivided icosahedron stands in front", .value = false},
            {"subdivisions", GA_INT, "How often its triangles are cut into four", .value = 1,
             .max = 2},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"one_layer", "The primitive id is not used, so every tree is of one species"},
            {"mirrored", "The cross product has its operands swapped"},
            {"one_strip", "No EndPrimitive() between rows, so stray triangles join them"},
            {0},
        },
    .invariants = billboards_invariants,
    .state_size = sizeof(Billboards),
    .setup = setup,
    .draw = draw,
};
