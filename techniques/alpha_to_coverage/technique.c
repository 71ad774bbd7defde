// Foliage is drawn as cards whose alpha cuts out the leaves. An alpha test needs no sorting, but
// keeps or drops whole pixels, so multisampling cannot smooth its edges. Blending is smooth, but
// only when the cards are sorted from back to front.
//
// Alpha-to-coverage turns alpha into the share of a pixel's samples that the card covers. Each
// sample is then opaque and has its own depth, so order does not matter, and the resolve averages
// them into a smooth edge. Which samples are chosen is left to the driver.
#include <stdlib.h>

#include "foliage.h"

enum { FRONDS_PER_PLANT = 11 };

// A fern's frond: a stalk up the middle, and slanted leaflets that shorten towards the tip.
static vec4s leaf_texel(vec2s uv, int layer, const void *data) {
    (void)layer, (void)data;
    float across = fabsf(2 * uv.x - 1);
    float reach =
        0.92f * glm_smoothstep(0.05f, 0.35f, uv.y) * sqrtf(glm_clamp_zo(1.7f * (0.98f - uv.y)));
    float along = across / fmaxf(reach, 1e-3f), row = 13 * uv.y - 1.1f * across;
    float from_vein = fabsf(2 * (row - floorf(row)) - 1);
    float leaflet = glm_smoothstep(-0.2f, 0.2f, 0.72f * (1 - along * along * along) - from_vein);
    float stalk = 1 - glm_smoothstep(0.02f, 0.12f, across + 0.12f * powf(uv.y, 8));
    return ga_vec4(1 - 0.35f * from_vein + 0.2f * stalk, fmaxf(leaflet, stalk), 0, 0);
}

// A strip of unit length that rises along y and arches over towards x.
static GaVertex on_frond(vec2s uv, const void *data) {
    (void)data;
    const float bend = 1.1f, width = 0.3f;
    float angle = bend * uv.y, radius = 1 / bend - width * (uv.x - 0.5f);
    return (GaVertex){.position = {{1 / bend - radius * cosf(angle), radius * sinf(angle), 0}},
                      .normal = {{0, 0, 1}}};
}

static int farthest_first(const void *left, const void *right) {
    float a = ((const GaObject *)left)->model.m32, b = ((const GaObject *)right)->model.m32;
    return (a > b) - (a < b);
}

// Every frond has a plane of its own, facing +z. None crosses another, so sorting by z is exact.
static void plant_ferns(Ga *ga, Foliage *f) {
    GaMesh *mesh = ga_mesh_surface(ga, 1, 8, on_frond, NULL);
    int plants = ga_param_int(ga, "plants");
    uint32_t seed = ga_frame(ga)->seed;
    f->frond_count = plants * FRONDS_PER_PLANT;
    f->fronds = ga_alloc(ga, (size_t)f->frond_count, sizeof(GaObject));
    for (int i = 0; i < f->frond_count; i++) {
        int plant = i / FRONDS_PER_PLANT, frond = i % FRONDS_PER_PLANT;
        float z = 1 - 4.0f * (plant + 0.3f * frond / FRONDS_PER_PLANT) / plants;
        float x = plant == 0 ? -0.2f : (plant % 2 ? 1 : -1) * (1.4f + 0.8f * (plant / 2 % 3));
        GaPlacement pose = {{{x, 0.02f, z}},
                            .size = 1.35f + 0.07f * frond,
                            .yaw = frond % 2 ? 180 : 0,
                            .roll = 5.8f * frond - 43 + ga_random_in(&seed, -5, 5)};
        float tone = ga_random_in(&seed, 0.5f, 1) * (plant == 0 ? 1 : 0.42f);
        vec3s green = glms_vec3_scale(ga_vec3(0.15f, 0.42f, plant == 0 ? 0.04f : 0.12f), tone);
        int slot = ga_param_bool(ga, "reverse") ? f->frond_count - 1 - i : i;
        f->fronds[slot] = (GaObject){mesh, ga_place(pose), .color = green};
    }
    if (ga_param_is(ga, "method", "blend") && !ga_mutant(ga, "unsorted"))
        qsort(f->fronds, (size_t)f->frond_count, sizeof(GaObject), farthest_first);
}

