// The light leaving a matte surface is its albedo times the cosine-weighted mean of the light that
// arrives. A path tracer estimates that mean with one random direction, and does so again wherever
// that lands, so a red wall tints the floor beside it. Averaging n paths leaves noise of 1 / sqrt
// n. Aiming a second ray at the lamp from every bounce removes most of it.
//
// Any way of sampling must converge to the same picture, and some pictures are known: a convex
// object under an even white sky (a furnace) shows exactly its albedo. The random numbers are a
// hash of the seed, so the noise itself is repeatable.
#include "path_tracer.h"

enum { SAMPLES_PER_DRAW = 8 }; // short draws, since drivers stop a shader that runs long

static void setup(Ga *ga) {
    PathTracer *p = ga_state(ga);
    // The view stays inside the room, whatever the picture's shape.
    float fit = fminf(1, (float)ga_height(ga) / ga_width(ga)), distance = 1.5f;
    p->camera = ga_camera(ga, (GaCameraDesc){.eye = {{0, 0, 1 + distance}},
                                             .fov = 2 * glm_deg(atanf(0.99f * fit / distance))});
    p->left = ga_vec3(0.75f, 0.08f, 0.06f);
    p->right = ga_vec3(0.1f, 0.6f, 0.12f);
    p->white = ga_vec3(0.75f, 0.75f, 0.75f);
    p->ball = ga_vec3(0.25f, 0.45f, 0.8f);
    p->sum = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA32F}});
    p->trace = ga_program(ga, (GaProgramDesc){.fragment = "trace.frag"});
    p->present = ga_program(ga, (GaProgramDesc){.fragment = "present.frag"});
}

static void draw(Ga *ga, const GaFrame *frame) {
    const PathTracer *p = ga_state(ga);
    ga_pass(ga, (GaPass){.name = "trace", p->sum});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    ga_use(ga, p->trace);
    ga_uniform_camera(ga, &p->camera);
    ga_uniform_vec2(ga, "size", ga_vec2(ga_width(ga), ga_height(ga)));
    ga_uniform_vec3(ga, "left", p->left);
    ga_uniform_vec3(ga, "right", p->right);
    ga_uniform_vec3(ga, "white", p->white);
    ga_uniform_vec3(ga, "ball", p->ball);
    ga_uniform_float(ga, "lamp_half_side", LAMP_HALF_SIDE);
    ga_uniform_float(ga, "lamp_radiance", LAMP_RADIANCE);
    ga_uniform_int(ga, "seed", (int)frame->seed);
    ga_uniform_int(ga, "scene", ga_param_int(ga, "scene"));
    ga_uniform_int(ga, "sampling", ga_param_int(ga, "sampling"));
    ga_uniform_int(ga, "bounces", ga_param_int(ga, "bounces"));
    ga_uniform_int(ga, "cosine_twice", ga_mutant(ga, "cosine_twice"));
    ga_uniform_int(ga, "lamp_twice", ga_mutant(ga, "lamp_twice"));
    ga_uniform_int(ga, "same_path", ga_mutant(ga, "same_path"));
    int samples = ga_param_int(ga, "samples");
    for (int first = 0; first < samples; first += SAMPLES_PER_DRAW) {
        ga_uniform_int(ga, "first_sample", first);
        ga_uniform_int(ga, "samples",
                       samples - first < SAMPLES_PER_DRAW ? samples - first : SAMPLES_PER_DRAW);
        ga_draw_fullscreen(ga);
    }

    ga_pass(ga, (GaPass){.name = "present"});
    ga_use(ga, p->present);
    ga_uniform_texture(ga, "sum", p->sum->color[0]);
    ga_draw_fullscreen(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Seeded Monte Carlo path tracing of a matte room, with colour bleeding",
    .params =
        (const GaParam[]){
            {"scene", GA_CHOICE, "A room with or without props, or a ball under a white sky",
             .choices = "room empty furnace"},
            {"sampling", GA_CHOICE, "Also aim at the lamp, or only bounce: by cosine, or evenly",
             .choices = "lamp cosine uniform"},
            {"samples", GA_INT, "Paths a pixel", .value = 16, .min = 1, .max = 65536},
            {"bounces", GA_INT, "Surfaces between the light and the eye", .value = 3, .min = 1,
             .max = 32},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"cosine_twice", "The cosine is applied although the sampling has accounted for it"},
            {"lamp_twice", "The lamp counts both when it is aimed at and when it is met by chance"},
            {"same_path",
             "The sample's number is not in the hash, so every path repeats the first"},
            {0},
        },
    .invariants = path_tracer_invariants,
    .state_size = sizeof(PathTracer),
    .setup = setup,
    .draw = draw,
};
