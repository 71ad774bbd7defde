// Hair with opacity shadow maps (Kim and Neumann, 2001). Each strand is four control points, which
// the vertex shader turns into a ribbon. A depth map cannot shadow it, since light goes through
// many strands and dims by degrees. So the hair is drawn from the light with additive blending,
// into a stack of maps that each hold the opacity in front of one depth. A fragment interpolates
// between two of them, and gets exp(-opacity) of the light.
//
// Each map holds all that the one before it does and more, so transmittance never rises with depth;
// and the last one holds every ribbon's area, whichever way they overlap.
#include <stdlib.h>

#include "hair.h"

static const vec3s to_light = {{0.48f, 0.8f, 0.36f}}; // the stage's sun

// It leaves the scalp along the normal, is combed outwards and back, and falls past the shoulders.
static Strand grow(int index, int count, uint32_t *random) {
    float up = 1 - 0.95f * (index + 0.5f) / count, out = sqrtf(1 - up * up);
    float turn =
        GLM_PIf * (1 + (0.72f + 0.28f * up * up) * (2 * (float)fmod(index * 0.618034, 1) - 1));
    float comb = GLM_PIf + 0.74f * (turn - GLM_PIf), fall = ga_random_in(random, 1, 1.35f);
    vec3s normal = ga_vec3(out * sinf(turn), up, out * cosf(turn));
    vec3s away = ga_vec3(sinf(comb), 0, cosf(comb));
    vec3s root = glms_vec3_muladds(normal, HEAD_RADIUS, HEAD_CENTRE);
    vec3s lift =
        glms_vec3_muladds(away, 0.15f + 0.55f * up * up, glms_vec3_muladds(normal, 0.2f, root));
    vec3s side =
        glms_vec3_muladds(away, ga_random_in(random, 0.7f, 0.85f) + 0.15f * up, HEAD_CENTRE);
    vec3s tip = glms_vec3_muladds(away, ga_random_in(random, 0.55f, 0.9f), HEAD_CENTRE);
    side.y -= 0.4f - 0.5f * up;
    tip.y -= fall;
    return (Strand){
        {glms_vec4(root, 0), glms_vec4(lift, 0), glms_vec4(side, 0.2f), glms_vec4(tip, fall)},
        .shade = ga_random_in(random, 0.55f, 1)};
}

static int farthest_first(const void *a, const void *b) {
    float x = ((const Strand *)a)->distance, y = ((const Strand *)b)->distance;
    return (x < y) - (x > y);
}

static void make_strands(Ga *ga, Hair *h) {
    uint32_t random = ga_frame(ga)->seed;
    h->strands = ga_alloc(ga, (size_t)h->count, sizeof(Strand));
    for (int i = 0; i < h->count; i++) {
        h->strands[i] = grow(i, h->count, &random);
        h->strands[i].distance =
            glms_vec3_distance(glms_vec3(h->strands[i].points[2]), h->stage.camera.eye);
    }
    qsort(h->strands, (size_t)h->count, sizeof(Strand), farthest_first);
    h->vertex_array = ga_vertex_array(ga);
    ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)h->count * sizeof(Strand), h->strands, GL_STATIC_DRAW);
    for (int i = 0; i < 5; i++)
        ga_attribute(
            (GaAttribute){i, i < 4 ? 4 : 1, sizeof(Strand), i * sizeof(vec4s), .divisor = 1});
}