static void setup(Ga *ga) {
    Foliage *f = ga_state(ga);
    f->target =
        ga_target(ga, (GaTargetDesc){.samples = ga_mutant(ga, "single_sample") ? 1 : SAMPLES,
                                     .color = {GL_RGBA8},
                                     .depth = GL_DEPTH_COMPONENT24});
    if (ga_param_is(ga, "scene", "ramp")) {
        f->cutout = ga_program(ga, (GaProgramDesc){.fragment = "cutout.frag", .defines = "RAMP"});
        return;
    }
    plant_ferns(ga, f);
    f->ground = (GaObject){ga_mesh_plane(ga, 1), ga_place((GaPlacement){.size = 14}),
                           .color = {{0.36f, 0.28f, 0.15f}}};
    f->camera =
        ga_camera(ga, (GaCameraDesc){{{0, 0.8f, 3.8f}}, {{-0.1f, 1, 0}}, .near = 1, .far = 30});
    // Floats, because filtering in 8 bits rounds in ways that would tip a sample in or out.
    f->leaf = ga_texture(ga, (GaTextureDesc){48, 160, .format = GL_RG32F, .wrap = GL_CLAMP_TO_EDGE,
                                             .texel = leaf_texel});
    f->sky = ga_program(ga, (GaProgramDesc){.fragment = "glassay/sky.frag"});
    f->soil = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "soil.frag"});
    f->cutout = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "cutout.frag"});
}

static void use_method(Ga *ga, const Foliage *f) {
    ga_use(ga, f->cutout);
    ga_uniform_float(ga, "threshold", ga_param_is(ga, "method", "test") ? 0.5f : 0);
    glColorMask(true, true, true, false); // the picture stays opaque
    if (ga_param_is(ga, "method", "coverage") && !ga_mutant(ga, "coverage_off"))
        glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    if (ga_param_is(ga, "method", "blend")) {
        glEnable(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(false);
    }
}

static void draw_ferns(Ga *ga, const Foliage *f) {
    ga_pass(ga, (GaPass){"backdrop", .target = f->target});
    ga_use(ga, f->sky);
    ga_uniform_camera(ga, &f->camera);
    ga_draw_fullscreen(ga);
    glEnable(GL_DEPTH_TEST);
    ga_use(ga, f->soil);
    ga_uniform_camera(ga, &f->camera);
    ga_draw_objects(ga, &f->ground, 1);

    ga_pass(ga, (GaPass){"foliage", f->target, .keep = true, .depth_test = true});
    use_method(ga, f);
    ga_uniform_camera(ga, &f->camera);
    ga_uniform_texture(ga, "leaf", f->leaf);
    ga_draw_objects(ga, f->fronds, f->frond_count);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Foliage *f = ga_state(ga);
    if (f->fronds) {
        draw_ferns(ga, f);
    } else {
        float dark = (1 - ga_param(ga, "contrast")) / 2;
        ga_pass(ga, (GaPass){"ramp", f->target, .clear = {{dark, dark, dark, 1}}});
        use_method(ga, f);
        ga_uniform_float(ga, "grey", 1 - dark);
        ga_draw_fullscreen(ga);
    }
    ga_pass(ga, (GaPass){"resolve", .keep = true});
    ga_blit(ga, f->target, NULL);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Foliage at 4 samples: alpha test, sorted blending and alpha-to-coverage",
    .needs = {.samples = SAMPLES},
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "How alpha cuts out a leaf", .choices = "coverage test blend"},
            {"scene", GA_CHOICE, "Ferns, or alpha from 0 to 1", .choices = "ferns ramp"},
            {"contrast", GA_FLOAT, "Between the two ends of the ramp", .value = 1, .min = 0.1,
             .max = 1},
            {"plants", GA_INT, "Number of ferns", .value = 5, .min = 1, .max = 256},
            {"reverse", GA_BOOL, "The fronds come in the opposite order", .value = false},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"coverage_off", "GL_SAMPLE_ALPHA_TO_COVERAGE is never enabled"},
            {"single_sample", "The target has one sample, so alpha-to-coverage does nothing"},
            {"unsorted", "Blended fronds are drawn in the order that they come"},
            {0},
        },
    .invariants = foliage_invariants,
    .state_size = sizeof(Foliage),
    .setup = setup,
    .draw = draw,
};
