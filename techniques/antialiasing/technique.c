// With one sample, a pixel is wholly inside a triangle or wholly outside, so edges become stairs.
// Supersampling (SSAA) draws a larger picture and averages blocks of it. Multisampling (MSAA) keeps
// several samples of coverage and depth, but shades once for each triangle in a pixel.
//
// Either way the share of samples covered estimates the share of the pixel's area, and the error
// falls with their number. The CPU finds the exact area by clipping triangles to the pixel.
#include "antialiasing.h"

// A wheel before a fence: thin parts at many angles.
static void build_props(Ga *ga, Antialiasing *a) {
    GaMesh *box = ga_mesh_box(ga);
    const vec3s hub = {{-0.2f, 1.1f, 0.8f}}, red = {{0.55f, 0.04f, 0.03f}},
                white = {{0.9f, 0.9f, 0.85f}};
    GaObject *next = a->props;
    *next++ = (GaObject){ga_mesh_torus(ga, 0.08f, 36),
                         ga_place((GaPlacement){hub, .yaw = 20, .pitch = 90}),
                         .color = {{0.03f, 0.03f, 0.04f}}};
    for (int i = 0; i < SPOKES; i++) {
        GaPlacement pose = {hub,
                            {{0.97f, 0.016f, 0.016f + 0.003f * i}},
                            .yaw = 20,
                            .roll = 4 + 180.0f * i / SPOKES};
        *next++ = (GaObject){box, ga_place(pose), .color = red};
    }
    for (int i = 0; i < POSTS; i++) {
        GaPlacement pose = {
            {{0.7f * i - 3.3f, 0.69f, -1.5f}}, {{0.06f, 0.7f, 0.04f}}, .roll = i % 3 - 0.7f};
        *next++ = (GaObject){box, ga_place(pose), .color = white};
    }
    for (int i = 0; i < 2; i++) {
        GaPlacement pose = {{{-0.5f, 0.45f + 0.6f * i, -1.6f}}, .scale = {{3.1f, 0.04f, 0.03f}}};
        *next++ = (GaObject){box, ga_place(pose), .color = white};
    }
}

// Siemens's star: wedges at every angle, which narrow to nothing at the centre.
static void build_star(Ga *ga, Antialiasing *a) {
    vec2s size = ga_vec2(ga_width(ga), ga_height(ga));
    GaMesh *mesh = ga_mesh(ga, 3 * RAYS, 3 * RAYS);
    for (int i = 0; i < 3 * RAYS; i++) {
        int ray = i / 3, corner = i % 3;
        float angle = 0.03f + GLM_PIf * (2 * ray + corner) / RAYS;
        float radius = corner ? 0.46f * fminf(size.x, size.y) : 0;
        // On sixteenths of a pixel, which every rasteriser keeps exactly.
        mesh->vertices[i].position =
            ga_vec3(roundf(16 * (size.x / 2 + radius * cosf(angle))) / 16,
                    roundf(16 * (size.y / 2 + radius * sinf(angle))) / 16, 0);
        mesh->indices[i] = (uint32_t)i;
    }
    a->star = (GaObject){mesh, glms_ortho(0, size.x, 0, size.y, -1, 1), .color = GLMS_VEC3_ONE};
    a->flat = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/flat.frag"});
}

static void setup(Ga *ga) {
    Antialiasing *a = ga_state(ga);
    if (ga_param_is(ga, "subject", "star")) {
        build_star(ga, a);
    } else {
        a->stage =
            ga_stage(ga, (GaCameraDesc){.eye = {{1.3f, 1.7f, 4.6f}}, .target = {{-0.2f, 0.9f, 0}}});
        build_props(ga, a);
    }
    a->factor = ga_param_is(ga, "method", "ssaa") ? ga_param_int(ga, "factor") : 1;
    if (ga_param_is(ga, "method", "none"))
        return;
    int samples = ga_param_is(ga, "method", "msaa") ? ga_param_int(ga, "samples") : 1;
    a->samples = ga_target(ga, (GaTargetDesc){ga_width(ga) * a->factor, ga_height(ga) * a->factor,
                                              samples, .color = {GL_RGBA8},
                                              .depth = a->star.mesh ? 0 : GL_DEPTH_COMPONENT24});
    const char *defines = ga_format(ga, "COUNT=%d FACTOR=%d %s", samples * a->factor * a->factor,
                                    a->factor, samples > 1 ? "MULTISAMPLE" : "");
    a->resolve = ga_program(ga, (GaProgramDesc){.fragment = "resolve.frag", .defines = defines});
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Antialiasing *a = ga_state(ga);
    if (a->star.mesh) {
        ga_pass(ga, (GaPass){"star", a->samples, .clear = {{0, 0, 0, 1}}});
        ga_use(ga, a->flat);
        ga_uniform_camera(ga, &(GaCamera){GLMS_MAT4_IDENTITY, .projection = GLMS_MAT4_IDENTITY});
        ga_draw_objects(ga, &a->star, 1);
    } else {
        ga_draw_stage(ga, &a->stage, a->samples, a->props, PROPS);
    }
    if (!a->samples)
        return;
    ga_pass(ga, (GaPass){.name = "resolve"});
    ga_use(ga, a->resolve);
    ga_uniform_texture(ga, "samples", a->samples->color[0]);
    ga_uniform_int(ga, "in_linear_light", !ga_mutant(ga, "encoded_mean"));
    ga_uniform_int(ga, "only_first", ga_mutant(ga, "first_sample"));
    ga_draw_fullscreen(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Edges with one sample, multisampled and supersampled",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "Where the samples come from", .choices = "msaa ssaa none"},
            {"subject", GA_CHOICE, "A lit scene, or a test chart", .choices = "wheel star"},
            {"samples", GA_INT, "Of MSAA: a count that the driver has", .value = 4, .min = 2,
             .max = 32},
            {"factor", GA_INT, "Of SSAA, along each axis", .value = 2, .min = 1, .max = 8},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"encoded_mean", "sRGB values are averaged, so edges come out too dark"},
            {"first_sample", "The resolve reads the same sample every time"},
            {0},
        },
    .invariants = antialiasing_invariants,
    .state_size = sizeof(Antialiasing),
    .setup = setup,
    .draw = draw,
};