static void setup(Ga *ga) {
    Hair *h = ga_state(ga);
    vec3s middle = ga_vec3(0, 1.7f, 0), skin = ga_vec3(0.6f, 0.55f, 0.52f);
    h->stage = ga_stage(ga, (GaCameraDesc){.eye = {{2, 2.2f, 2.8f}}, .target = middle});
    h->light = ga_camera(ga, (GaCameraDesc){glms_vec3_muladds(to_light, 3, middle), middle,
                                            .ortho_height = 3.6f, .near = 1.6f, .far = 4.9f,
                                            .width = MAP_SIDE, .height = MAP_SIDE});
    GaMesh *sphere = ga_mesh_sphere(ga, 24);
    h->bust[0] = (GaObject){
        sphere, ga_place((GaPlacement){HEAD_CENTRE, .size = HEAD_RADIUS - 0.01f}), .color = skin};
    h->bust[1] = (GaObject){
        ga_mesh_cylinder(ga, 16),
        ga_place((GaPlacement){{{0, 0.8f, 0}}, .scale = {{0.18f, 0.79f, 0.18f}}}), .color = skin};
    h->bust[2] =
        (GaObject){sphere, ga_place((GaPlacement){.scale = {{0.7f, 0.3f, 0.7f}}}), .color = skin};
    h->count = ga_param_int(ga, "strands");
    h->opacity = ga_param(ga, "density") * 100 / h->count;
    make_strands(ga, h);
    h->maps = ga_target(ga, (GaTargetDesc){MAP_SIDE, MAP_SIDE, .color = {GL_RGBA32F, GL_RGBA32F}});
    h->accumulate = ga_program(ga, (GaProgramDesc){"strand.vert", .fragment = "accumulate.frag"});
    h->shade = ga_program(ga, ga_param_is(ga, "show", "maps")
                                  ? (GaProgramDesc){.fragment = "show.frag"}
                                  : (GaProgramDesc){"strand.vert", .fragment = "shade.frag"});
}

static void draw_strands(Ga *ga, const Hair *h, const GaCamera *camera, float width) {
    int segments = ga_param_int(ga, "segments");
    mat4s to_unit = ga_place((GaPlacement){{{0.5f, 0.5f, 0.5f}}, .size = 0.5f});
    ga_uniform_camera(ga, camera);
    ga_uniform_mat4(ga, "to_map",
                    glms_mat4_mul(to_unit, glms_mat4_mul(h->light.projection, h->light.view)));
    ga_uniform_vec3(ga, "wind", h->wind);
    ga_uniform_int(ga, "segments", segments);
    ga_uniform_float(ga, "width", width);
    glBindVertexArray(h->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (segments + 1), h->count);
}

static void use_maps(Ga *ga, const Hair *h) {
    ga_use(ga, h->shade);
    ga_uniform_texture(ga, "near_maps", h->maps->color[0]);
    ga_uniform_texture(ga, "far_maps", h->maps->color[1]);
}

static void draw(Ga *ga, const GaFrame *frame) {
    Hair *h = ga_state(ga);
    h->wind = glms_vec3_scale(ga_vec3(0.33f, 0, -0.2f), sinf(2.4f * frame->time));
    ga_pass(ga, (GaPass){"opacity", .target = h->maps});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, ga_mutant(ga, "no_sum") ? GL_ZERO : GL_ONE);
    ga_use(ga, h->accumulate);
    ga_uniform_float(ga, "opacity", h->opacity);
    ga_uniform_int(ga, "own_slice", ga_mutant(ga, "own_slice"));
    draw_strands(ga, h, &h->light, SHADOW_WIDTH);

    if (ga_param_is(ga, "show", "maps")) {
        ga_pass(ga, (GaPass){"maps", .keep = true});
        use_maps(ga, h);
        ga_draw_fullscreen(ga);
        return;
    }
    // Strands are blended from back to front. They test depth, and do not write it.
    ga_draw_stage(ga, &h->stage, NULL, h->bust, GA_COUNT(h->bust));
    ga_pass(ga, (GaPass){"hair", .keep = true, .depth_test = true});
    glDepthMask(false);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    use_maps(ga, h);
    ga_uniform_vec3(ga, "to_light", to_light);
    draw_strands(ga, h, &h->stage.camera, 0.04f);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Strands from control points, self-shadowed with opacity shadow maps",
    .params =
        (const GaParam[]){
            {"strands", GA_INT, "Ribbons of hair", .value = 320, .min = 64, .max = 65536},
            {"segments", GA_INT, "Along each", .value = 10, .min = 6, .max = 64},
            {"density", GA_FLOAT, "How much light the hair stops; 0 for no shadows", .value = 1.2,
             .max = 4},
            {"show", GA_CHOICE, "The hair, or its eight opacity maps", .choices = "hair maps"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"own_slice", "A fragment adds to the maps beside it, and not to all behind it"},
            {"no_sum", "Fragments replace each other in the maps"},
            {0},
        },
    .invariants = hair_invariants,
    .state_size = sizeof(Hair),
    .setup = setup,
    .draw = draw,
};
